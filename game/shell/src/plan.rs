//! What a local match is to be, as the menu or the `play` command says.

use std::path::PathBuf;

use gemlock_cli::{Error, MatchArguments, parse_choice};
use gemlock_core::{BotLevel, Game, Mode, Setup};

/// Open the window in a local match against bots
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
    gemlock play --mode solo\n  \
    gemlock play --game frontier --profile second.toml\n  \
    gemlock play --mode versus --players 4 --bots hard --rules blitz --seed 7")]
pub struct Play {
    /// The game [default: the first of `rules list`]
    #[arg(long)]
    game: Option<String>,
    /// The game's mode [default: its first]
    #[arg(long)]
    mode: Option<String>,
    /// The number of seats, yours included [default: the most that the mode takes]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// Where all chance comes from [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A built-in ruleset, or a TOML file [default: the game's first]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// The bots' level: easy, normal or hard
    #[arg(long, value_name = "LEVEL", default_value = "normal")]
    #[arg(value_parser = parse_choice::<BotLevel>)]
    bots: BotLevel,
    /// The file that a campaign starts from and is saved in [default: the one in your folder]
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// Start a campaign from nothing, and do not save it
    #[arg(long, conflicts_with = "profile")]
    no_profile: bool,
}

/// Where a campaign is kept.
#[derive(Clone, Debug)]
pub(crate) enum Profile {
    Usual,
    At(PathBuf),
    None,
}

/// What is left open takes its default.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) mode: Option<String>,
    pub(crate) players: Option<usize>,
    pub(crate) seed: Option<u64>,
    pub(crate) rules: Option<PathBuf>,
    pub(crate) bots: BotLevel,
    pub(crate) profile: Profile,
}

impl Play {
    /// The game, if one is named, and the rest.
    pub(crate) fn into_plan(self) -> (Option<String>, Plan) {
        let Self { game, mode, players, seed, rules, bots, profile, no_profile } = self;
        let profile =
            profile.map_or(if no_profile { Profile::None } else { Profile::Usual }, Profile::At);
        (game, Plan { mode, players, seed, rules, bots, profile })
    }
}

impl Plan {
    pub(crate) fn setup<G: Game>(&self) -> Result<Setup, Error> {
        let seed = self.seed.map_or_else(random_seed, Ok)?;
        MatchArguments::new(self.mode.clone(), self.players, seed, self.rules.clone()).setup::<G>()
    }
}

/// The seats that a new match or lobby starts with.
pub(crate) fn usual_seats(mode: Mode) -> usize {
    4.clamp(mode.min_players, mode.max_players)
}

/// Short enough to pass on.
pub(crate) fn random_seed() -> Result<u64, Error> {
    getrandom::u32().map(u64::from).map_err(Error::new)
}
