use gemlock_core::{Flag, Frame, Fx};

use super::records;
use crate::Gold;

records! {
    /// A creep on its way to the exit.
    Creep {
        /// Its number within the wave. The pool is in this order.
        id: u16,
        /// The index of its kind in the ruleset.
        kind: u8,
        /// 0 for the wave's own creeps; otherwise one more than the index of its
        /// [`SendKind`](crate::SendKind).
        sent: u8,
        /// Its current health.
        health: u32,
        /// Its health when it spawned.
        max_health: u32,
        /// How many cells along its route it has come.
        progress: Fx,
        /// When its slow ends.
        slowed_until: Frame,
        /// When its armour break ends.
        broken_until: Frame,
        /// When its poison ends.
        poisoned_until: Frame,
        /// When its last stun ends or ended; 0 for never.
        stunned_until: Frame,
        /// When it can next summon.
        summons_at: Frame,
        /// When it can next damage a tower.
        besieges_at: Frame,
        /// The damage of each tick of its poison.
        poison: u32,
        /// The gold that it has stolen.
        loot: Gold,
        /// The tower that poisoned it last.
        poisoner: u16,
        /// How many minions it has summoned.
        minions: u16,
        /// How much armour is broken.
        broken_armour: u16,
        /// How much it is slowed.
        slow_percent: u8,
        /// How many legs of the route it has finished.
        legs: u8,
    }

    /// A shot in flight. It follows its target, and lands on the frame that was set when it was
    /// fired.
    Projectile {
        /// When it lands.
        lands_at: Frame,
        /// Where along the route it lands if its target is gone by then.
        aim: Fx,
        /// How many frames its whole flight takes.
        flight: u16,
        /// The tower that fired it.
        tower: u16,
        /// The id of its target.
        target: u16,
        /// Whether its target flies.
        airborne: Flag,
        /// Whether it is a critical hit.
        critical: Flag,
    }
}

impl Creep {
    /// How much it is slowed at that frame.
    #[inline]
    pub fn slow(&self, now: Frame) -> u32 {
        if now < self.slowed_until { self.slow_percent.into() } else { 0 }
    }

    /// How much of its armour is broken at that frame.
    #[inline]
    pub fn armour_break(&self, now: Frame) -> u32 {
        if now < self.broken_until { self.broken_armour.into() } else { 0 }
    }

    /// The damage of a tick of poison at that frame.
    #[inline]
    pub fn poison(&self, now: Frame) -> u32 {
        if now < self.poisoned_until { self.poison } else { 0 }
    }
}
