//! The combinations that a board's gems allow now, and the progress towards each recipe.

use std::cmp::Reverse;

use gemlock_gemtd::map::{Cell, Grid};
use gemlock_gemtd::ruleset::Rules;
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Combination, Gem, Offer, Quality, Stats};

use super::draft_plan::DraftPlan;
use super::recipe_progress::{RecipeProgress, RecipeStatus, Stock};
use super::{Selection, TowerType};
use crate::context::SeatContext;
use crate::descriptions;

#[derive(Default)]
pub(crate) struct Combinations {
    offers: Vec<Offer>,
    recipes: Vec<RecipeProgress>,
    plan: DraftPlan,
    key: Option<Key>,
}

/// All that the combinations depend on.
#[derive(PartialEq)]
struct Key {
    towers: Vec<Tower>,
    stones: usize,
    coming: Vec<(Gem, Quality)>,
    round: u8,
    lumber: u8,
    is_before_wave: bool,
    can_recut: bool,
}

impl Combinations {
    /// The combinations that can be made now: the recipe that the board has guided the player to, and
    /// then the strongest result first.
    pub(crate) fn offers(&self) -> &[Offer] {
        &self.offers
    }

    /// The offers, without those that differ only in their cells. The selection chooses where each
    /// result stands, and never their order.
    pub(crate) fn distinct_offers(&self, selection: &Selection) -> Vec<Offer> {
        let key = |offer: &Offer| {
            (offer.combination, TowerType::of(&offer.result), offer.result.quality.get())
        };
        let is_selected = |offer: &Offer| selection.contains(offer.result.cell);
        let mut distinct: Vec<Offer> = Vec::new();
        for offer in &self.offers {
            match distinct.iter_mut().find(|other| key(other) == key(offer)) {
                Some(other) if is_selected(offer) && !is_selected(other) => *other = *offer,
                Some(_) => {}
                None => distinct.push(*offer),
            }
        }
        distinct
    }

    /// Every recipe, the closest to completion first.
    pub(crate) fn recipes(&self) -> &[RecipeProgress] {
        &self.recipes
    }

    pub(crate) fn plan(&self) -> &DraftPlan {
        &self.plan
    }

    /// Makes a recipe the one that the board guides the player to.
    pub(super) fn choose_recipe(&mut self, rules: &Rules, recipe: u8) {
        self.plan.choose(rules, recipe);
    }

    /// Finds what the next gem would rule out on a cell.
    pub(super) fn preview(&mut self, rules: &Rules, site: Option<Cell>) {
        self.plan.preview(rules, site);
    }

    pub(super) fn refresh(&mut self, cx: &SeatContext<'_>, walls: &Grid) {
        let SeatContext { rules, board, .. } = *cx;
        let key = Key {
            towers: board.towers.to_vec(),
            stones: board.stones.len(),
            coming: board.coming_gems(cx.game).collect(),
            round: board.player.round,
            lumber: board.player.lumber,
            is_before_wave: cx.is_before_wave(),
            can_recut: board.recut_price(rules).is_ok(),
        };
        if self.key.as_ref() == Some(&key) {
            return;
        }
        self.key = Some(key);
        self.offers = board.offers(rules).collect();
        let power = |offer: &Offer| {
            descriptions::damage_per_second(&Stats::of(rules, &offer.result, &board.hero))
        };
        self.offers.sort_by_cached_key(|offer| Reverse(power(offer)));

        let stock = Stock::of(cx, walls);
        let assess = |(recipe, _, _)| {
            let mut progress = stock.assess(rules, recipe);
            if self.offers.iter().any(|offer| offer.combination == Combination::Recipe(recipe)) {
                progress.status = RecipeStatus::Ready;
            }
            progress
        };
        self.recipes = rules.specials.iter().map(assess).collect();
        self.recipes.sort_by_key(|progress| progress.status);
        if cx.game.has_open_draft() {
            self.plan.refresh(rules, stock, &self.recipes);
            let laid = self.plan.target().map(|target| Combination::Recipe(target.recipe));
            self.offers.sort_by_key(|offer| Some(offer.combination) != laid);
        }
    }
}
