//! Where a bot puts its gems and stones.

use std::cmp::Reverse;

use super::site_picker::SitePicker;
use super::{Mazing, Player};
use crate::map::Cell;
use crate::state::Board;
use crate::{Command, GemTd, Gold, Outlook};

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

/// After this round a bot keeps to its maze, however weak its towers are.
const OPENING_ROUNDS: u8 = 5;

/// A board is exposed if its gauge shows less than this before the round's gems are placed.
const EXPOSED_PERCENT: u32 = 70;

impl Player {
    /// Queues the builds of this round's gems, and the hero's stones. They go on the blueprint while it
    /// lasts, and then where most creeps pass.
    pub(super) fn choose_sites(&mut self, game: &GemTd, board: &Board) {
        let gems = usize::from(board.player.lumber);
        if gems == 0 {
            return;
        }
        let walls = self.cache.current_walls(game.layout(), board).1.clone();
        let mut picker = SitePicker::new(game, walls, gems);
        let is_exposed = self.is_exposed(game, board);
        let looks_ahead = self.style.plans_ahead || game.has_open_draft();
        self.update_traffic(game, board, looks_ahead && !is_exposed);
        let mut sites = vec![None; gems];
        self.place_prizes(game, board, &mut picker, &mut sites);

        let prizes = picker.sites.len();
        picker.wanted += if self.style.uses_abilities { board.hero.stones.into() } else { 0 };
        let value = |cell: Cell| self.traffic.site_value(cell);
        let best = is_exposed.then(|| picker.walls.cells().map(value).max()).flatten();
        let is_near_route = |&cell: &Cell| value(cell) >= best.unwrap_or(0) / 2;
        picker.claim_first_of(self.blueprint.iter().copied().filter(is_near_route));
        picker.sites[prizes..].sort_by_key(|&cell| Reverse(self.traffic.site_value(cell)));
        let stones = picker.sites.split_off(gems.min(picker.sites.len()));
        picker.wanted = gems;
        if !picker.is_done() {
            self.fill_in(board, &mut picker);
        }
        for (gem, &cell) in self.best_gems_first(game, board, &sites).zip(&picker.sites[prizes..]) {
            sites[gem] = Some(cell);
        }
        for cell in sites.into_iter().flatten() {
            if board.stones.iter().any(|stone| stone.cell == cell) {
                self.queue.push_back(Command::RemoveStone(cell));
            }
            self.queue.push_back(Command::Build(cell));
        }
        self.queue.extend(stones.into_iter().map(Command::LayStone));
    }

    /// Whether its first towers are too few or too far from the route to hold this round's wave. It
    /// then builds only those walls of its maze that creeps already pass.
    fn is_exposed(&mut self, game: &GemTd, board: &Board) -> bool {
        if board.player.round > OPENING_ROUNDS {
            return false;
        }
        self.cache.refresh(game, board);
        Outlook::of(game, board, &self.cache)
            .ground
            .is_some_and(|gauge| gauge.percent() < EXPOSED_PERCENT)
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
        if self.style.lays_shapes && picker.sites.is_empty() && !picker.game.has_open_draft() {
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
        let is_rebuilt = |cell: &Cell| picker.sites.contains(cell);
        let paid = board.stones.iter().filter(|stone| is_rebuilt(&stone.cell)).count();
        let affordable = gold.checked_div(price).map_or(usize::MAX, |stones| stones as usize);
        let affordable = affordable.saturating_sub(paid);
        let old = board.stones.iter().filter(|stone| stone.round < board.player.round);
        let mut stones: Vec<_> = old.map(|s| (s.cell, self.traffic.site_value(s.cell))).collect();
        stones.retain(|(cell, value)| *value > usual * 5 / 4 && !is_rebuilt(cell));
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
}
