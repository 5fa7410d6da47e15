use gemlock_core::{Choice, Flag, Frame, Tag};

use super::records;
use crate::map::Cell;
use crate::ruleset::Rules;
use crate::{Gem, Talent};

records! {
    /// The player's hero. It blocks nothing and cannot be harmed.
    Hero {
        /// The total experience from kills.
        experience: u32,
        /// When the meteor can fall next.
        meteor_at: Frame,
        /// Where its auras are centred.
        cell: Cell,
        /// The rank of each talent.
        talents: [u8; Talent::COUNT],
        /// The hero's level, from 1.
        level: u16,
        /// Talent points that are not yet spent.
        points: u16,
        /// Whether a gem is favoured.
        has_favourite: Flag,
        /// The favoured gem. Valid only if `has_favourite` is set.
        favourite: Tag<Gem>,
    }
}

impl Hero {
    /// The rank of a talent.
    pub fn rank(&self, talent: Talent) -> u32 {
        self.talents[talent.index()].into()
    }

    /// What a talent gives at its present rank.
    pub fn gain(&self, rules: &Rules, talent: Talent) -> u32 {
        self.rank(talent) * rules.hero.talents[talent].per_rank.get()
    }

    /// The favoured gem, once it is chosen.
    pub fn favourite(&self) -> Option<Gem> {
        self.has_favourite.get().then_some(self.favourite.get())
    }
}
