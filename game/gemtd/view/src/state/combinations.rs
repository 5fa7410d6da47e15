//! The combinations that a board's gems allow now, and the progress towards each recipe.

use std::cmp::Reverse;

use gemlock_gemtd::map::{Cell, Grid};
use gemlock_gemtd::ruleset::{RecipeSource, Special};
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Combination, Offer, Pattern, Quality, Stats};

use super::{Selection, TowerType};
use crate::context::SeatContext;
use crate::descriptions;

#[derive(Default)]
pub(crate) struct Combinations {
    offers: Vec<Offer>,
    recipes: Vec<RecipeProgress>,
    /// The towers, the lumber, and whether the wave has yet to start.
    cache_key: Option<(Vec<Tower>, u8, bool)>,
}

pub(crate) struct RecipeProgress {
    pub(crate) recipe: u8,
    pub(crate) status: RecipeStatus,
    /// For each part, the quality of the gem that could serve as it.
    pub(crate) found: Vec<Option<Quality>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RecipeStatus {
    Ready,
    /// It can still be made, with `missing` more gems and upgrades for `too_low` others.
    Possible {
        missing: usize,
        too_low: usize,
    },
    Impossible,
}

impl Combinations {
    /// The combinations that can be made now, strongest result first.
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

    pub(super) fn refresh(&mut self, cx: &SeatContext<'_>, walls: &Grid) {
        let SeatContext { rules, board, .. } = *cx;
        let (lumber, is_before_wave) = (board.player.lumber, cx.is_before_wave());
        if self.cache_key.as_ref().is_some_and(|old| {
            (&old.0[..], old.1, old.2) == (&board.towers[..], lumber, is_before_wave)
        }) {
            return;
        }
        self.cache_key = Some((board.towers.to_vec(), lumber, is_before_wave));
        self.offers = board.offers(rules).collect();
        let power = |offer: &Offer| {
            descriptions::damage_per_second(&Stats::of(rules, &offer.result, &board.hero))
        };
        self.offers.sort_by_cached_key(|offer| Reverse(power(offer)));

        let mut sites = walls.clone();
        cx.game.layout().points().iter().for_each(|&point| sites.set_blocked(point, true));
        let assess = |(recipe, _, special)| {
            let mut progress = assess(cx, &sites, recipe, special);
            if self.offers.iter().any(|offer| offer.combination == Combination::Recipe(recipe)) {
                progress.status = RecipeStatus::Ready;
            }
            progress
        };
        self.recipes = rules.specials.iter().map(assess).collect();
        self.recipes.sort_by_key(|progress| progress.status);
    }
}

/// Tries every assignment of the board's gems to the recipe's parts, and keeps the best.
fn assess(cx: &SeatContext<'_>, sites: &Grid, recipe: u8, special: &Special) -> RecipeProgress {
    let (board, parts) = (cx.board, &special.parts);
    let needs_shape = cx.rules.combine.recipes_from == RecipeSource::Round;
    let is_usable =
        |tower: &&Tower| tower.recipe().is_none() && (tower.fresh.get() || !needs_shape);
    let mut assignments: Vec<Vec<Option<&Tower>>> = vec![Vec::new()];
    for part in parts.iter() {
        let mut gems: Vec<_> =
            board.towers.iter().filter(is_usable).filter(|gem| gem.gem == part.gem).collect();
        gems.sort_by_key(|gem| Reverse(gem.quality.get()));
        // If positions do not matter, only the best gems need to be tried.
        gems.truncate(if needs_shape {
            gems.len()
        } else {
            parts.iter().filter(|p| p.gem == part.gem).count()
        });
        let choices = || gems.iter().copied().map(Some).chain([None]);
        let extended = assignments.iter().flat_map(|assignment| {
            let is_free = |gem: &Option<&Tower>| gem.is_none() || !assignment.contains(gem);
            choices().filter(is_free).map(|gem| [&assignment[..], &[gem]].concat())
        });
        assignments = extended.collect();
    }
    let shortfall = |assignment: &[Option<&Tower>]| {
        let low = assignment
            .iter()
            .zip(parts.iter())
            .filter(|(gem, part)| gem.is_some_and(|gem| gem.quality.get() < part.quality));
        (assignment.iter().filter(|gem| gem.is_none()).count(), low.count())
    };
    assignments.sort_by_key(|assignment| shortfall(assignment));
    let best = assignments.iter().find(|assignment| {
        let mut cells: Vec<_> = assignment.iter().flatten().map(|gem| gem.cell).collect();
        let is_affordable = shortfall(assignment).0 <= usize::from(board.player.lumber);
        is_affordable
            && (!needs_shape || can_complete(special.shape, &mut cells, parts.len(), sites))
    });
    let status =
        best.filter(|_| cx.is_before_wave()).map_or(RecipeStatus::Impossible, |assignment| {
            let (missing, too_low) = shortfall(assignment);
            RecipeStatus::Possible { missing, too_low }
        });
    RecipeProgress {
        recipe,
        status,
        found: best
            .unwrap_or(&assignments[0])
            .iter()
            .map(|gem| gem.map(|gem| gem.quality.get()))
            .collect(),
    }
}

/// Whether gems on free sites could make these cells into a shape of `size`. Every shape is
/// connected, so only the neighbours of chosen cells are tried.
fn can_complete(shape: Pattern, cells: &mut Vec<Cell>, size: usize, sites: &Grid) -> bool {
    if cells.is_empty() || cells.len() == size {
        return cells.is_empty() || shape.fits(&mut cells.clone());
    }
    let span = match shape {
        Pattern::Corner | Pattern::Square => 1,
        Pattern::Cross => 2,
        Pattern::Line | Pattern::Touching => size as u8 - 1,
    };
    let is_near = |a: &Cell, b: &Cell| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) <= span;
    if !cells.iter().all(|a| cells.iter().all(|b| is_near(a, b))) {
        return false;
    }
    let around = cells
        .iter()
        .flat_map(|cell| (0..9).filter_map(|index| cell.offset(index % 3 - 1, index / 3 - 1)));
    let free: std::collections::BTreeSet<_> =
        around.filter(|cell| sites.is_free(*cell) && !cells.contains(cell)).collect();
    free.into_iter().any(|cell| {
        cells.push(cell);
        let fits = can_complete(shape, cells, size, sites);
        cells.pop();
        fits
    })
}
