//! Data derived from a board and kept until the board changes: the routes, each tower's stats, and
//! the stretches of the routes in its range.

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
    /// Only a fight needs it, so it is brought up to date there.
    coverage: Coverage,
    is_coverage_stale: bool,
    /// Each creep's position in this step.
    pub(super) positions: Vec<Vec2>,

    pub(super) spatial_index: SpatialIndex,
    /// The towers that may have a target in this step, a bit each.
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
        let mut finder = PathFinder::new(terrain);
        let mut cache = Self {
            key: Key {
                towers: Vec::with_capacity(towers),
                stones: Vec::with_capacity(game.rules().max_stones()),
                hero: None,
            },
            legs: Legs::new(&mut finder, terrain, points),
            finder,
            scratch_walls: terrain.clone(),
            ground: Route::with_capacity(terrain, points.len()),
            air: Route::flight(points),
            stats: Vec::with_capacity(towers),
            own_stats: Vec::with_capacity(towers),
            coverage: Coverage::new(terrain.width() * terrain.height(), towers),
            is_coverage_stale: false,
            positions: Vec::with_capacity(creeps),
            alerted: Vec::with_capacity(towers.div_ceil(64)),
            spatial_index: SpatialIndex::new(terrain.width(), terrain.height(), creeps),

            targets: Vec::with_capacity(creeps),
            work: Work(0),
        };
        cache.ground.follow(&cache.legs, points);

        cache
    }

    /// Brings the cache up to date with a board. It costs one comparison if nothing changed.
    #[inline]
    pub fn refresh(&mut self, game: &GemTd, board: &Board) {
        let Hero { cell, talents, has_favourite, favourite, has_class, class, .. } = board.hero;
        let hero =
            Hero { cell, talents, has_favourite, favourite, has_class, class, ..Hero::default() };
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

    /// Each tower's stats, auras and resonance included.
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

    /// Recomputes `positions`, `spatial_index` and `alerted`.
    pub(super) fn locate(&mut self, rules: &Rules, creeps: &[Creep]) {
        if self.is_coverage_stale {
            self.update_coverage();
        }
        self.work += work::MOVE * creeps.len();
        self.positions.clear();
        self.alerted.fill(0);
        for creep in creeps {
            let flying = rules.creeps[creep.kind].flying;
            self.positions.push(self.route(flying).position(creep.progress));
            let near = self.coverage.towers_near(flying, creep.progress);
            self.alerted.iter_mut().zip(near).for_each(|(all, more)| *all |= more);
        }
        self.spatial_index.rebuild(&self.positions);
    }

    fn update_coverage(&mut self) {
        let reach = |(tower, stats): (&Tower, &Stats)| {
            (!tower.disabled.get()).then_some((tower.cell, stats.range, stats.hits))
        };
        let reaches = self.key.towers.iter().zip(&self.stats).map(reach);
        self.work += work::LOOK * self.coverage.update([&self.ground, &self.air], reaches);
        self.alerted.resize(self.stats.len().div_ceil(64), 0);
        self.is_coverage_stale = false;
    }

    /// Computes again only what the changes bear on. `hero` is the board's, as the key has it.
    fn rebuild(&mut self, game: &GemTd, board: &Board, hero: Hero) {
        let (rules, points) = (game.rules(), game.layout().points());
        board.write_walls(game.layout(), &mut self.scratch_walls);
        if self.legs.update(&mut self.finder, &self.scratch_walls, points) {
            self.ground.follow(&self.legs, points);
            self.coverage.clear();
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
        if rules.resonance.is_some() {
            for (stats, tower) in self.stats.iter_mut().zip(board.towers.iter()) {
                *stats = stats.resonating(tower.resonance_percent(rules, &board.towers));
            }
        }
        Stats::add_auras(rules, &board.towers, &hero, &mut self.stats);

        self.is_coverage_stale = true;
        self.work += work::cache_rebuild(board.towers.len());
        board.towers[..].clone_into(&mut self.key.towers);
        board.stones[..].clone_into(&mut self.key.stones);
    }
}

#[inline]
fn same_bytes<T: bytemuck::Pod>(a: &[T], b: &[T]) -> bool {
    bytemuck::cast_slice::<T, u8>(a) == bytemuck::cast_slice::<T, u8>(b)
}
