//! The bot matches that the chances are fitted and tested on.

use gemlock_cli::Error;
use gemlock_cli::terminal::Progress;
use gemlock_core::review::Chance;
use gemlock_core::{BotLevel, Choice, Game, Rng, Setup};
use gemlock_gemtd::bot::{Strategy, Style};
use gemlock_gemtd::coach::{Position, Scout, settled_chances};
use gemlock_gemtd::{GemTd, boards};
use rayon::prelude::*;

use crate::balance::bot_match::BotMatch;

/// The RNG stream that draws the bots' styles.
const STREAM: u64 = 900;

/// A mode, a number of players and a built-in ruleset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Format(&'static str, usize, &'static str);

pub(super) const FORMATS: [Format; 10] = [
    Format("versus", 2, "standard"),
    Format("versus", 4, "standard"),
    Format("versus", 8, "standard"),
    Format("versus", 3, "blitz"),
    Format("versus", 2, "classic"),
    Format("teams", 4, "standard"),
    Format("teams", 8, "standard"),
    Format("solo", 1, "standard"),
    Format("solo", 1, "classic"),
    Format("party", 2, "standard"),
];

impl Format {
    pub(super) fn name(self) -> String {
        let Self(mode, players, rules) = self;
        format!("{mode} of {players}, {rules}")
    }

    fn setup(self, seed: u64) -> Result<Setup, Error> {
        let Self(mode, players, rules) = self;
        let (_, text) =
            GemTd::RULESETS.iter().find(|(name, _)| *name == rules).expect("it is built in");
        let setup = Setup::new::<GemTd>(mode, players, seed)?;
        setup.with_ruleset::<GemTd>(rules, text).map_err(Error::new)
    }
}

/// A match's positions, one for each round, and its result.
pub(super) struct PlayedMatch {
    pub(super) format: Format,
    /// Whether all bots had the same level.
    pub(super) is_even: bool,
    pub(super) positions: Vec<Position>,
    /// Each seat's share of the win.
    pub(super) wins: Vec<f64>,
    /// For each seat, whether its board stood at the end.
    pub(super) survivors: Vec<bool>,
}

pub(super) fn probability(chance: &Chance) -> f64 {
    f64::from(chance.0) / f64::from(Chance::CERTAIN.0)
}

impl PlayedMatch {
    /// Plays `count` matches of each format, on all cores. Each has a seed of its own.
    pub(super) fn series(
        first_seed: u64,
        count: u32,
        progress: &Progress,
    ) -> Result<Vec<Self>, Error> {
        let play = |index: usize| {
            let format = FORMATS[index % FORMATS.len()];
            let played = Self::play(format, &format.setup(first_seed + index as u64)?);
            progress.step();
            Ok(played)
        };
        (0..FORMATS.len() * count as usize).into_par_iter().map(play).collect()
    }

    /// Two matches in three are among bots of one level. Every bot draws its strategy.
    fn play(format: Format, setup: &Setup) -> Self {
        let mut rng = Rng::new(setup.seed, STREAM);
        let level = |rng: &mut Rng| BotLevel::ALL[rng.below(BotLevel::ALL.len() as u32) as usize];
        let common = (rng.below(3) > 0).then(|| level(&mut rng));
        let style = |_| {
            let mut style = Style::of(common.unwrap_or_else(|| level(&mut rng)));
            let plans = [Strategy::Balanced, Strategy::Greedy, Strategy::Save, Strategy::AllIn];
            style.plan = plans.get(rng.below(6) as usize).copied().unwrap_or(style.plan);
            style
        };
        let styles: Vec<_> = setup.players.iter().map(style).collect();
        let mut played = BotMatch::new(setup, &styles);
        let mut scout = Scout::new(played.world.game());
        let mut positions = vec![scout.position(&played.world)];
        while played.step() {
            scout.observe(&played.world);
            if usize::from(Scout::round(&played.world)) > positions.len() {
                positions.push(scout.position(&played.world));
            }
        }
        Self {
            format,
            is_even: common.is_some(),
            positions,
            wins: settled_chances(&played.world).iter().map(probability).collect(),
            survivors: boards(&played.world).map(|(_, board)| board.player.lives > 0).collect(),
        }
    }
}
