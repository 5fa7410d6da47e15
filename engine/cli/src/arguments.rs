//! Options that several commands share.

use std::path::{Path, PathBuf};

use gemlock_core::{Frame, Game, Setup};
use gemlock_net::lobby::Roster;
use gemlock_runtime::MatchOptions;

use crate::{Disk, Error, Storage};

/// The options that say what is played.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct MatchArguments {
    /// The game [default: the first of `rules list`]
    #[arg(long)]
    pub game: Option<String>,
    /// The game's mode [default: its first]
    #[arg(long)]
    pub mode: Option<String>,
    /// The number of seats [default: the most that the mode takes]
    #[arg(long, value_name = "N")]
    pub players: Option<usize>,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// A built-in ruleset, or a TOML file [default: the game's first]
    #[arg(long, value_name = "NAME|FILE")]
    pub rules: Option<PathBuf>,
    /// A seat's team and picks, in a game that has them, such as red,medic. Give it once for each seat,
    /// from the first
    #[arg(long = "pick", value_name = "NAME,…")]
    pub picks: Vec<String>,
}

impl MatchArguments {
    /// The match of `G` that the options describe.
    pub fn setup<G: Game>(&self) -> Result<Setup, Error> {
        let Self { mode, players, rules, picks, .. } = self.clone();
        MatchOptions { mode, players, rules, picks }.setup::<G>(&Disk, self.seed)
    }
}

/// The frame of a `--frames` option.
pub(crate) fn frame_limit<G: Game>(text: Option<&str>) -> Result<Frame, Error> {
    match text.map_or(Ok(Frame::LIMIT), |text| Frame::parse(text, G::TICK_RATE))? {
        limit if limit <= Frame::LIMIT => Ok(limit),
        _ => Err(Error::new(format_args!("a match has at most {} frames", Frame::LIMIT))),
    }
}

/// Derives a match's id from its setup and from whatever else decides how it goes.
pub(crate) fn with_derived_id(setup: Setup, circumstances: &str) -> Setup {
    let all = serde_json::to_vec(&(&setup, circumstances)).expect("JSON can hold every field");
    let match_id = *blake3::hash(&all).as_bytes().first_chunk().expect("a hash has 32 bytes");
    Setup { match_id, ..setup }
}

pub(crate) fn read_roster(path: &Path) -> Result<Roster, Error> {
    Roster::parse(&Disk.read_text(path, Roster::MAX_BYTES)?)
        .map_err(|error| Error::in_file(path, error))
}
