//! A rough comparison of a board's towers with the creeps that are coming.

use gemlock_core::Fx;

use crate::map::Route;
use crate::ruleset::{CreepKind, Rules, Wave, frames};
use crate::state::{Board, Tower};
use crate::stats::SUBFRAMES;
use crate::{ArmourType, Cache, DamageType, GemTd, Prey, SendKind, Stats, TICK_RATE};

/// The share of the towers' nominal damage that counts. The rest is lost to overkill, and to creeps
/// that die before they reach a tower. It is set so that bots begin to leak below 100%.
const EFFICIENCY_PERCENT: u64 = 80;

/// How a board stands against the next creeps on the ground and in the air.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outlook {
    /// Against those that walk; `None` if no more will come.
    pub ground: Option<Gauge>,
    /// Against those that fly; `None` if no more are known to come.
    pub air: Option<Gauge>,
}

/// The damage that a board's towers can deal to some creeps on their way, beside those creeps' health.
/// It leaves out hexes, active abilities, the meteor and siege.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gauge {
    /// The wave that brings the creeps: this round's, or else the next that has any of their kind.
    pub wave: u8,
    /// The damage that gets through their armour.
    pub damage: u64,
    /// Their health, with that of their minions.
    pub health: u64,
    /// The lives that they would take if all got through.
    pub lives: u32,
}

impl Outlook {
    /// The outlook of a board before its wave. `cache` must be up to date with the board.
    pub fn of(game: &GemTd, board: &Board, cache: &Cache) -> Self {
        let next = |flying| {
            (board.player.round..=game.rules().last_wave()).find_map(|wave| {
                let is_now = wave == board.player.round;
                let sends = if is_now { board.versus.incoming } else { Default::default() };
                Gauge::of(game, board, cache, wave, sends, flying)
            })
        };
        Self { ground: next(false), air: next(true) }
    }
}

impl Gauge {
    /// A board against the flyers or the walkers of a wave with these sends; `None` if it has none.
    pub fn of(
        game: &GemTd,
        board: &Board,
        cache: &Cache,
        wave: u8,
        sends: [u8; SendKind::COUNT],
        flying: bool,
    ) -> Option<Self> {
        let column = Column::of(game, wave, sends, flying)?;
        let route = cache.route(flying);
        let towers = board.towers.iter().zip(cache.stats());
        let towers = towers.filter(|(_, stats)| stats.hits.includes(flying));
        let slows = towers.clone().map(|(tower, stats)| column.slow_percent(stats, route, tower));
        let percent = (100 + slows.max().unwrap_or(0)) * EFFICIENCY_PERCENT / 100;
        let strain = game.rules().strain.as_ref().zip(game.strain_threshold(wave, sends));
        let dealt = |(tower, stats)| {
            let dealt =
                column.damage_by(game.rules(), tower, stats, route).saturating_mul(percent) / 100;
            strain.map_or(dealt, |(strain, threshold)| strain.limit(dealt, threshold))
        };
        let damage = towers.map(dealt).fold(0, u64::saturating_add);
        Some(Self { wave, damage, health: column.health, lives: column.lives })
    }

    /// The damage in percent of the health. Below 100, expect leaks.
    pub fn percent(&self) -> u32 {
        (self.damage.saturating_mul(100) / self.health.max(1)).try_into().unwrap_or(u32::MAX)
    }
}

/// The creeps of a wave that share a route, taken as one column.
pub(crate) struct Column<'a> {
    wave: &'a Wave,
    /// Each kind with its summed health.
    kinds: Vec<(&'a CreepKind, u64)>,
    creeps: u64,
    health: u64,
    lives: u32,
    /// The frames from the first creep to the last.
    spawn_frames: u32,
}

impl<'a> Column<'a> {
    pub(crate) fn of(
        game: &'a GemTd,
        wave: u8,
        sends: [u8; SendKind::COUNT],
        flying: bool,
    ) -> Option<Self> {
        let mut column = Self {
            wave: game.rules().wave(wave),
            kinds: Vec::new(),
            creeps: 0,
            health: 0,
            lives: 0,
            spawn_frames: 0,
        };
        for (kind, count) in game.creeps_of(wave, sends).filter(|(kind, _)| kind.flying == flying) {
            let health = u64::from(game.creep_health(kind, wave)) * u64::from(count);
            let lives = kind.leak_damage.get().saturating_mul(count);
            column.kinds.push((kind, health));
            column.creeps += u64::from(count);
            column.health += health;
            column.lives = column.lives.saturating_add(lives);
            column.spawn_frames =
                column.spawn_frames.max((count - 1).saturating_mul(frames(kind.gap_s)));
        }
        (column.creeps > 0).then_some(column)
    }

    /// The mean of a figure over the kinds, weighted by their health.
    fn mean(&self, figure: impl Fn(&CreepKind) -> u32) -> u64 {
        let weighted = |&(kind, health): &(_, u64)| u128::from(health) * u128::from(figure(kind));
        (self.kinds.iter().map(weighted).sum::<u128>() / u128::from(self.health)) as u64
    }

    /// The frames for which one creep is in a tower's range, and those for which any is.
    fn frames_in_range(&self, tower: &Tower, stats: &Stats, route: &Route) -> (u64, u64) {
        let pace = self.mean(|kind| kind.pace(self.wave).to_bits().unsigned_abs()).max(1);
        let frame_at = |progress: Fx| u64::from(progress.to_bits().unsigned_abs()) / pace;
        let (mut one, mut any, mut busy_until) = (0, 0, 0);
        for [from, to] in route.passes(tower.cell.centre(), stats.range).map(|it| it.map(frame_at))
        {
            let last_leaves = to + u64::from(self.spawn_frames);
            one += to - from;
            any += last_leaves.saturating_sub(from.max(busy_until));
            busy_until = last_leaves;
        }
        (one, any)
    }

    pub(crate) fn damage_by(
        &self,
        rules: &Rules,
        tower: &Tower,
        stats: &Stats,
        route: &Route,
    ) -> u64 {
        let (one, any) = self.frames_in_range(tower, stats, route);
        let target_frames = (one * self.creeps).min(any * u64::from(stats.targets));
        let attacks_x100 = 100 * target_frames * u64::from(SUBFRAMES) / u64::from(stats.cooldown);

        let critical = 100 + stats.critical.0 * stats.critical.1.saturating_sub(100) / 100;
        // Creeps walk about three cells apart.
        let neighbours_x100 = (stats.splash.1.floor() as u64 * 60).min(100 * (self.creeps - 1));
        let splash = 100 + u64::from(stats.splash.0) * neighbours_x100 / 100;
        let through = self.mean(|kind| {
            let bonus = match stats.bonus.0 {
                Prey::Air if kind.flying => stats.bonus.1,
                Prey::Boss if kind.boss => stats.bonus.1,
                Prey::Armoured if kind.armour_type != ArmourType::Light => stats.bonus.1,
                _ => 0,
            };
            let armour = kind.armour(self.wave).saturating_sub(stats.armour_break.strength);
            let weight = 100 + armour * rules.combat.armour_point_percent.get();
            let share = rules.armour[kind.armour_type].percent_through(stats.damage_type);
            share.saturating_mul(bonus.saturating_add(100)) / weight
        });
        let poison_through = self.mean(|kind| {
            let share = rules.armour[kind.armour_type].percent_through(DamageType::Magical);
            share * (100 - kind.resists.poison.get()) / 100
        });
        let dose = u64::from(stats.poison.strength) * u64::from(stats.poison.frames / TICK_RATE);
        let hit = u64::from(stats.damage) * u64::from(critical) / 100;
        let per_attack = hit.saturating_mul(through).saturating_add(dose * poison_through) / 100;
        (per_attack.saturating_mul(splash) / 100).saturating_mul(attacks_x100) / 100
    }

    /// The percent more time that a tower's slow gives all towers, if it can reach the route. Only
    /// some of the creeps are slowed at any time.
    fn slow_percent(&self, stats: &Stats, route: &Route, tower: &Tower) -> u64 {
        if stats.slow.strength == 0 || route.passes(tower.cell.centre(), stats.range).count() == 0 {
            return 0;
        }
        let felt_percent = self.mean(|kind| 100 - kind.resists.slow.get());
        u64::from(stats.slow.strength.min(100)) * felt_percent / 100 / 2
    }
}
