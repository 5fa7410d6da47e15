//! What an open draft's gems allow, and where the next one must go for that.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use gemlock_gemtd::map::Cell;
use gemlock_gemtd::ruleset::Rules;
use gemlock_gemtd::{Gem, Quality};

use super::recipe_progress::{
    Piece, Place, RecipeProgress, RecipeStatus, Stock, needs_shape, span,
};

/// Empty in a blind draft.
#[derive(Default)]
pub(crate) struct DraftPlan {
    stock: Option<Stock>,
    /// The recipes that the round's gems can still make, those that need least first.
    recipes: Vec<RecipeProgress>,
    /// The recipe that the player has chosen to lay.
    chosen: Option<u8>,
    guide: Vec<Cell>,
    /// The previewed cell, and the recipes that the next gem would rule out there.
    forfeits: Option<(Cell, Vec<u8>)>,
}

/// Gems of a round that are alike, and the quality that they combine into.
pub(crate) struct AlikeSet {
    pub(crate) gem: Gem,
    pub(crate) count: u32,
    pub(crate) result: Quality,
}

impl DraftPlan {
    pub(crate) fn recipes(&self) -> &[RecipeProgress] {
        &self.recipes
    }

    /// The best that each kind of gem can combine into, if it can.
    pub(crate) fn alike_sets(&self, rules: &Rules) -> Vec<AlikeSet> {
        let mut counts = BTreeMap::<_, u32>::new();
        for piece in self.stock.iter().flat_map(Stock::pieces).filter(|piece| piece.is_fresh) {
            *counts.entry((piece.gem, piece.quality)).or_default() += 1;
        }
        let best = |((gem, quality), count): ((Gem, Quality), u32)| {
            let within_reach = rules.combine.alike.iter().filter(|it| it.count.get() <= count);
            let rule = within_reach.max_by_key(|it| it.qualities.get())?;
            let result = quality.raised(rule.qualities.get());
            Some(AlikeSet { gem, count: rule.count.get(), result })
        };
        counts.into_iter().filter_map(best).collect()
    }

    /// A type of which the round has two gems that one bought quality would make alike.
    pub(crate) fn raisable_pair(&self, rules: &Rules) -> Option<Gem> {
        let fresh = || self.stock.iter().flat_map(Stock::pieces).filter(|piece| piece.is_fresh);
        let can_buy = rules.quality.bought_steps.is_none_or(|steps| steps.get() > 0)
            && rules.combine.alike.iter().any(|alike| alike.count.get() == 2);
        let pair = fresh().find(|lesser| {
            let better = lesser.quality.raised(1);
            (lesser.quality as usize) < rules.quality.upgrade_gold.len()
                && fresh().any(|other| other.gem == lesser.gem && other.quality == better)
        });
        pair.filter(|_| can_buy).map(|piece| piece.gem)
    }

    /// The recipe that the board guides the player to: the chosen one, or else the first that needs
    /// neither an upgrade nor a recut.
    pub(crate) fn target(&self) -> Option<&RecipeProgress> {
        let chosen = self.recipes.iter().find(|it| Some(it.recipe) == self.chosen);
        chosen.or(self.recipes.first().filter(|it| extra_cost(it.status) == Some((false, 0))))
    }

    /// The cells on which the next gem continues the target's shape.
    pub(crate) fn guide(&self) -> &[Cell] {
        &self.guide
    }

    /// The recipes that the next gem would rule out on the previewed cell.
    pub(crate) fn forfeits(&self) -> &[u8] {
        self.forfeits.as_ref().map_or(&[], |(_, recipes)| recipes)
    }

    pub(super) fn refresh(&mut self, rules: &Rules, stock: Stock, all: &[RecipeProgress]) {
        self.recipes =
            all.iter().filter(|it| it.status != RecipeStatus::Impossible).cloned().collect();
        self.recipes.sort_by_key(|it| (extra_cost(it.status), Reverse(it.found.len()), it.recipe));
        self.stock = Some(stock);
        self.forfeits = None;
        // The target stays while it is possible, even if another recipe overtakes it.
        self.chosen = self.target().map(|target| target.recipe);
        self.guide = self.find_guide(rules).unwrap_or_default();
    }

    pub(super) fn choose(&mut self, rules: &Rules, recipe: u8) {
        self.chosen = Some(recipe);
        self.guide = self.find_guide(rules).unwrap_or_default();
    }

    pub(super) fn preview(&mut self, rules: &Rules, site: Option<Cell>) {
        if self.forfeits.as_ref().map(|&(cell, _)| cell) == site {
            return;
        }
        self.forfeits = self.stock.as_ref().zip(site).map(|(stock, cell)| {
            let after = stock.with_next_at(cell);
            let is_at_stake = |it: &&RecipeProgress| {
                Some(it.recipe) == self.chosen || extra_cost(it.status) == Some((false, 0))
            };
            let is_lost = |it: &&RecipeProgress| !is_no_dearer(&after.assess(rules, it.recipe), it);
            (
                cell,
                self.recipes
                    .iter()
                    .filter(is_at_stake)
                    .filter(is_lost)
                    .map(|it| it.recipe)
                    .collect(),
            )
        });
    }

    /// `None` if the next gem is no part of the target, or is its first.
    fn find_guide(&self, rules: &Rules) -> Option<Vec<Cell>> {
        let (stock, target) = (self.stock.as_ref()?, self.target()?);
        let first = target.found.iter().flatten().find_map(Piece::cell)?;
        if !needs_shape(rules) || !target.uses(Place::Coming(0)) {
            return None;
        }
        let reach = i32::from(span(rules.specials[target.recipe].shape, target.found.len()));
        let row = |dy| (-reach..=reach).filter_map(move |dx| first.offset(dx, dy));
        let around: BTreeSet<_> = (-reach..=reach).flat_map(row).collect();
        let continues = |&cell: &Cell| {
            let after = stock.with_next_at(cell).assess(rules, target.recipe);
            is_no_dearer(&after, target)
                && after.uses(Place::Built(cell))
                && after.uses(Place::Built(first))
        };
        Some(around.into_iter().filter(|&cell| stock.is_site(cell)).filter(continues).collect())
    }
}

/// Whether a possible recipe needs a recut, and how many upgrades.
fn extra_cost(status: RecipeStatus) -> Option<(bool, usize)> {
    match status {
        RecipeStatus::Ready => Some((false, 0)),
        RecipeStatus::Possible { needs_recut, too_low, .. } => Some((needs_recut, too_low)),
        RecipeStatus::Impossible => None,
    }
}

fn is_no_dearer(after: &RecipeProgress, before: &RecipeProgress) -> bool {
    extra_cost(after.status).is_some_and(|cost| Some(cost) <= extra_cost(before.status))
}
