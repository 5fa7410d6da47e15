//! What a hit does: armour, the stacking of effects, and the rewards of a kill.

use gemlock_core::Frame;

use super::StepContext;
use crate::ruleset::{CreepKind, Share, frames};
use crate::state::{Board, Creep};
use crate::{
    ArmourType, DamageType, Gold, Happening, Hex, Prey, Stats, TICK_RATE, Talent, percent_of,
};

/// How often poison and the Mend hex take effect.
const TICKS_PER_SECOND: u32 = 2;

/// The most `Hit` events that a board emits in one step. They serve only effects and sounds, and a
/// heavy ruleset can land millions of hits.
const MAX_REPORTED_HITS: u32 = 1024;

/// One hit's damage, before the creep's armour reduces it.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) damage: u32,
    pub(super) damage_type: DamageType,
    /// The tower that gets the credit; none for the hero.
    pub(super) tower: Option<usize>,
    pub(super) critical: bool,
}

impl<'a> StepContext<'a, '_> {
    pub(super) fn hit(&mut self, creep: usize, hit: Hit) {
        let (target, kind) = (&self.board.creeps[creep], self.kind_of(creep));
        if target.health == 0 {
            return;
        }
        let armour = kind.armour(self.wave()) + self.hex(Hex::Harden);
        let broken = target.armour_break(self.now);
        let weight = 100 + armour.abs_diff(broken) * self.rules.combat.armour_point_percent.get();
        let through = self.absorb(kind, hit.damage, hit.damage_type);
        let damage = if armour >= broken {
            ((u64::from(through) * 100 / u64::from(weight)) as u32).max(through.min(1))
        } else {
            percent_of(through, weight)
        };
        if self.reported_hits < MAX_REPORTED_HITS {
            self.reported_hits += 1;
            let at = self.cache.positions[creep];
            let tower = hit.tower.map(|tower| tower as u16);
            self.emit(Happening::Hit { at, damage, critical: hit.critical, tower });
        }
        self.deal_damage(creep, damage, hit.tower);
    }

    /// The damage left after the creep's armour type and the Slow hex.
    fn absorb(&self, kind: &CreepKind, damage: u32, damage_type: DamageType) -> u32 {
        let percent = self.rules.armour[kind.armour_type].percent_through(damage_type);
        percent_of(percent_of(damage, percent), self.time_percent())
    }

    pub(super) fn matches_bonus(&self, creep: usize, prey: Prey) -> bool {
        let kind = self.kind_of(creep);
        match prey {
            Prey::Air => kind.flying,
            Prey::Boss => kind.boss,
            Prey::Armoured => kind.armour_type != ArmourType::Light,
            Prey::Slowed => self.board.creeps[creep].slow(self.now) > 0,
        }
    }

    /// Applies a tower's lasting effects to a creep, each by its own rule of stacking.
    pub(super) fn apply_effects(&mut self, creep: usize, tower: usize) {
        let (now, resists) = (self.now, &self.kind_of(creep).resists);
        let Stats { slow, poison, armour_break, stun, .. } = self.cache.stats()[tower];
        let target = &mut self.board.creeps[creep];
        if target.health == 0 {
            return;
        }
        // Only the strongest slow counts.
        let percent = resisted(slow.strength.min(100), resists.slow);
        if percent > target.slow(now) {
            target.slow_percent = percent as u8;
            target.slowed_until = now + slow.frames;
        } else if percent > 0 && percent == target.slow(now) {
            target.slowed_until = target.slowed_until.max(now + slow.frames);
        }
        // Poison stacks, up to `poison_stacks` times this tower's dose.
        let dose = resisted(poison.strength.div_ceil(TICKS_PER_SECOND), resists.poison);
        if dose > 0 {
            let cap = dose.saturating_mul(self.rules.combat.poison_stacks.get());
            if target.poison(now) < cap {
                target.poison = target.poison(now).saturating_add(dose).min(cap);
                target.poisoned_until = target.poisoned_until.max(now + poison.frames);
                target.poisoner = tower as u16;
            } else if target.poison(now) == cap {
                target.poisoned_until = target.poisoned_until.max(now + poison.frames);
            }
        }
        // An armour break does not stack: another hit refreshes its timer.
        let armour = resisted(armour_break.strength, resists.armour_break);
        if armour > 0 {
            target.broken_armour = armour.max(target.armour_break(now)).min(u8::MAX.into()) as u16;
            target.broken_until = target.broken_until.max(now + armour_break.frames);
        }
        if stun.strength > 0 && self.board.rng.chance(stun.strength) {
            self.stun(creep, stun.frames);
        }
    }

    /// A stunned creep cannot be stunned again until it has been free for a while.
    pub(super) fn stun(&mut self, creep: usize, stun_frames: u32) {
        let stun_frames = resisted(stun_frames, self.kind_of(creep).resists.stun);
        let until = &mut self.board.creeps[creep].stunned_until;
        let immunity = frames(self.rules.combat.stun_immunity_s);
        if stun_frames > 0 && (*until == Frame(0) || self.now >= *until + immunity) {
            *until = self.now + stun_frames;
        }
    }

    /// Poison is magical, and ignores armour points.
    pub(super) fn tick_poison_and_mending(&mut self) {
        if !(self.now - self.board.wave.starts_at).is_multiple_of(TICK_RATE / TICKS_PER_SECOND) {
            return;
        }
        let mending = self.hex(Hex::Mend);
        for index in 0..self.board.creeps.len() {
            let creep = &mut self.board.creeps[index];
            if creep.health == 0 {
                continue;
            }
            let healed = percent_of(creep.max_health, mending) / TICKS_PER_SECOND;
            let before = creep.health;
            creep.health = creep.health.saturating_add(healed).min(creep.max_health.max(1));
            let regained = creep.health.saturating_sub(before);
            let (poison, poisoner) = (creep.poison(self.now), usize::from(creep.poisoner));
            self.report(|report| report.spare(Hex::Mend, regained));
            let damage = self.absorb(self.kind_of(index), poison, DamageType::Magical);
            self.deal_damage(index, damage, Some(poisoner));
        }
    }

    /// Takes health from a living creep. Damage beyond what it has left is not counted.
    fn deal_damage(&mut self, creep: usize, damage: u32, tower: Option<usize>) {
        let Board { creeps, turrets, totals, .. } = &mut *self.board;
        let damage = damage.min(creeps[creep].health);
        creeps[creep].health -= damage;
        let is_dead = creeps[creep].health == 0;
        totals.damage = totals.damage.saturating_add(damage.into());
        if let Some(turret) = tower.and_then(|tower| turrets.get_mut(tower)) {
            turret.damage = turret.damage.saturating_add(damage);
            turret.kills = turret.kills.saturating_add(is_dead.into());
        }
        if is_dead {
            self.reward_kill(creep, tower);
        }
    }

    fn reward_kill(&mut self, creep: usize, tower: Option<usize>) {
        let kind = self.kind_of(creep);
        let Creep { loot, .. } = self.board.creeps[creep];
        let by_tower =
            tower.and_then(|t| self.cache.stats().get(t)).map_or(0, |s| s.bounty_percent);
        let bonus = by_tower.saturating_add(self.board.hero.gain(self.rules, Talent::Prospector));
        let percent =
            percent_of(bonus.saturating_add(100), 100_u32.saturating_sub(self.hex(Hex::Famine)));
        // Bounties are small, so the hundredths are carried from kill to kill.
        let base = u64::from(self.wave().bounty.get()) * u64::from(kind.bounty_percent.get());
        let hundredths =
            base.saturating_mul(percent.into()) / 100 + u64::from(self.board.wave.change);
        let gold = Gold(u32::try_from(hundredths / 100).unwrap_or(u32::MAX));
        let returned = kind.theft.as_ref().map_or(0, |theft| theft.returned_percent.get());

        let withheld_percent = bonus.saturating_add(100) - percent;
        self.count_withheld_gold(base.saturating_mul(withheld_percent.into()) / 100);
        self.board.earn(gold);
        let Board { player, wave, totals, .. } = &mut *self.board;
        player.gold.earn(Gold(percent_of(loot.0, returned)));
        wave.change = (hundredths % 100) as u16;
        wave.gold.earn(gold);
        wave.kills = wave.kills.saturating_add(1);
        totals.kills = totals.kills.saturating_add(1);
        let at = self.cache.positions[creep];
        self.emit(Happening::Killed { at, gold, kind: self.board.creeps[creep].kind });
        self.gain_experience(kind.experience.get());
    }

    #[inline]
    fn kind_of(&self, creep: usize) -> &'a CreepKind {
        &self.rules.creeps[self.board.creeps[creep].kind]
    }
}

fn resisted(strength: u32, resistance: Share) -> u32 {
    percent_of(strength, 100 - resistance.get())
}
