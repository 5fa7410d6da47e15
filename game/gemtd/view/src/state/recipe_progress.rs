//! How near a board's gems, and in an open draft the coming ones, are to a recipe.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use gemlock_core::Choice;
use gemlock_gemtd::map::{Cell, Grid};
use gemlock_gemtd::ruleset::{Ingredient, RecipeSource, Rules};
use gemlock_gemtd::{Gem, Pattern, Quality};

use crate::context::SeatContext;

#[derive(Clone)]
pub(crate) struct RecipeProgress {
    pub(crate) recipe: u8,
    pub(crate) status: RecipeStatus,
    /// For each part, the gem that could serve as it.
    pub(crate) found: Vec<Option<Piece>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RecipeStatus {
    Ready,
    /// It can still be made, with `missing` more gems and upgrades for `too_low` of its parts.
    Possible {
        needs_recut: bool,
        missing: usize,
        too_low: usize,
    },
    Impossible,
}

/// A gem that could be a part.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Piece {
    pub(crate) gem: Gem,
    pub(crate) quality: Quality,
    /// The qualities that gold has added.
    bought: u16,
    /// Whether it is of this round.
    pub(super) is_fresh: bool,
    pub(crate) place: Place,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Built(Cell),
    /// An open draft will deal it after this many others.
    Coming(usize),
}

/// All that recipes can be made from.
#[derive(Clone)]
pub(super) struct Stock {
    pieces: Vec<Piece>,
    /// The gems that a blind draft has yet to deal.
    unknown: usize,
    can_recut: bool,
    is_before_wave: bool,
    /// Free wherever a gem could go.
    sites: Grid,
}

impl RecipeProgress {
    /// Whether the gem in that place is one of its parts.
    pub(crate) fn uses(&self, place: Place) -> bool {
        self.found.iter().flatten().any(|piece| piece.place == place)
    }
}

impl Piece {
    pub(crate) fn cell(&self) -> Option<Cell> {
        if let Place::Built(cell) = self.place { Some(cell) } else { None }
    }

    /// Whether it has a part's quality, or gold can give it that.
    fn can_reach(&self, rules: &Rules, part: &Ingredient) -> bool {
        let lacking = part.quality.index().saturating_sub(self.quality.index()) as u32;
        let limit = rules.quality.bought_steps;
        lacking == 0 || limit.is_none_or(|steps| u32::from(self.bought) + lacking <= steps.get())
    }
}

impl Stock {
    pub(super) fn of(cx: &SeatContext<'_>, walls: &Grid) -> Self {
        let (board, is_open) = (cx.board, cx.game.has_open_draft());
        let usable = (board.towers.iter()).filter(|tower| {
            tower.recipe().is_none() && (tower.fresh.get() || !needs_shape(cx.rules))
        });
        let built = usable.map(|tower| Piece {
            gem: tower.gem.get(),
            quality: tower.quality.get(),
            bought: tower.bought_qualities,
            is_fresh: tower.fresh.get(),
            place: Place::Built(tower.cell),
        });
        let coming = board.coming_gems(cx.game).enumerate().map(|(turn, (gem, quality))| Piece {
            gem,
            quality,
            bought: 0,
            is_fresh: true,
            place: Place::Coming(turn),
        });
        let mut sites = walls.clone();
        for &point in cx.game.layout().points() {
            sites.set_blocked(point, true);
        }
        Self {
            pieces: built.chain(coming).collect(),
            unknown: if is_open { 0 } else { board.player.lumber.into() },
            can_recut: is_open && needs_shape(cx.rules) && board.recut_price(cx.rules).is_ok(),
            is_before_wave: cx.is_before_wave(),
            sites,
        }
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(super) fn is_site(&self, cell: Cell) -> bool {
        self.sites.is_free(cell)
    }

    /// The stock once the next gem of an open draft stands on a cell.
    pub(super) fn with_next_at(&self, cell: Cell) -> Self {
        let mut stock = self.clone();
        if let Some(next) = stock.pieces.iter_mut().find(|it| it.place == Place::Coming(0)) {
            next.place = Place::Built(cell);
        }
        stock.sites.set_blocked(cell, true);
        stock
    }

    /// Tries every assignment of the gems to the recipe's parts, and keeps the best.
    pub(super) fn assess(&self, rules: &Rules, recipe: u8) -> RecipeProgress {
        let (special, mut assignments) = (&rules.specials[recipe], self.assignments(rules, recipe));
        let status = |assignment: &[Option<Piece>]| {
            let pairs = assignment.iter().zip(special.parts.iter());
            let found = pairs.filter_map(|(piece, part)| Some(((*piece)?, part)));
            RecipeStatus::Possible {
                needs_recut: found.clone().any(|(piece, part)| piece.gem != part.gem),
                missing: assignment.len()
                    - found.clone().filter(|(it, _)| it.cell().is_some()).count(),
                too_low: found.filter(|(piece, part)| piece.quality < part.quality).count(),
            }
        };
        let unknown =
            |assignment: &[Option<Piece>]| assignment.iter().filter(|it| it.is_none()).count();
        assignments.sort_by_cached_key(|assignment| (unknown(assignment), status(assignment)));
        let best = assignments.iter().find(|assignment| {
            let mut cells: Vec<_> = assignment.iter().flatten().filter_map(Piece::cell).collect();
            unknown(assignment) <= self.unknown
                && (!needs_shape(rules)
                    || can_complete(special.shape, &mut cells, assignment.len(), &self.sites))
        });
        let is_uncut = |assignment: &&Vec<_>| {
            matches!(status(assignment), RecipeStatus::Possible { needs_recut: false, .. })
        };
        RecipeProgress {
            recipe,
            status: (best.filter(|_| self.is_before_wave))
                .map_or(RecipeStatus::Impossible, |assignment| status(assignment)),
            found: best.or(assignments.iter().find(is_uncut)).cloned().unwrap_or_default(),
        }
    }

    /// Every way to give each part a gem of its own, or none. At most one gem is of the wrong type.
    fn assignments(&self, rules: &Rules, recipe: u8) -> Vec<Vec<Option<Piece>>> {
        let parts = &rules.specials[recipe].parts;
        let mut assignments: Vec<Vec<Option<Piece>>> = vec![Vec::new()];
        for part in parts.iter() {
            let mut pieces = self.pieces.clone();
            pieces.retain(|it| (it.gem == part.gem || self.can_recut) && it.can_reach(rules, part));
            pieces.sort_by_key(|piece| Reverse(piece.quality));
            // If positions do not matter, only the best gems need to be tried.
            if !needs_shape(rules) {
                pieces.truncate(parts.iter().filter(|other| other.gem == part.gem).count());
            }
            let extended = assignments.iter().flat_map(|assignment| {
                let mut pairs = assignment.iter().zip(parts.iter());
                let has_recut =
                    pairs.any(|(piece, part)| piece.is_some_and(|it| it.gem != part.gem));
                let is_free = move |piece: &&Piece| {
                    !assignment.contains(&Some(**piece)) && (piece.gem == part.gem || !has_recut)
                };
                let choices = pieces.iter().filter(is_free).copied().map(Some).chain([None]);
                choices.map(|piece| [&assignment[..], &[piece]].concat())
            });
            assignments = extended.collect();
        }
        assignments
    }
}

pub(crate) fn needs_shape(rules: &Rules) -> bool {
    rules.combine.recipes_from == RecipeSource::Round
}

/// The most cells that lie between two parts of a shape, along a row or a column.
pub(super) fn span(shape: Pattern, size: usize) -> u8 {
    match shape {
        Pattern::Corner | Pattern::Square => 1,
        Pattern::Cross => 2,
        Pattern::Line | Pattern::Touching => size as u8 - 1,
    }
}

/// Whether gems on free sites could make these cells into a shape of `size`. Every shape is
/// connected, so only the neighbours of chosen cells are tried.
fn can_complete(shape: Pattern, cells: &mut Vec<Cell>, size: usize, sites: &Grid) -> bool {
    if cells.is_empty() || cells.len() == size {
        return cells.is_empty() || shape.fits(&mut cells.clone());
    }
    let can_share_shape = |a: &Cell, b: &Cell| {
        let (dx, dy) = (a.x.abs_diff(b.x), a.y.abs_diff(b.y));
        dx.max(dy) <= span(shape, size) && (shape != Pattern::Line || dx.min(dy) == 0 || dx == dy)
    };
    if !cells.iter().all(|a| cells.iter().all(|b| can_share_shape(a, b))) {
        return false;
    }
    let around = cells
        .iter()
        .flat_map(|cell| (0..9).filter_map(|index| cell.offset(index % 3 - 1, index / 3 - 1)));
    // The cells between the chosen ones come first, since those join them.
    let spread = |cell: Cell| cells.iter().map(|it| it.distance_squared(cell)).sum::<u32>();
    let free: BTreeSet<_> = (around.filter(|cell| sites.is_free(*cell) && !cells.contains(cell)))
        .map(|cell| (spread(cell), cell))
        .collect();
    free.into_iter().any(|(_, cell)| {
        cells.push(cell);
        let fits = can_complete(shape, cells, size, sites);
        cells.pop();
        fits
    })
}
