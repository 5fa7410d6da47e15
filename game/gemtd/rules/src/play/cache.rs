//! Data derived from a board and kept until the board changes: the routes, each tower's stats, and
//! the cells in its range.

use gemlock_core::{Vec2, Work};

use super::coverage::Coverage;
use super::spatial_index::SpatialIndex;
use crate::map::{Grid, Layout, Legs, PathFinder, Route};
use crate::ruleset::Rules;
use crate::state::{Board, Creep, Hero, Stone, Tower};
use crate::{GemTd, Stats, work};

/// Everything derived from a board's towers, stones and hero. The cache compares a copy of those
/// with the board, so it stays correct after any rollback. Views and bots keep caches of their own.
pub struct Cache {
    key: Key,
    finder: PathFinder,
    /// What `ground` follows.
    legs: Legs,
    scratch_walls: Grid,
    ground: Route,
    air: Route,
    /// Each tower's stats outside any aura.
    own_stats: Vec<Stats>,
    stats: Vec<Stats>,
    coverage: Coverage,
    /// Each creep's position in this step.
    pub(super) positions: Vec<Vec2>,
    /// Whether any of them walks, and whether any flies.
    layers: [bool; 2],
    pub(super) spatial_index: SpatialIndex,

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
        let mut finder = PathFinder::new(terrain);
        let mut cache = Self {
            key: Key {
                towers: Vec::with_capacity(towers),
                stones: Vec::with_capacity(towers),
                hero: None,
            },
            legs: Legs::new(&mut finder, terrain, points),
            finder,
            scratch_walls: terrain.clone(),
            ground: Route::with_capacity(terrain, points.len()),
            air: Route::with_capacity(terrain, points.len()),
            stats: Vec::with_capacity(towers),
            own_stats: Vec::with_capacity(towers),
            coverage: Coverage::new(terrain, towers),
            positions: Vec::with_capacity(creeps),
            layers: [false; 2],
            spatial_index: SpatialIndex::new(terrain.width(), terrain.height(), creeps),

            targets: Vec::with_capacity(creeps),
            work: Work(0),
        };
        cache.ground.follow(&cache.legs, points);
        cache.air.fly(points);
        cache
    }

    /// Brings the cache up to date with a board. It costs one comparison if nothing changed.
    #[inline]
    pub fn refresh(&mut self, game: &GemTd, board: &Board) {
        let Hero { cell, talents, has_favourite, favourite, .. } = board.hero;
        let hero = Hero { cell, talents, has_favourite, favourite, ..Hero::default() };
        if self.key.hero != Some(hero)
            || !same_bytes(&self.key.towers, &board.towers)
            || !same_bytes(&self.key.stones, &board.stones)
        {
            self.rebuild(game, board, hero);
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
        self.work += work::LOOK * (self.scratch_walls.width() * self.scratch_walls.height());
        (&mut self.finder, &self.scratch_walls)
    }

    /// The work that has been counted since the last call.
    #[inline]
    pub(super) fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.work) + work::SEARCH * self.finder.take_searched_cells()
    }

    /// Recomputes `positions` and `spatial_index`.
    pub(super) fn locate(&mut self, rules: &Rules, creeps: &[Creep]) {
        self.work += work::MOVE * creeps.len();
        let (routes, mut layers) = ([&self.ground, &self.air], [false; 2]);
        let position = |creep: &Creep| {
            let layer = usize::from(rules.creeps[creep.kind].flying);
            layers[layer] = true;
            routes[layer].position(creep.progress)
        };
        self.positions.clear();
        self.positions.extend(creeps.iter().map(position));
        self.layers = layers;
        self.spatial_index.rebuild(&self.positions);
    }

    /// The towers among the `group`th 64 that may have a target in this step, a bit each.
    #[inline]
    pub(super) fn alerted(&self, group: usize) -> u64 {
        self.coverage.reaching(group, &self.positions, self.layers)
    }

    /// Computes again only what the changes bear on. `hero` is the board's, as the key has it.
    fn rebuild(&mut self, game: &GemTd, board: &Board, hero: Hero) {
        let (rules, points) = (game.rules(), game.layout().points());
        board.write_walls(game.layout(), &mut self.scratch_walls);
        if self.legs.update(&mut self.finder, &self.scratch_walls, points) {
            self.ground.follow(&self.legs, points);
        }

        let is_same_hero = self.key.hero.replace(hero) == Some(hero);
        self.own_stats.truncate(if is_same_hero { board.towers.len() } else { 0 });
        for (index, tower) in board.towers.iter().enumerate() {
            match self.own_stats.get_mut(index) {
                Some(_) if self.key.towers[index] == *tower => {}
                Some(stats) => *stats = Stats::of(rules, tower, &hero),
                None => self.own_stats.push(Stats::of(rules, tower, &hero)),
            }
        }
        self.stats.clone_from(&self.own_stats);
        Stats::add_auras(rules, &board.towers, &hero, &mut self.stats);

        let ranges = board.towers.iter().zip(&self.stats);
        let ranges = ranges
            .map(|(it, stats)| (!it.disabled.get()).then_some((it.cell, stats.range, stats.hits)));
        self.work += work::cache_rebuild(board.towers.len(), self.coverage.update(ranges));
        board.towers[..].clone_into(&mut self.key.towers);
        board.stones[..].clone_into(&mut self.key.stones);
    }
}

#[inline]
fn same_bytes<T: bytemuck::Pod>(a: &[T], b: &[T]) -> bool {
    bytemuck::cast_slice::<T, u8>(a) == bytemuck::cast_slice::<T, u8>(b)
}
