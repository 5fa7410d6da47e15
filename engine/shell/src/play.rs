//! The options of the `play` command.

use std::path::PathBuf;

use gemlock_core::BotLevel;
use gemlock_runtime::{MatchOptions, parse_choice};
use gemlock_ui::{CampaignFile, NewMatch};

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
    /// The seed of all randomness [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A built-in ruleset, or a TOML file [default: the game's first]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// Your team and picks, in a game that has them, such as red,medic. Give it again for each bot
    #[arg(long = "pick", value_name = "NAME,…")]
    picks: Vec<String>,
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

impl Play {
    /// The game, if one is named, and the choices for the match.
    pub(crate) fn into_choices(self) -> (Option<String>, NewMatch) {
        let Self { game, mode, players, seed, rules, picks, bots, profile, no_profile } = self;
        let campaign_file = match profile {
            Some(path) => CampaignFile::At(path),
            None if no_profile => CampaignFile::None,
            None => CampaignFile::Usual,
        };
        (
            game,
            NewMatch {
                options: MatchOptions { mode, players, rules, picks },
                seed,
                bots,
                campaign_file,
            },
        )
    }
}
