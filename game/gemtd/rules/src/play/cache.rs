//! Data derived from a board and kept until the board changes: the routes, each tower's stats, and
//! the cells in its range.

use gemlock_core::{Fx, Vec2, Work};

use super::spatial_index::SpatialIndex;
use crate::map::{Cell, Grid, Layout, PathFinder, Route};
use crate::ruleset::Rules;
use crate::state::{Board, Creep, Hero, Stone, Tower};
use crate::{GemTd, Stats, work};

/// No point of a cell is further than this from its centre: half of √2, rounded up.
const HALF_DIAGONAL: Fx = Fx::from_bits(46_400);

/// Everything derived from a board's towers, stones and hero. The cache compares a copy of those
/// with the board, so it stays correct after any rollback. Views and bots keep caches of their own.
pub struct Cache {
    key: Key,
    finder: PathFinder,
    /// The walls that `ground` leads through.
    walls: Grid,
    scratch_walls: Grid,
    ground: Route,
    air: Route,
    stats: Vec<Stats>,
    /// For each cell, a bit for each tower whose range may include part of it.
    coverage: Vec<u64>,
    /// The number of words in one cell's bit set in `coverage`.
    words: usize,
    /// Each creep's position in this step.
    pub(super) positions: Vec<Vec2>,
    pub(super) spatial_index: SpatialIndex,
    /// The towers that may have a creep in range in this step, a bit each.
    pub(super) alerted: Vec<u64>,
    /// One tower's candidate targets: each is a rank in the high bits and the creep's index in the
    /// low 16.
    pub(super) targets: Vec<u64>,
    /// The work of this step so far, not counting path searches.
    pub(super) work: Work,
}

struct Key {
    towers: Vec<Tower>,
    stones: Vec<Stone>,
    hero: Option<Hero>,
}

impl Cache {
    /// An empty cache, with all the memory that it will need.
    pub fn new(game: &GemTd) -> Self {
        let (terrain, points) = (game.layout().terrain(), game.layout().points());
        let towers = game.rules().max_towers();
        let creeps = game.rules().combat.max_creeps.get() as usize;
        let words = towers.div_ceil(64);
        let mut cache = Self {
            key: Key {
                towers: Vec::with_capacity(towers),
                stones: Vec::with_capacity(towers),
                hero: None,
            },
            finder: PathFinder::new(terrain),
            walls: terrain.clone(),
            scratch_walls: terrain.clone(),
            ground: Route::with_capacity(terrain, points.len()),
            air: Route::with_capacity(terrain, points.len()),
            stats: Vec::with_capacity(towers),
            coverage: vec![0; terrain.width() * terrain.height() * words],
            words,
            positions: Vec::with_capacity(creeps),
            spatial_index: SpatialIndex::new(terrain.width(), terrain.height(), creeps),
            alerted: vec![0; words],
            targets: Vec::with_capacity(creeps),
            work: Work(0),
        };
        cache.ground.walk(&mut cache.finder, terrain, points);
        cache.air.fly(points);
        cache
    }

    /// Brings the cache up to date with a board. It costs one comparison if nothing changed.
    #[inline]
    pub fn refresh(&mut self, game: &GemTd, board: &Board) {
        let Hero { cell, talents, has_favourite, favourite, .. } = board.hero;
        let hero = Some(Hero { cell, talents, has_favourite, favourite, ..Hero::default() });
        if self.key.hero != hero
            || !same_bytes(&self.key.towers, &board.towers)
            || !same_bytes(&self.key.stones, &board.stones)
        {
            self.key.hero = hero;
            board.towers[..].clone_into(&mut self.key.towers);
            board.stones[..].clone_into(&mut self.key.stones);
            self.rebuild(game, board);
        }
    }

    /// The route of creeps that fly, or of those that walk.
    #[inline]
    pub fn route(&self, flying: bool) -> &Route {
        if flying { &self.air } else { &self.ground }
    }

    /// Each tower's stats, auras included.
    #[inline]
    pub fn stats(&self) -> &[Stats] {
        &self.stats
    }

    /// Where a creep is.
    #[inline]
    pub fn position(&self, rules: &Rules, creep: &Creep) -> Vec2 {
        self.route(rules.creeps[creep.kind].flying).position(creep.progress)
    }

    /// A board's walls as they are now, and a path finder for them, without finding any route.
    pub(crate) fn current_walls(
        &mut self,
        layout: &Layout,
        board: &Board,
    ) -> (&mut PathFinder, &Grid) {
        board.write_walls(layout, &mut self.scratch_walls);
        self.work += work::LOOK * (self.walls.width() * self.walls.height());
        (&mut self.finder, &self.scratch_walls)
    }

    /// The work that has been counted since the last call.
    #[inline]
    pub(super) fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.work) + work::SEARCH * self.finder.take_searched_cells()
    }

    /// Recomputes `positions`, `spatial_index` and `alerted`.
    pub(super) fn locate(&mut self, rules: &Rules, creeps: &[Creep]) {
        self.work += work::MOVE * creeps.len();
        self.positions.clear();
        self.alerted.fill(0);
        for creep in creeps {
            let position = self.position(rules, creep);
            self.positions.push(position);
            let covering = &self.coverage[self.coverage_start(Cell::holding(position))..];
            self.alerted.iter_mut().zip(covering).for_each(|(all, more)| *all |= more);
        }
        self.spatial_index.rebuild(&self.positions);
    }

    fn rebuild(&mut self, game: &GemTd, board: &Board) {
        board.write_walls(game.layout(), &mut self.scratch_walls);
        if self.walls != self.scratch_walls {
            self.walls.copy_from(&self.scratch_walls);
            self.ground.walk(&mut self.finder, &self.walls, game.layout().points());
        }
        Stats::of_all(game.rules(), &board.towers, &board.hero, &mut self.stats);
        self.coverage.fill(0);
        let mut covered_cells = self.coverage.len();
        for (index, tower) in board.towers.iter().enumerate() {
            if !tower.disabled.get() {
                covered_cells +=
                    self.cover(index, tower.cell, self.stats[index].range + HALF_DIAGONAL);
            }
        }
        self.work += work::cache_rebuild(board.towers.len(), covered_cells);
    }

    /// Sets the tower's bit in `coverage` for each cell within `radius`. Returns the number of
    /// cells.
    fn cover(&mut self, tower: usize, centre: Cell, radius: Fx) -> usize {
        let (x, y) = (i32::from(centre.x), i32::from(centre.y));
        let (right, bottom) = (self.walls.width() as i32 - 1, self.walls.height() as i32 - 1);
        let radius_squared = (radius * radius).floor();
        let rows = radius_squared.isqrt();
        let mut cells = 0;
        for row in (y - rows).max(0)..=(y + rows).min(bottom) {
            let columns = (radius_squared - (row - y).pow(2)).isqrt();
            let [first, last] = [(x - columns).max(0), (x + columns).min(right)]
                .map(|column| self.coverage_start(Cell::new(column as u8, row as u8)) + tower / 64);
            let words = self.coverage[first..=last].iter_mut().step_by(self.words);
            cells += words.len();
            words.for_each(|word| *word |= 1 << (tower % 64));
        }
        cells
    }

    #[inline]
    fn coverage_start(&self, cell: Cell) -> usize {
        (usize::from(cell.y) * self.walls.width() + usize::from(cell.x)) * self.words
    }
}

#[inline]
fn same_bytes<T: bytemuck::Pod>(a: &[T], b: &[T]) -> bool {
    bytemuck::cast_slice::<T, u8>(a) == bytemuck::cast_slice::<T, u8>(b)
}
