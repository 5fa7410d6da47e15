//! The `watch` command: its options, and the headless form that follows and verifies a match.

use std::fs::File;
use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gemlock_core::replay::Replay;
use gemlock_runtime::watch::Source;
use gemlock_store::replay_path;

use super::follow::{Sink, follow};
use crate::{Error, Games, ReplayFile, Run, Status, replay, terminal};

/// The options of `watch`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
    gemlock watch match.replay --at 12:30\n  \
    gemlock watch https://example.org/final/\n  \
    gemlock watch \"$(cat invite.txt)\" --headless --out final.replay")]
pub struct Watch {
    /// A replay, the URL of a replay or a broadcast, or an invite to a match
    #[arg(value_name = "FILE|URL|INVITE", required = true)]
    source: Vec<PathBuf>,
    /// Start at this frame or time [default: the start, or as near to a live match as is allowed]
    #[arg(long, value_name = "N", conflicts_with = "headless")]
    at: Option<String>,
    /// The UDP address to call a LAN invite's players from [default: any port, on every interface]
    #[arg(long, value_name = "ADDR")]
    bind: Option<SocketAddr>,
    /// Open no window: follow the match to its end, and verify it
    #[arg(long)]
    headless: bool,
    /// Write what arrives to a replay; one that is already there is kept under a numbered name
    #[arg(long, value_name = "FILE", requires = "headless")]
    out: Option<PathBuf>,
    /// Print one JSON value, at the end
    #[arg(long, requires = "headless")]
    json: bool,
}

impl Watch {
    /// Whether it is to run without a window.
    pub fn is_headless(&self) -> bool {
        self.headless
    }

    /// What is to be watched.
    pub fn source(&self) -> Result<Source, Error> {
        super::parse_source(&self.source, self.bind)
    }

    /// The frame or time to start at.
    pub fn at(&self) -> Option<&str> {
        self.at.as_deref()
    }
}

impl Run for Watch {
    fn run(self, games: &Games) -> Result<Status, Error> {
        self.headless
            .then_some(())
            .ok_or(Error::new("this program has no window: add --headless"))?;
        let source = self.source()?;
        self.out.as_deref().map(replay_path::check).transpose()?;
        let idle = if matches!(source, Source::File(_)) { Duration::ZERO } else { Duration::MAX };
        let mut copy = ReplayCopy { games, path: self.out.as_deref(), file: None, size_bytes: 0 };
        let replay = follow(games, source.clone(), idle, &mut copy)?;
        let name = self.out.as_deref().unwrap_or(source.name());
        replay::verify_one(games, ReplayFile::named(name, replay), self.json)
    }
}

/// Writes what arrives to the file of `--out`, if there is one.
struct ReplayCopy<'a> {
    games: &'a Games,
    path: Option<&'a Path>,
    file: Option<File>,
    size_bytes: usize,
}

impl Sink for ReplayCopy<'_> {
    fn on_growth(&mut self, replay: &Replay) -> Result<(), Error> {
        self.games.0.find(Some(&replay.setup().game))?;
        let Some(path) = self.path else { return Ok(()) };
        let create = || {
            replay_path::clear(path, terminal::warn)?;
            File::create(path).map_err(|error| Error::writing(path, &error))
        };
        let file = self.file.take().map_or_else(create, Ok)?;
        let new = &replay.bytes()[std::mem::replace(&mut self.size_bytes, replay.size_bytes())..];
        self.file.insert(file).write_all(new).map_err(|error| Error::writing(path, &error))
    }
}
