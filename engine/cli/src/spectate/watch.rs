//! `watch`, and how it follows a match without a window.

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use gemlock_core::replay::{Replay, Tail};

use super::{Incoming, Source};
use crate::terminal::{self, say};
use crate::{Error, Games, ReplayFile, Run, Status, recording, replay, standings};

const POLL: Duration = Duration::from_millis(250);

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
    /// The UDP address to call an invite's players from [default: any port, on every interface]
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
        Source::parse(&self.source, self.bind)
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
        self.out.as_deref().map(recording::check_path).transpose()?;
        let idle = if matches!(source, Source::File(_)) { Duration::ZERO } else { Duration::MAX };
        let (mut copy, mut copied) = (None, 0);
        let replay = follow(source.clone(), idle, |replay| {
            games.chosen(Some(&replay.setup().game))?;
            let Some(path) = &self.out else { return Ok(()) };
            let file = copy.take().map_or_else(|| recording::create(path), Ok)?;
            let new = &replay.bytes()[std::mem::replace(&mut copied, replay.size_bytes())..];
            copy.insert(file).write_all(new).map_err(|error| Error::writing(path, &error))
        })?;
        let name = self.out.as_deref().unwrap_or(source.name());
        replay::verify_one(games, ReplayFile::named(name, replay), self.json)
    }
}

/// Shows `grown` the replay whenever more has come, until no more will or none has for `idle`. A
/// source that fails on the way is warned of, and leaves the replay cut short.
pub(super) fn follow(
    source: Source,
    idle: Duration,
    mut grown: impl FnMut(&Replay) -> Result<(), Error>,
) -> Result<Replay, Error> {
    let (mut incoming, mut was_troubled) = (Incoming::new(source)?, false);
    let mut mind = |incoming: &Incoming| {
        if std::mem::replace(&mut was_troubled, incoming.trouble().is_some()) != was_troubled {
            incoming
                .trouble()
                .inspect(|trouble| terminal::warn(format_args!("still trying: {trouble}")));
        }
    };
    let mut replay = loop {
        match incoming.first(POLL)? {
            Some(replay) => break replay,
            None => mind(&incoming),
        }
    };
    grown(&replay)?;
    if !replay.is_complete() && !idle.is_zero() {
        say(format_args!("Following: {}", standings::heading(replay.setup())));
    }
    let mut grown_at = Instant::now();
    while *replay.tail() == Tail::CutShort && !incoming.has_ended() && grown_at.elapsed() < idle {
        let bytes =
            incoming.next(POLL).inspect_err(|error| terminal::warn(error)).unwrap_or_default();
        mind(&incoming);
        if !bytes.is_empty() {
            replay
                .extend(&bytes)
                .map_err(|error| Error::in_file(incoming.source().name(), error))?;
            grown(&replay)?;
            grown_at = Instant::now();
        }
    }
    Ok(replay)
}
