use gemlock_core::Fx;
use gemlock_core::ruleset::{Decimal, Int, List};

use super::{Amount, Cells, Interval, Percent, Rules, Seconds, Share, tables};
use crate::{ArmourType, Gold, TICK_RATE, percent_of};

tables! {
    /// How a kind of creep differs from its wave's base stats.
    CreepKind {
        count: Int<1, 400>,
        gap_s: Decimal<0, 10_000>,
        health_percent: Int<1, 100_000>,
        speed_percent: Int<25, 400>,
        bounty_percent: Percent,
        leak_damage: Int<0, 10_000>,
        experience: Int<0, 1000>,
        armour_type: ArmourType,
        #[serde(default)]
        extra_armour: Int<0, 100>,
        #[serde(default)]
        flying: bool,
        #[serde(default)]
        boss: bool,
        #[serde(default)]
        resists: Resistances,
        summon: Option<Summon>,
        siege: Option<Siege>,
        theft: Option<Theft>,
    }

    /// The share of each effect that a creep resists.
    #[derive(Default)]
    #[serde(default)]
    Resistances {
        slow: Share,
        poison: Share,
        stun: Share,
        armour_break: Share,
    }

    Summon {
        creep: String,
        every_s: Interval,
        times: Int<1, 20>,
    }

    Siege {
        wear: Int<1, 250>,
        every_s: Interval,
        radius_cells: Cells,
    }

    Theft {
        bounty_percent: Percent,
        returned_percent: Share,
    }

    /// The waves and their clock.
    WaveRules {
        perfect_bounties: Int<0, 1000>,
        par_percent: Int<0, 1000>,
        clock_percent: Int<1, 1000>,
        grace_s: Seconds,
        enraged_speed_percent: Int<0, 400>,
        enraged_leak_damage: Int<0, 100>,
        list: List<Wave, 1, 200>,
    }

    /// One wave: its kind of creep, and the stats of an ordinary one.
    Wave {
        creep: String,
        health: Int<1, 100_000_000>,
        armour: Int<0, 100>,
        speed: Decimal<1000, 30_000>,
        bounty: Amount,
    }
}

impl Rules {
    /// The index of a creep kind. Panics unless the name is in the ruleset.
    pub fn creep_named(&self, name: &str) -> u8 {
        self.creeps.position(name).expect("the ruleset's check found every name")
    }
}

impl CreepKind {
    /// Its speed in cells per frame, before any effect.
    #[inline]
    pub fn pace(&self, wave: &Wave) -> Fx {
        Fx::from_bits(
            wave.speed.fx().percent(self.speed_percent.get()).to_bits() / TICK_RATE as i32,
        )
    }

    /// Its armour in that wave, before any effect.
    #[inline]
    pub fn armour(&self, wave: &Wave) -> u32 {
        wave.armour.get() + self.extra_armour.get()
    }

    /// What it pays in that wave, before any bonus.
    pub fn bounty(&self, wave: &Wave) -> Gold {
        Gold(percent_of(wave.bounty.get(), self.bounty_percent.get()))
    }
}
