//! Where a bot puts its gems, and what it combines.

use std::cmp::Reverse;

use super::{Mazing, Player};
use crate::map::{Cell, Grid, PathFinder};
use crate::state::{Board, Tower};
use crate::{Command, GemTd, Gold, Offer};

/// Ways to lay five gems that between them hold every recipe's shape: a square with a tail, a
/// cross and a line.
const SHAPES: [[(i32, i32); 5]; 3] = [
    [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0)],
    [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)],
    [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)],
];

/// A careless bot picks at random among this many of the best cells.
const CARELESS_CHOICES: u32 = 150;

/// The rank of the free cell that a stone's cell is compared with, to decide on rebuilding there.
const USUAL_RANK: usize = 25;

/// Chooses cells one after another, so that together they leave the route open.
struct SitePicker<'a> {
    game: &'a GemTd,
    finder: &'a mut PathFinder,
    walls: Grid,
    sites: Vec<Cell>,
    wanted: usize,
}

impl SitePicker<'_> {
    fn is_done(&self) -> bool {
        self.sites.len() >= self.wanted
    }

    fn is_legal(&mut self, cell: Cell) -> bool {
        self.game.layout().check_site(self.finder, &self.walls, cell).is_ok()
    }

    fn claim(&mut self, cell: Cell) -> bool {
        let is_legal = self.is_legal(cell);
        if is_legal {
            self.walls.set_blocked(cell, true);
            self.sites.push(cell);
        }
        is_legal
    }

    fn claim_first_of(&mut self, cells: impl IntoIterator<Item = Cell>) {
        for cell in cells {
            if !self.is_done() {
                self.claim(cell);
            }
        }
    }

    fn claim_all_or_none(&mut self, cells: &[Cell]) -> bool {
        let before = self.sites.len();
        let fits = cells.iter().all(|&cell| self.claim(cell));
        if !fits {
            self.sites.drain(before..).for_each(|cell| self.walls.set_blocked(cell, false));
        }
        fits
    }
}

impl Player {
    /// Queues the builds of this round's gems: on the blueprint while it lasts, and then where most
    /// creeps pass.
    pub(super) fn choose_sites(&mut self, game: &GemTd, board: &Board) {
        let wanted = usize::from(board.player.lumber);
        if wanted == 0 {
            return;
        }
        let walls = self.cache.current_walls(game.layout(), board).1.clone();
        let mut finder = PathFinder::new(&walls);
        let mut picker = SitePicker { game, finder: &mut finder, walls, sites: Vec::new(), wanted };
        picker.claim_first_of(self.blueprint.iter().copied());
        if !picker.is_done() {
            self.update_traffic(game, board);
            self.fill_in(board, &mut picker);
        }
        for cell in picker.sites {
            if board.stones.iter().any(|stone| stone.cell == cell) {
                self.queue.push_back(Command::RemoveStone(cell));
            }
            self.queue.push_back(Command::Build(cell));
        }
    }

    fn fill_in(&mut self, board: &Board, picker: &mut SitePicker<'_>) {
        let free = picker.walls.cells().filter(|&cell| picker.walls.is_free(cell));
        let mut free: Vec<(Cell, u32)> = free.map(|c| (c, self.traffic.site_value(c))).collect();
        // A wall on the path sends the creeps elsewhere, so those cells come last.
        let is_in_the_way =
            |cell| self.style.mazing == Mazing::Never && self.traffic.is_near_path(cell);
        free.sort_by_key(|&(cell, value)| (is_in_the_way(cell), Reverse(value)));
        if self.style.rebuilds {
            // The best free cells are isolated gaps, so a typical gem lands further down the list.
            let usual = free.iter().filter(|&&(cell, _)| picker.is_legal(cell)).nth(USUAL_RANK);
            self.rebuild_stones(board, picker, usual.map_or(0, |&(_, value)| value));
        }
        if self.style.lays_shapes && picker.sites.is_empty() {
            self.lay_shape(picker, &free);
        }
        while !picker.is_done() && !free.is_empty() {
            let choices = if self.blunders() { CARELESS_CHOICES.min(free.len() as u32) } else { 1 };
            picker.claim(free.remove(self.rng.below(choices) as usize).0);
        }
    }

    /// Picks the stones whose cells are far better than a typical free cell. Replacing a stone with
    /// a gem leaves the maze unchanged.
    fn rebuild_stones(&self, board: &Board, picker: &mut SitePicker<'_>, usual: u32) {
        let price = picker.game.rules().combine.stone_removal_gold.get();
        let Gold(gold) = board.player.gold;
        let affordable = gold.checked_div(price).map_or(usize::MAX, |stones| stones as usize);
        let old = board.stones.iter().filter(|stone| stone.round < board.player.round);
        let mut stones: Vec<_> = old.map(|s| (s.cell, self.traffic.site_value(s.cell))).collect();
        stones.retain(|&(_, value)| value > usual * 5 / 4);
        stones.sort_by_key(|&(_, value)| Reverse(value));
        let room = affordable.min(picker.wanted - picker.sites.len());
        picker.sites.extend(stones.iter().take(room).map(|&(cell, _)| cell));
    }

    fn lay_shape(&mut self, picker: &mut SitePicker<'_>, free: &[(Cell, u32)]) {
        let shape = SHAPES[[0, 0, 1, 2][self.rng.below(4) as usize]];
        for &(anchor, _) in free {
            for turn in 0..4 {
                let rotate =
                    |(dx, dy): (i32, i32)| [(dx, dy), (-dy, dx), (-dx, -dy), (dy, -dx)][turn];
                let place = |&offset| anchor.offset(rotate(offset).0, rotate(offset).1);
                let cells: Option<Vec<Cell>> =
                    shape.iter().take(picker.wanted).map(place).collect();
                let is_free = |cells: &Vec<Cell>| cells.iter().all(|&c| picker.walls.is_free(c));
                if cells.filter(is_free).is_some_and(|cells| picker.claim_all_or_none(&cells)) {
                    return;
                }
            }
        }
    }

    /// The combination that gains the most value or, if `must_keep`, possibly the gem to keep.
    pub(super) fn choose_combination(
        &mut self,
        game: &GemTd,
        board: &Board,
        must_keep: bool,
    ) -> Option<Command> {
        let is_careless = self.blunders();
        let value = |tower: &Tower| i128::from(self.value(game, board, tower));
        // Where only one gem stays, the round's others are lost whatever the choice.
        let loss = |tower: &Tower| if must_keep && tower.fresh.get() { 0 } else { value(tower) };
        let gain = |offer: &Offer| {
            value(&offer.result)
                - offer.parts.iter().map(|&part| loss(&board.towers[part])).sum::<i128>()
        };
        let offers = (self.style.combines && !is_careless).then(|| board.offers(game.rules()));
        let offers = offers.into_iter().flatten().map(|offer| (gain(&offer), offer.command()));
        let gems = board.fresh_gems().filter(|_| must_keep && board.player.lumber == 0);
        let keeps = gems.map(|(_, gem)| (value(gem).max(1), Command::Keep(gem.cell)));
        let best = offers.chain(keeps).filter(|&(gain, _)| gain > 0).max_by_key(|&(gain, _)| gain);
        best.map(|(_, command)| command)
    }
}
