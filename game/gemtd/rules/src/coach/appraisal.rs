//! Estimates what towers would do against the creeps that leaked, to choose which plans get a trial.

use gemlock_core::{Fx, Work};

use super::trial::Trial;
use crate::map::{Cell, Grid, PathFinder, Route};
use crate::outlook::Column;
use crate::state::{Board, Tower};
use crate::{Cache, GemTd, Stats, work};

/// The fixed part of the work of valuing one tower.
const VALUE_WORK: Work = Work(400);

/// Values towers on the board of one trial.
pub(super) struct Appraiser<'a> {
    pub(super) game: &'a GemTd,
    board: &'a Board,
    cache: &'a Cache,
    /// The rocks, towers and stones.
    pub(super) walls: Grid,
    finder: PathFinder,
    /// The creeps on the ground and in the air, each with its share of the leaked health in percent.
    columns: [Option<(Column<'a>, u64)>; 2],
    strain_threshold: Option<u64>,
    pub(super) work: Work,
}

impl<'a> Appraiser<'a> {
    pub(super) fn new(game: &'a GemTd, trial: &'a Trial, cache: &'a mut Cache) -> Self {
        let board = &trial.ready;
        cache.refresh(game, board);
        let mut walls = game.layout().terrain().clone();
        board.write_walls(game.layout(), &mut walls);
        let (_, all) = trial.leaked.severity();
        let column = |flying: bool| {
            let column = Column::of(game, board.player.round, board.versus.incoming, flying)?;
            let share = trial.leaked.health[usize::from(flying)].saturating_mul(100) / all.max(1);
            (share > 0).then_some((column, share))
        };
        let (finder, work) = (PathFinder::new(&walls), work::cache_rebuild(board.towers.len()));
        let strain_threshold = game.strain_threshold(board.player.round, board.versus.incoming);
        let columns = [false, true].map(column);
        Self { game, board, cache, walls, finder, columns, strain_threshold, work }
    }

    /// Whether any creep on the ground has leaked.
    pub(super) fn has_ground_leaks(&self) -> bool {
        self.columns[0].is_some()
    }

    /// What a tower would deal on its cell, with the resonance there. It has the auras of the tower
    /// that stands on that cell, if one does.
    pub(super) fn value(&mut self, tower: &Tower) -> u64 {
        let (rules, board) = (self.game.rules(), self.board);
        let auras = board.tower_at(tower.cell).map(|index| self.cache.stats()[index].auras);
        let stats = Stats::of(rules, tower, &board.hero)
            .resonating(tower.resonance_percent(rules, &board.towers))
            .under(auras.unwrap_or_default());
        self.work += work::LOOK * board.towers.len();
        let cache = self.cache;
        self.dealt(tower, &stats, cache.route(false))
    }

    /// A board's towers with their values, best first.
    pub(super) fn ranked(&mut self, board: &Board) -> Vec<(u64, Tower)> {
        let mut towers: Vec<_> = board.towers.iter().map(|it| (self.value(it), *it)).collect();
        towers.sort_by_key(|&(value, _)| std::cmp::Reverse(value));
        towers
    }

    /// The cells that ground creeps cross, once for each crossing.
    pub(super) fn path(&self) -> Vec<Cell> {
        let route = self.cache.route(false);
        let at = |step| Cell::holding(route.position(Fx::from_int(step)));
        let mut cells: Vec<_> = (0..=route.length().floor()).map(at).collect();
        cells.dedup();
        cells
    }

    /// Whether a gem could stand on a cell, unless it blocks the route.
    pub(super) fn is_free(&self, cell: Cell) -> bool {
        self.walls.is_free(cell) && !self.game.layout().points().contains(&cell)
    }

    /// What all towers would deal with a wall added on `closed` and one gone from `opened`. `None` if
    /// that blocks the route.
    pub(super) fn value_of_maze(
        &mut self,
        closed: Option<Cell>,
        opened: Option<Cell>,
    ) -> Option<u64> {
        let (layout, mut walls) = (self.game.layout(), self.walls.clone());
        if let Some(cell) = opened {
            walls.set_blocked(cell, false);
        }
        if let Some(cell) = closed {
            layout.check_site(&mut self.finder, &walls, cell).ok()?;
            walls.set_blocked(cell, true);
        }
        let mut route = Route::flight(layout.points());
        route.walk(&mut self.finder, &walls, layout.points());
        let (board, cache) = (self.board, self.cache);
        let towers = board.towers.iter().zip(cache.stats());
        Some(towers.map(|(it, stats)| self.dealt(it, stats, &route)).fold(0, u64::saturating_add))
    }

    /// All the work that it has done.
    pub(super) fn finish(mut self) -> Work {
        self.work + work::SEARCH * self.finder.take_searched_cells()
    }

    fn dealt(&mut self, tower: &Tower, stats: &Stats, ground: &Route) -> u64 {
        let mut dealt = 0_u64;
        for (flying, route) in [(false, ground), (true, self.cache.route(true))] {
            if let Some((column, share)) = &self.columns[usize::from(flying)]
                && stats.hits.includes(flying)
            {
                let damage = column.damage_by(self.game.rules(), tower, stats, route);
                let strain = self.game.rules().strain.as_ref().zip(self.strain_threshold);
                let damage =
                    strain.map_or(damage, |(strain, threshold)| strain.limit(damage, threshold));
                dealt = dealt.saturating_add(damage.saturating_mul(*share));
                self.work += VALUE_WORK + work::LOOK * (2 * route.segments());
            }
        }
        dealt
    }
}
