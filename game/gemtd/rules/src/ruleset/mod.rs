//! The ruleset's schema. `rulesets/standard.toml` explains every key.
//!
//! The bounds in these types, with the checks in `check.rs`, are what keeps any accepted ruleset
//! from overflowing or hanging the simulation.
//!
//! A key that revision 1 lacks is not written while it has its default. The text of an old ruleset
//! then stays as its replays have signed it.

#![allow(missing_docs, reason = "each field is a key, and the standard ruleset documents those")]

mod check;
mod creeps;
mod heroes;
mod named;
mod playable;
mod towers;
mod versus;

pub use creeps::*;
use gemlock_core::ruleset::{Decimal, Every, Int, List};
use gemlock_core::tables;
pub use heroes::*;
pub use named::Named;
use serde::{Deserialize, Serialize};
pub use towers::*;
pub use versus::*;

use crate::map::Cell;
use crate::{ArmourType, Gem, HeroClass, Mode, Quality, TICK_RATE};

/// A share of a whole.
pub type Share = Int<0, 100>;
/// A factor or a gain, in hundredths.
pub type Percent = Int<0, 10_000>;
/// An amount of gold, essence, experience or points.
pub type Amount = Int<0, 1_000_000>;
/// A time of up to ten minutes.
pub type Seconds = Decimal<0, 600_000>;
/// The time between two things that repeat.
pub type Interval = Decimal<100, 600_000>;
/// A distance.
pub type Cells = Decimal<0, 50_000>;
/// The number of a wave.
pub type WaveNumber = Int<1, 200>;

/// The most gems that one round places.
pub const MAX_LUMBER: u32 = 10;

/// A list with a value for each wave from the first. The last value holds for all later waves.
pub type ByWave<T> = List<T, 1, 200>;

/// A wave's value in such a list.
pub fn in_wave<T: Copy>(list: &ByWave<T>, wave: u8) -> T {
    list[usize::from(wave).clamp(1, list.len()) - 1]
}

/// A time in frames.
#[inline]
pub fn frames<const MIN: u32, const MAX: u32>(seconds: Decimal<MIN, MAX>) -> u32 {
    seconds.times(TICK_RATE)
}

tables! {
    /// A whole ruleset.
    Rules {
        board: BoardRules,
        round: RoundRules,
        draft: DraftRules,
        combine: CombineRules,
        quality: QualityRules,
        upgrades: UpgradeRules,
        resonance: Option<Resonance>,
        strain: Option<Strain>,
        combat: CombatRules,
        armour: Every<ArmourType, Armour>,
        gems: Every<Gem, Weapon>,
        specials: Named<Special>,
        creeps: Named<CreepKind>,
        waves: WaveRules,
        hero: HeroRules,
        heroes: Option<Every<HeroClass, Perks>>,
        versus: VersusRules,
        score: ScoreRules,
    }

    /// The size of a board and the route across it.
    BoardRules {
        // At 48 by 48, the longest route of ten legs still fits a fixed-point number.
        width: Int<5, 48>,
        height: Int<5, 48>,
        route: List<List<Int<0, 47>, 2, 2>, 2, 11>,
        layout: LayoutKind,
        shuffled_rocks: Int<0, 200>,
        versus_side: Option<Int<5, 48>>,
    }

    /// What a player starts with, and the build phase.
    RoundRules {
        lives: Int<1, 10_000>,
        starting_gold: Amount,
        lumber: Int<1, MAX_LUMBER>,
        #[serde(default)]
        lumber_by_wave: List<LumberRule, 0, 200>,
        timer: Option<bool>,
        first_build_s: Decimal<1000, 3_600_000>,
        build_s: Decimal<1000, 3_600_000>,
        time_bank_s: Seconds,
        countdown_s: Seconds,
    }

    /// Overrides the lumber for one wave.
    LumberRule {
        wave: WaveNumber,
        lumber: Int<1, MAX_LUMBER>,
    }

    /// The odds of each quality.
    DraftRules {
        odds: List<List<Share, 5, 5>, 1, 50>,
        waves_per_row: Int<1, 200>,
        hero_levels_per_row: Int<1, 200>,
        open_in_versus: Option<bool>,
        opening: Option<List<List<Ingredient, 0, 10>, 0, 200>>,
    }

    /// Combining, and the stones that it leaves.
    CombineRules {
        keep: Keep,
        recipes_from: RecipeSource,
        alike: List<Alike, 0, 9>,
        stone_removal_gold: Amount,
    }

    /// Combining `count` gems of one type and quality raises the quality by `qualities` steps.
    Alike {
        count: Int<2, MAX_LUMBER>,
        qualities: Int<1, 5>,
    }

    /// The score.
    ScoreRules {
        per_wave: Amount,
        per_kill: Amount,
        per_gold: Int<0, 1000>,
        per_life: Amount,
        perfect_percent: Percent,
        fast_percent: Percent,
        few_leaks: Int<0, 1000>,
        few_leaks_percent: Percent,
    }
}

/// Where the checkpoints are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LayoutKind {
    /// Where the ruleset's route has them.
    Fixed,
    /// Drawn from the match's seed.
    Shuffled,
    /// Shuffled in Versus and Teams, and fixed in the other modes.
    ShuffledInVersus,
}

/// How many of a round's gems stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    All,
    One,
}

/// Which gems a recipe may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RecipeSource {
    /// This round's, lying in the recipe's shape.
    Round,
    /// Any on the board, wherever they lie.
    Board,
}

impl BoardRules {
    /// Whether a mode's board is drawn from the match's seed.
    pub fn is_shuffled(&self, mode: Mode) -> bool {
        self.layout == LayoutKind::Shuffled
            || self.layout == LayoutKind::ShuffledInVersus && mode.is_versus()
    }

    /// The route's cells.
    pub(crate) fn points(&self) -> impl Iterator<Item = Cell> {
        self.route.iter().map(|point| Cell::new(point[0].get() as u8, point[1].get() as u8))
    }
}

impl Rules {
    /// The number of the last wave.
    pub fn last_wave(&self) -> u8 {
        self.waves.list.len() as u8
    }

    /// A wave by its number, from 1.
    pub fn wave(&self, number: u8) -> &Wave {
        &self.waves.list[usize::from(number.clamp(1, self.last_wave())) - 1]
    }

    /// The lumber that a round begins with.
    pub fn lumber(&self, wave: u8) -> u8 {
        let rule = self.round.lumber_by_wave.iter().find(|rule| rule.wave.get() == u32::from(wave));
        rule.map_or(self.round.lumber, |rule| rule.lumber).get() as u8
    }

    /// Whether a mode shows each round's gems before they are placed.
    pub fn has_open_draft(&self, mode: Mode) -> bool {
        mode.is_versus() && self.draft.open_in_versus == Some(true)
    }

    /// Whether a mode's build phase has a time limit.
    pub fn has_timer(&self, mode: Mode) -> bool {
        mode != Mode::Solo && self.round.timer != Some(false)
    }

    /// The first key that needs state which revision 1 lacks.
    pub(crate) fn key_of_revision_2(&self) -> Option<&'static str> {
        let keys = [
            ("heroes", self.heroes.is_some()),
            ("quality.bought_steps", self.quality.bought_steps.is_some()),
            ("strain", self.strain.is_some()),
            ("versus.dispel", self.versus.dispel.is_some()),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }

    /// The most stones that a board can hold: one for each gem, and those that a hero lays.
    pub(crate) fn max_stones(&self) -> usize {
        let perks = self.heroes.iter().flat_map(|heroes| heroes.iter());
        let a_round = perks.map(|(_, perks)| perks.stones_per_round()).max().unwrap_or(0);
        self.max_towers() + usize::from(a_round) * usize::from(self.last_wave())
    }

    /// The most towers that a board can hold.
    pub(crate) fn max_towers(&self) -> usize {
        let lumber = (1..=self.last_wave()).map(|wave| usize::from(self.lumber(wave)));
        lumber.sum::<usize>().min((self.board.width.get() * self.board.height.get()) as usize)
    }

    /// The odds in percent of each quality from chipped to perfect.
    pub fn odds(&self, wave: u8, hero_level: u16) -> [u32; Quality::COUNT - 1] {
        let DraftRules { odds, waves_per_row, hero_levels_per_row, .. } = &self.draft;
        let row = u32::from(wave.saturating_sub(1)) / waves_per_row.get()
            + u32::from(hero_level.saturating_sub(1)) / hero_levels_per_row.get();
        std::array::from_fn(|quality| odds[(row as usize).min(odds.len() - 1)][quality].get())
    }
}
