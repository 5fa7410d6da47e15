use gemlock_core::ruleset::{Every, Int, List};

use super::{Amount, Cells, Interval, Share, WaveNumber, tables};
use crate::Talent;

tables! {
    /// The hero's levels and talents.
    HeroRules {
        level_experience: List<Int<1, 1_000_000>, 0, 49>,
        aura_radius_cells: Cells,
        meteor_radius_cells: Cells,
        meteor_cooldown_s: Interval,
        talents: Every<Talent, TalentRules>,
    }

    /// One talent.
    TalentRules {
        ranks: Int<0, 10>,
        per_rank: Int<0, 1000>,
        requires: Option<Talent>,
    }

    /// What one of the heroes has beside the talents.
    Perks {
        command: Option<CommandPerk>,
        recut: Option<RecutPerk>,
        discount_percent: Option<Share>,
        stones: Option<Int<0, 10>>,
        storm: Option<StormPerk>,
    }

    /// A damage aura that adds to the Banner talent, and can move during a wave.
    CommandPerk {
        damage_percent: Int<0, 1000>,
        radius_cells: Cells,
        move_cooldown_s: Interval,
    }

    /// Changing the type of one of a round's gems.
    RecutPerk {
        gold: Amount,
        every_rounds: WaveNumber,
    }

    /// A meteor that needs no talent, and whose damage follows that of the board's towers.
    StormPerk {
        damage_percent: Int<1, 1000>,
        cooldown_s: Interval,
    }
}

impl Perks {
    /// No perk at all.
    pub(crate) const NONE: Self =
        Self { command: None, recut: None, discount_percent: None, stones: None, storm: None };

    /// The stones that the hero may lay in each round.
    pub fn stones_per_round(&self) -> u8 {
        self.stones.map_or(0, |stones| stones.get() as u8)
    }
}
