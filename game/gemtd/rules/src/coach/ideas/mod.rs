//! Variations of a plan that are worth a trial. Each makes one change that a coach could name.

mod combining;
mod orders;
mod placement;
mod shapes;
mod spending;

use super::appraisal::Appraiser;
use super::plan::Plan;
use super::trial::Trial;

/// Returns its variations of a trial's plan, the most promising first.
pub(super) type Source = fn(&mut Appraiser<'_>, &Trial) -> Vec<Plan>;

/// Each source, with how many of its ideas are tried as the first change and as a later one.
pub(super) const SOURCES: [(Source, [usize; 2]); 8] = [
    (spending::other_purchases, [8, 5]),
    (combining::other_combinations, [6, 3]),
    (shapes::missed_recipes, [4, 2]),
    (placement::longer_mazes, [5, 3]),
    (placement::better_sites, [4, 2]),
    (placement::swaps, [3, 1]),
    (orders::hero, [3, 2]),
    (orders::priorities, [3, 2]),
];

/// The ideas in the order of their gains, the largest first.
fn best_first<Gain: Ord + Copy, T>(mut ideas: Vec<(Gain, T)>) -> Vec<T> {
    ideas.sort_by_key(|&(gain, _)| std::cmp::Reverse(gain));
    ideas.into_iter().map(|(_, idea)| idea).collect()
}
