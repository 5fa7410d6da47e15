use gemlock_core::{Choice, Flag, Frame, Fx, Tag};

use super::records;
use crate::map::Cell;
use crate::ruleset::{Perks, Rules, frames};
use crate::{Gem, HeroClass, Talent};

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
        /// When it can next move during a wave.
        #[since(2)]
        moves_at: Frame,
        /// Whether a hero was picked.
        #[since(2)]
        has_class: Flag,
        /// The pick. Valid only if `has_class` is set.
        #[since(2)]
        class: Tag<HeroClass>,
        /// The first round in which it can recut a gem again.
        #[since(2)]
        recuts_from: u8,
        /// The stones that it may still lay in this round.
        #[since(2)]
        stones: u8,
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

    /// Which hero was picked. Revision 1 has no pick.
    pub fn class(&self) -> Option<HeroClass> {
        self.has_class.get().then_some(self.class.get())
    }

    /// What the pick gives under these rules.
    pub fn perks<'a>(&self, rules: &'a Rules) -> &'a Perks {
        let perks = self.class().and_then(|class| rules.heroes.as_ref()?.get(class));
        perks.unwrap_or(const { &Perks::NONE })
    }

    /// How far its auras reach.
    pub fn aura_radius(&self, rules: &Rules) -> Fx {
        let command = self.perks(rules).command.as_ref();
        command.map_or(rules.hero.aura_radius_cells, |perk| perk.radius_cells).fx()
    }

    /// The percent more damage that towers do in its aura.
    pub fn aura_damage_percent(&self, rules: &Rules) -> u32 {
        let command = self.perks(rules).command.as_ref();
        self.gain(rules, Talent::Banner) + command.map_or(0, |perk| perk.damage_percent.get())
    }

    /// Whether it has the meteor.
    pub fn has_meteor(&self, rules: &Rules) -> bool {
        self.rank(Talent::Meteor) > 0 || self.perks(rules).storm.is_some()
    }

    /// The frames from one meteor to the next.
    pub fn meteor_cooldown_frames(&self, rules: &Rules) -> u32 {
        let storm = self.perks(rules).storm.as_ref();
        frames(storm.map_or(rules.hero.meteor_cooldown_s, |perk| perk.cooldown_s))
    }

    /// The favoured gem, once it is chosen.
    pub fn favourite(&self) -> Option<Gem> {
        self.has_favourite.get().then_some(self.favourite.get())
    }
}
