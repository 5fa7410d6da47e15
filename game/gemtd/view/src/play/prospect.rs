//! What a board's gems can become: the combinations that are open, and the recipes still in reach.

use std::cmp::Reverse;

use gemlock_gemtd::map::{Cell, Grid};
use gemlock_gemtd::ruleset::{RecipeSource, Special};
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Combination, Offer, Pattern, Quality, Stats};

use super::{Table, descriptions};

#[derive(Default)]
pub(super) struct Prospects {
    /// The strongest result first.
    pub(super) offers: Vec<Offer>,
    /// One for each recipe, the nearest first.
    pub(super) recipes: Vec<Prospect>,
    /// What they were worked out from: the towers, the lumber, and whether the wave has yet to start.
    basis: Option<(Vec<Tower>, u8, bool)>,
}

pub(super) struct Prospect {
    pub(super) recipe: u8,
    pub(super) reach: Reach,
    /// For each part, the quality of the gem that is at hand for it.
    pub(super) found: Vec<Option<Quality>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Ready,
    /// So many gems are missing, and so many need a better quality.
    Open {
        missing: usize,
        too_low: usize,
    },
    Closed,
}

impl Prospects {
    pub(super) fn refresh(&mut self, table: &Table<'_>, walls: &Grid) {
        let Table { rules, board, .. } = *table;
        let (lumber, is_open) = (board.player.lumber, table.is_before_wave());
        if self
            .basis
            .as_ref()
            .is_some_and(|old| (&old.0[..], old.1, old.2) == (&board.towers[..], lumber, is_open))
        {
            return;
        }
        self.basis = Some((board.towers.to_vec(), lumber, is_open));
        self.offers = board.offers(rules).collect();
        let power = |offer: &Offer| {
            descriptions::damage_per_second(&Stats::of(rules, &offer.result, &board.hero))
        };
        self.offers.sort_by_cached_key(|offer| Reverse(power(offer)));

        let mut sites = walls.clone();
        table.game.layout().points().iter().for_each(|&point| sites.set_blocked(point, true));
        let assess = |(recipe, _, special)| {
            let mut prospect = assess(table, &sites, recipe, special);
            if self.offers.iter().any(|offer| offer.combination == Combination::Recipe(recipe)) {
                prospect.reach = Reach::Ready;
            }
            prospect
        };
        self.recipes = rules.specials.iter().map(assess).collect();
        self.recipes.sort_by_key(|prospect| prospect.reach);
    }
}

/// Tries every way to deal the gems at hand to the recipe's parts, and keeps the best.
fn assess(table: &Table<'_>, sites: &Grid, recipe: u8, special: &Special) -> Prospect {
    let (board, parts) = (table.board, &special.parts);
    let needs_shape = table.rules.combine.recipes_from == RecipeSource::Round;
    let is_usable =
        |tower: &&Tower| tower.recipe().is_none() && (tower.fresh.get() || !needs_shape);
    let mut deals: Vec<Vec<Option<&Tower>>> = vec![Vec::new()];
    for part in parts.iter() {
        let mut gems: Vec<_> =
            board.towers.iter().filter(is_usable).filter(|gem| gem.gem == part.gem).collect();
        gems.sort_by_key(|gem| Reverse(gem.quality.get()));
        // Where the place is no matter, only the best can be wanted.
        gems.truncate(if needs_shape {
            gems.len()
        } else {
            parts.iter().filter(|p| p.gem == part.gem).count()
        });
        let choices = || gems.iter().copied().map(Some).chain([None]);
        let extended = deals.iter().flat_map(|deal| {
            let is_free = |gem: &Option<&Tower>| gem.is_none() || !deal.contains(gem);
            choices().filter(is_free).map(|gem| [&deal[..], &[gem]].concat())
        });
        deals = extended.collect();
    }
    let gaps = |deal: &[Option<&Tower>]| {
        let low = deal
            .iter()
            .zip(parts.iter())
            .filter(|(gem, part)| gem.is_some_and(|gem| gem.quality.get() < part.quality));
        (deal.iter().filter(|gem| gem.is_none()).count(), low.count())
    };
    deals.sort_by_key(|deal| gaps(deal));
    let best = deals.iter().find(|deal| {
        let mut cells: Vec<_> = deal.iter().flatten().map(|gem| gem.cell).collect();
        let is_affordable = gaps(deal).0 <= usize::from(board.player.lumber);
        is_affordable
            && (!needs_shape || can_complete(special.shape, &mut cells, parts.len(), sites))
    });
    let reach = best.filter(|_| table.is_before_wave()).map_or(Reach::Closed, |deal| {
        let (missing, too_low) = gaps(deal);
        Reach::Open { missing, too_low }
    });
    Prospect {
        recipe,
        reach,
        found: best
            .unwrap_or(&deals[0])
            .iter()
            .map(|gem| gem.map(|gem| gem.quality.get()))
            .collect(),
    }
}

/// Whether gems on free sites could make these cells into a shape of `size`. Every shape is in one
/// piece, so each new cell can touch an earlier one.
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
        .flat_map(|cell| (0..9).filter_map(|way| cell.offset(way % 3 - 1, way / 3 - 1)));
    let free: std::collections::BTreeSet<_> =
        around.filter(|cell| sites.is_free(*cell) && !cells.contains(cell)).collect();
    free.into_iter().any(|cell| {
        cells.push(cell);
        let fits = can_complete(shape, cells, size, sites);
        cells.pop();
        fits
    })
}
