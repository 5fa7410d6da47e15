//! What towers do: choose targets, shoot, and use their active abilities.

use gemlock_core::{Frame, Fx, Work};

use super::damage::Hit;
use super::spatial_index::set_bits;
use super::{CommandResult, StepContext, require};
use crate::map::Cell;
use crate::ruleset::{Active, Rules, frames};
use crate::state::{Board, Phase, Projectile};
use crate::stats::{SUBFRAMES, faster};
use crate::{ActiveKind, Gold, Happening, Hex, Priority, Refusal, percent_of, work};

/// A tower keeps at least this share of its attack speed under the Jam hex.
pub(super) const SLOWEST_ATTACK_PERCENT: u32 = 10;

impl Board {
    /// The active ability of `towers[at]`, if nothing but gold stands in the way of using it now.
    pub fn ready_active<'a>(
        &self,
        rules: &'a Rules,
        at: usize,
        now: Frame,
    ) -> Result<&'a Active, Refusal> {
        let active = &self.towers[at].special(rules).ok_or(Refusal::NoActive)?.active;
        require(self.phase() == Phase::Wave, Refusal::NotWavePhase)?;
        require(!self.towers[at].disabled.get(), Refusal::Disabled)?;
        let last = self.turrets[at].activated_at;
        require(last == Frame(0) || now - last >= frames(active.cooldown_s), Refusal::CoolingDown)?;
        Ok(active)
    }
}

impl StepContext<'_, '_> {
    /// Lets each tower attack that is ready and may have a creep in range, oldest first.
    pub(super) fn fire(&mut self) {
        let now = self.now.0.saturating_mul(SUBFRAMES);
        for group in 0..self.cache.alerted.len() {
            let alerted = self.cache.alerted[group];
            self.cache.work += work::LOOK * alerted.count_ones() as usize;
            // Few of them are ready, and a branch on each would be mispredicted.
            let is_ready = |tower: usize| u64::from(self.board.turrets[tower].ready_at <= now);
            let ready = set_bits(alerted, group).fold(0, |all, it| all | is_ready(it) << (it % 64));
            for tower in set_bits(ready, group) {
                if self.attack(tower) {
                    // A tower that attacks without a break carries the leftover fraction of a frame
                    // into its next cooldown.
                    let ready_at = self.board.turrets[tower].ready_at;
                    let from = if now - ready_at < SUBFRAMES { ready_at } else { now };
                    self.board.turrets[tower].ready_at = from.saturating_add(self.cooldown(tower));
                }
            }
        }
    }

    fn cooldown(&self, tower: usize) -> u32 {
        let mut percent = 100_u32.saturating_sub(self.hex(Hex::Jam)).max(SLOWEST_ATTACK_PERCENT);
        if self.board.turrets[tower].is_strained()
            && let Some(strain) = &self.rules.strain
        {
            percent = percent_of(percent, strain.speed_percent.get());
        }
        let activated_at = self.board.turrets[tower].activated_at;
        if activated_at != Frame(0)
            && let Some(special) = self.board.towers[tower].special(self.rules)
            && special.active.kind == ActiveKind::Frenzy
            && self.now - activated_at < frames(special.active.seconds)
        {
            percent = percent_of(percent, 100 + special.active.percent.get());
        }
        faster(self.cache.stats()[tower].cooldown, percent)
    }

    /// Shoots at the best targets in range. Returns whether there were any.
    fn attack(&mut self, tower: usize) -> bool {
        let mut targets = std::mem::take(&mut self.cache.targets);
        let work = self.rank_targets(tower, &mut targets);
        self.cache.work += work;
        targets.iter().for_each(|&key| self.shoot(tower, usize::from(key as u16)));
        let has_attacked = !targets.is_empty();
        self.cache.targets = targets;
        has_attacked
    }

    /// Fills `targets` with the sort keys of the tower's best targets, best first. Returns the work
    /// done.
    fn rank_targets(&self, tower: usize, targets: &mut Vec<u64>) -> Work {
        let stats = &self.cache.stats()[tower];
        let centre = self.board.towers[tower].cell.centre();
        let priority = self.board.turrets[tower].priority.get();
        targets.clear();
        let spatial_index = &self.cache.spatial_index;
        let groups = 0..self.cache.positions.len().div_ceil(64);
        let square = spatial_index.square(centre, stats.range);
        let mut looks = groups.len();
        for index in groups.flat_map(|group| spatial_index.within(square, group)) {
            looks += 1;
            let creep = &self.board.creeps[index];
            let position = self.cache.positions[index];
            if !centre.is_within(stats.range, position) || creep.health == 0 {
                continue;
            }
            let flying = self.rules.creeps[creep.kind].flying;
            if !stats.hits.includes(flying) {
                continue;
            }
            let rank = match priority {
                Priority::First => {
                    let to_exit = self.cache.route(flying).length() - creep.progress;
                    to_exit.to_bits().unsigned_abs().into()
                }
                Priority::Weakest => creep.health.into(),
                Priority::Strongest => (!creep.health).into(),
                Priority::Nearest => (position - centre).length_squared_bits(),
            };
            targets.push(rank << 16 | index as u64);
        }
        let work = work::LOOK * looks + work::RANK * targets.len();
        let wanted = stats.targets as usize;
        if wanted == 1 {
            let best = targets.drain(..).min();
            targets.extend(best);
        } else {
            if targets.len() > wanted {
                targets.select_nth_unstable(wanted - 1);
                targets.truncate(wanted);
            }
            targets.sort_unstable();
        }
        work
    }

    /// Fires one projectile. If the projectile pool is full, the hit lands at once, so none is
    /// lost.
    fn shoot(&mut self, tower: usize, target: usize) {
        let stats = &self.cache.stats()[tower];
        let creep = &self.board.creeps[target];
        let mut flight = 0;
        if stats.projectile_speed > Fx::ZERO {
            let way = self.cache.positions[target] - self.board.towers[tower].cell.centre();
            // This equals the length divided by the speed, and takes the root of a far smaller number.
            let speed = u64::from(stats.projectile_speed.to_bits().unsigned_abs());
            let frames = (way.length_squared_bits() / (speed * speed)).isqrt();
            flight = frames.clamp(1, u16::MAX.into()) as u16;
        }
        let shot = Projectile {
            lands_at: self.now + flight.into(),
            aim: creep.progress,
            flight,
            tower: tower as u16,
            target: creep.id,
            airborne: self.rules.creeps[creep.kind].flying.into(),
            critical: (stats.critical.0 > 0 && self.board.rng.chance(stats.critical.0)).into(),
        };
        if flight == 0 || self.board.projectiles.try_push(shot).is_err() {
            self.land(&shot);
        }
    }

    pub(super) fn land_projectiles(&mut self) {
        let now = self.now;
        for index in 0..self.board.projectiles.len() {
            let shot = self.board.projectiles[index];
            if shot.lands_at <= now {
                self.land(&shot);
            }
        }
        self.board.projectiles.retain(|shot| shot.lands_at > now);
    }

    /// Applies a projectile's hit. Its splash reaches only creeps that are, like its target, on the
    /// ground or in the air.
    fn land(&mut self, shot: &Projectile) {
        let tower = usize::from(shot.tower);
        // Only a corrupt state image can hold a shot from a tower that is not there.
        let Some(stats) = self.cache.stats().get(tower) else { return };
        let percent = if shot.critical.get() { stats.critical.1 } else { 100 };
        let (splash_percent, radius) = stats.splash;
        let target = self.board.creeps.binary_search_by_key(&shot.target, |creep| creep.id).ok();
        if let Some(target) = target {
            self.strike(tower, target, percent, shot.critical.get());
        }
        if splash_percent == 0 {
            return;
        }
        let route = self.cache.route(shot.airborne.get());
        let centre = target.map_or_else(|| route.position(shot.aim), |t| self.cache.positions[t]);
        let square = self.cache.spatial_index.square(centre, radius);
        let mut looks = 0;
        for group in 0..self.cache.positions.len().div_ceil(64) {
            looks += 1;
            for other in self
                .cache
                .spatial_index
                .within(square, group)
                .filter(|&other| Some(other) != target)
            {
                looks += 1;
                if centre.is_within(radius, self.cache.positions[other])
                    && self.rules.creeps[self.board.creeps[other].kind].flying
                        == shot.airborne.get()
                {
                    self.strike(tower, other, percent_of(percent, splash_percent), false);
                }
            }
        }
        self.cache.work += work::LOOK * looks;
    }

    /// Hits a creep for `percent` of a tower's damage, and then applies the tower's effects.
    fn strike(&mut self, tower: usize, creep: usize, percent: u32, critical: bool) {
        self.cache.work += work::STRIKE;
        let stats = &self.cache.stats()[tower];
        let mut damage = percent_of(stats.damage, percent);
        if stats.bonus.1 > 0 && self.matches_bonus(creep, stats.bonus.0) {
            damage = percent_of(damage, stats.bonus.1.saturating_add(100));
        }
        let hit = Hit { damage, damage_type: stats.damage_type, tower: Some(tower), critical };
        self.hit(creep, hit);
        self.apply_effects(creep, tower);
    }

    pub(super) fn activate(&mut self, cell: Cell) -> CommandResult {
        let at = self.board.find_tower(cell)?;
        let active = self.board.ready_active(self.rules, at, self.now)?;
        self.pay(Gold(active.gold.get()))?;
        self.board.turrets[at].activated_at = self.now;
        self.emit(Happening::Activated { at: cell });

        self.cache.refresh(self.game, self.board);
        let stats = self.cache.stats()[at];
        self.strike_area(cell, stats.range, |context, creep| {
            let flying = context.rules.creeps[context.board.creeps[creep].kind].flying;
            match active.kind {
                _ if !stats.hits.includes(flying) => {}
                ActiveKind::Blast => context.strike(at, creep, active.percent.get(), false),
                ActiveKind::Freeze => context.stun(creep, frames(active.seconds)),
                ActiveKind::Frenzy => {}
            }
        });
        Ok(())
    }

    /// Calls `act` for every creep near a cell. Commands run before the fight's rules, so this
    /// refreshes the cache and removes the dead itself.
    pub(super) fn strike_area(
        &mut self,
        cell: Cell,
        radius: Fx,
        mut act: impl FnMut(&mut Self, usize),
    ) {
        self.refresh_cache();
        self.cache.work += work::STRIKE * self.board.creeps.len();
        for creep in 0..self.board.creeps.len() {
            if cell.centre().is_within(radius, self.cache.positions[creep]) {
                act(self, creep);
            }
        }
        self.bury();
    }
}
