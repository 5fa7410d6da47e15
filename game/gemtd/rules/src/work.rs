//! The cost of each operation of a fight, in units of [`Work`]. A board counts them as it plays,
//! and the ruleset's check adds up the most that a frame could take. The weights come from timing
//! matches in which one operation dominates.

use gemlock_core::Work;

/// Walking one creep and finding where it stands.
pub(crate) const MOVE: Work = Work(25);
/// Looking at one creep, tower or shot, to see whether it matters.
pub(crate) const LOOK: Work = Work(3);
/// Ranking one creep as a tower's target.
pub(crate) const RANK: Work = Work(12);
/// One hit with its effects.
pub(crate) const STRIKE: Work = Work(30);
/// One cell of a search for a path.
pub(crate) const SEARCH: Work = Work(10);
/// Computing one tower's stats.
const STATS: Work = Work(150);
/// Looking for the gems of a recipe.
pub(crate) const CRAFT: Work = Work(20_000);

/// Rebuilding a board's cache: every tower's stats, and the auras between them.
pub(crate) fn cache_rebuild(towers: usize) -> Work {
    STATS * towers + Work(1) * (towers * towers)
}
