//! Options that several commands share.

use std::path::PathBuf;

use gemlock_core::{Choice, Frame, Game, Mode, Setup};

use crate::{Error, RulesText};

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
    /// Where all chance comes from
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// A built-in ruleset, or a TOML file [default: the game's first]
    #[arg(long, value_name = "NAME|FILE")]
    pub rules: Option<PathBuf>,
}

impl MatchArguments {
    /// The options as a program, not a command line, gives them.
    pub fn new(
        mode: Option<String>,
        players: Option<usize>,
        seed: u64,
        rules: Option<PathBuf>,
    ) -> Self {
        Self { game: None, mode, players, seed, rules }
    }

    /// The match of `G` that the options describe.
    pub fn setup<G: Game>(&self) -> Result<Setup, Error> {
        let mode = self.mode.as_deref().map_or(Ok(G::MODES[0]), Mode::named::<G>)?;
        let setup =
            Setup::new::<G>(mode.name, self.players.unwrap_or(mode.max_players), self.seed)?;
        let Some(argument) = &self.rules else { return Ok(setup) };
        let RulesText { name, text } = RulesText::load::<G>(argument)?;
        setup.with_ruleset::<G>(&name, &text).map_err(|error| Error::in_file(argument, error))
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
pub(crate) fn identify(setup: Setup, circumstances: &str) -> Setup {
    let all = serde_json::to_vec(&(&setup, circumstances)).expect("JSON can hold every field");
    let match_id = *blake3::hash(&all).as_bytes().first_chunk().expect("a hash has 32 bytes");
    Setup { match_id, ..setup }
}

/// Reads one of a [`Choice`]'s names in any letter case. It serves as a clap `value_parser`.
pub fn parse_choice<C: Choice>(text: &str) -> Result<C, String> {
    C::from_name(text.trim()).ok_or_else(|| format!("expected one of {}", C::NAMES.join(", ")))
}
