//! A bot's estimate of a tower's value: its damage per second, times how long creeps are in range.

use gemlock_core::Fx;

use crate::map::{Cell, Grid, Route};
use crate::stats::SUBFRAMES;
use crate::{Cache, Hits, Prey, Stats, TICK_RATE};

/// The range by which an empty cell is judged, before its gem is known.
const USUAL_RANGE: Fx = Fx::from_int(5);

/// How much of each route crosses each cell.
pub(super) struct Traffic {
    width: usize,
    height: usize,
    air_weight: u32,
    /// Prefix sums of route crossings along each row: one table for the ground, and one for the
    /// air.
    running_sums: [Vec<u32>; 2],
}

impl Traffic {
    pub(super) fn new(grid: &Grid, air_weight: u32) -> Self {
        let (width, height) = (grid.width(), grid.height());
        Self {
            width,
            height,
            air_weight,
            running_sums: [(); 2].map(|()| vec![0; (width + 1) * height]),
        }
    }

    /// Recounts the crossings of a board's routes. `future`, the ground route through the planned
    /// maze, gets half of the ground's weight if it is given.
    pub(super) fn count(&mut self, cache: &Cache, future: Option<&Route>) {
        let (ground, air) = (cache.route(false), cache.route(true));
        let routes = [[ground, future.unwrap_or(ground)], [air, air]];
        for (sums, routes) in self.running_sums.iter_mut().zip(routes) {
            sums.fill(0);
            for route in routes {
                for step in 0..=route.length().floor() {
                    let cell = Cell::holding(route.position(Fx::from_int(step)));
                    sums[usize::from(cell.y) * (self.width + 1) + usize::from(cell.x) + 1] += 1;
                }
            }
            for row in sums.chunks_mut(self.width + 1) {
                (1..row.len()).for_each(|column| row[column] += row[column - 1]);
            }
        }
    }

    /// Whether ground creeps walk on or beside the cell, so that a wall there could move them.
    pub(super) fn is_near_path(&self, cell: Cell) -> bool {
        self.crossings_within(cell, Fx::ONE, false) > 0
    }

    /// How good a cell is for a gem that is not yet known.
    pub(super) fn site_value(&self, cell: Cell) -> u32 {
        self.crossings_within(cell, USUAL_RANGE, false)
            + self.air_weight * self.crossings_within(cell, USUAL_RANGE, true)
    }

    /// What a tower with these stats is worth on a cell.
    pub(super) fn tower_value(&self, cell: Cell, stats: &Stats) -> u64 {
        let exposure = |flying| match stats.hits {
            Hits::Ground | Hits::Air if !stats.hits.includes(flying) => 0,
            _ => u64::from(self.crossings_within(cell, stats.range, flying)),
        };
        let (against, bonus) = (stats.bonus.0, u64::from(stats.bonus.1));
        let (ground, air) = match against {
            Prey::Air => (100, 100 + bonus),
            Prey::Boss | Prey::Armoured | Prey::Slowed => (100 + bonus / 3, 100 + bonus / 3),
        };
        let exposure = exposure(false) * ground + u64::from(self.air_weight) * exposure(true) * air;
        effective_dps(stats).saturating_mul(exposure) / 100
    }

    /// The number of route crossings within `range` of `cell`.
    fn crossings_within(&self, cell: Cell, range: Fx, flying: bool) -> u32 {
        let x = usize::from(cell.x);
        let y = usize::from(cell.y);
        let squared = (range * range).floor() as usize;
        let rows = y.saturating_sub(squared.isqrt())..self.height.min(y + squared.isqrt() + 1);
        let in_row = |row: usize| {
            let sums = &self.running_sums[usize::from(flying)][row * (self.width + 1)..];
            let reach = (squared - row.abs_diff(y).pow(2)).isqrt();
            sums[self.width.min(x + reach + 1)] - sums[x.saturating_sub(reach)]
        };
        rows.map(in_row).sum()
    }
}

/// Damage per second, with each effect converted to an equivalent share of damage.
pub(super) fn effective_dps(stats: &Stats) -> u64 {
    let wide = u64::from;
    let lasting =
        |effect: crate::Lasting| wide(effect.strength) * wide(effect.frames) / wide(TICK_RATE);
    let hit = wide(stats.damage) + lasting(stats.poison) * 2 / 3;
    let critical = 100 + wide(stats.critical.0) * wide(stats.critical.1.saturating_sub(100)) / 100;
    let in_range = wide(stats.targets).min(1 + stats.range.floor() as u64 * 2 / 3);
    let splashed = wide(stats.splash.0) * stats.splash.1.floor() as u64;
    let area = 30 + 70 * in_range + splashed;
    let control =
        lasting(stats.slow) + 3 * lasting(stats.armour_break) / 2 + 2 * lasting(stats.stun);
    let aura = wide(stats.aura.1) * stats.aura.2.floor() as u64;
    let support = 100 + control.min(120) + aura + wide(stats.bounty_percent) / 4;
    let per_attack =
        [critical, area, support].into_iter().fold(hit, |v, p| v.saturating_mul(p) / 100);
    per_attack.saturating_mul(wide(TICK_RATE * SUBFRAMES)) / wide(stats.cooldown)
}
