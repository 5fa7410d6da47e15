//! Choosing several cells to build on at once.

use crate::GemTd;
use crate::map::{Cell, Grid, PathFinder};

/// Chooses cells one after another, so that together they leave the route open.
pub(super) struct SitePicker<'a> {
    pub(super) game: &'a GemTd,
    finder: PathFinder,
    pub(super) walls: Grid,
    pub(super) sites: Vec<Cell>,
    pub(super) wanted: usize,
}

impl<'a> SitePicker<'a> {
    pub(super) fn new(game: &'a GemTd, walls: Grid, wanted: usize) -> Self {
        Self { game, finder: PathFinder::new(&walls), walls, sites: Vec::new(), wanted }
    }

    pub(super) fn is_done(&self) -> bool {
        self.sites.len() >= self.wanted
    }

    pub(super) fn is_legal(&mut self, cell: Cell) -> bool {
        self.game.layout().check_site(&mut self.finder, &self.walls, cell).is_ok()
    }

    pub(super) fn claim(&mut self, cell: Cell) -> bool {
        let is_legal = self.is_legal(cell);
        if is_legal {
            self.walls.set_blocked(cell, true);
            self.sites.push(cell);
        }
        is_legal
    }

    pub(super) fn claim_first_of(&mut self, cells: impl IntoIterator<Item = Cell>) {
        for cell in cells {
            if !self.is_done() {
                self.claim(cell);
            }
        }
    }

    pub(super) fn claim_all_or_none(&mut self, cells: &[Cell]) -> bool {
        let before = self.sites.len();
        let fits = cells.iter().all(|&cell| self.claim(cell));
        if !fits {
            self.sites.drain(before..).for_each(|cell| self.walls.set_blocked(cell, false));
        }
        fits
    }
}
