//! The game's fixed enumerations and currencies. The ruleset has the numbers for each variant.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use gemlock_core::{Choice, Value, terms};
use serde::Serialize;

terms! {
    /// A gem's type.
    #[allow(missing_docs, reason = "the ruleset says what each one does")]
    Gem {
        Amethyst,
        Aquamarine,
        Diamond,
        Emerald,
        Opal,
        Ruby,
        Sapphire,
        Topaz,
    }

    /// A gem's quality, from worst to best. Only combining reaches `Great`.
    #[allow(missing_docs, reason = "the names are the order")]
    Quality {
        Chipped,
        Flawed,
        Normal,
        Flawless,
        Perfect,
        Great,
    }

    /// What gold can improve on a tower.
    Track {
        /// Damage per hit.
        Damage,
        /// Attacks per second.
        Speed,
        /// Attack range.
        Range,
        /// The strength of its effects.
        Strength,
        /// How long its effects last.
        Duration,
        /// The next quality.
        Quality,
        /// Its locked ability.
        Ability,
    }

    /// Which creep in range a tower attacks.
    Priority {
        /// The one closest to the exit.
        First,
        /// The one with the least health.
        Weakest,
        /// The one with the most health.
        Strongest,
        /// The one closest to the tower.
        Nearest,
    }

    /// What kind of harm a hit does.
    DamageType {
        /// Weak against plate.
        Physical,
        /// Weak against wards.
        Magical,
        /// Half of each.
        Mixed,
    }

    /// A creep's type of armour.
    ArmourType {
        /// Stops nothing in particular.
        Light,
        /// Stops physical damage.
        Plated,
        /// Stops magical damage.
        Warded,
        /// Stops some of both.
        Fortified,
    }

    /// Which creeps a tower can hit.
    Hits {
        /// All of them.
        Both,
        /// Those that walk.
        Ground,
        /// Those that fly.
        Air,
    }

    /// A kind of creep that a tower can have a bonus against.
    Prey {
        /// Flyers.
        Air,
        /// Bosses.
        Boss,
        /// Creeps in any armour but light.
        Armoured,
        /// Creeps that are slowed.
        Slowed,
    }

    /// What an aura raises on the towers in it.
    AuraKind {
        /// Attacks per second.
        Speed,
        /// Damage per hit.
        Damage,
        /// Attack range.
        Range,
    }

    /// What a special tower does when gold activates it.
    ActiveKind {
        /// Attacks faster for a while.
        Frenzy,
        /// Hits every creep in range at once.
        Blast,
        /// Stuns every creep in range.
        Freeze,
    }

    /// How the parts of a recipe must lie.
    Pattern {
        /// In one piece, side by side or corner to corner.
        Touching,
        /// In a straight run without gaps, diagonals included.
        Line,
        /// Three cells of a two-by-two square.
        Corner,
        /// A two-by-two square.
        Square,
        /// A cell and the four beside it.
        Cross,
    }

    /// What the hero can learn.
    Talent {
        /// An aura of damage around the hero.
        Banner,
        /// An aura of attack speed around the hero.
        Drums,
        /// An active ability: a meteor on a chosen cell.
        Meteor,
        /// The meteor stuns.
        Quake,
        /// The favoured gem comes up more often.
        Affinity,
        /// The favoured gem does more damage.
        Mastery,
        /// More bounty.
        Prospector,
        /// Cheaper upgrades.
        Haggler,
    }

    /// The hero that a player picks before the match. The ruleset has the perks of each.
    HeroClass {
        /// Has a strong aura, and moves it during waves.
        Warlord,
        /// Changes a gem's type, to complete a pair or a recipe.
        Jeweller,
        /// Lays stones, so the maze grows sooner.
        Mason,
        /// Has the meteor from the start, and drops it often.
        Stormcaller,
    }

    /// Creeps that essence adds to a rival's next wave.
    SendKind {
        /// Many weak ones.
        Swarm,
        /// Fast ones.
        Runner,
        /// One that is hard to kill.
        Tank,
        /// Ones that ignore the maze.
        Flyer,
        /// Ones that steal gold.
        Thief,
        /// Ones that wear towers down.
        Siege,
    }

    /// What essence does to a rival's running wave.
    Hex {
        /// Their creeps run faster.
        Haste,
        /// Their creeps walk slowly and take less damage, so the clear comes late.
        Slow,
        /// Their creeps gain armour.
        Harden,
        /// Their towers attack more slowly.
        Jam,
        /// Their creeps heal.
        Mend,
        /// Their kills pay less.
        Famine,
    }
}

impl Quality {
    /// The quality `steps` higher, capped at the best.
    pub fn raised(self, steps: u32) -> Self {
        Self::ALL.get(self.index() + steps as usize).copied().unwrap_or(Self::Great)
    }
}

impl Hits {
    /// Whether that includes a creep that flies, or one that does not.
    #[inline]
    pub fn includes(self, flying: bool) -> bool {
        self != if flying { Self::Ground } else { Self::Air }
    }
}

macro_rules! currency {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable, Value)]
        #[derive(Serialize)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            pub(crate) fn earn(&mut self, amount: Self) {
                self.0 = self.0.saturating_add(amount.0);
            }

            /// Takes the amount, or as much of it as there is, and returns what it took.
            pub(crate) fn take(&mut self, amount: Self) -> Self {
                let taken = amount.min(*self);
                self.0 -= taken.0;
                taken
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

currency! {
    /// Buys upgrades. Kills pay it.
    Gold
}

currency! {
    /// Buys sends and hexes. Each round pays it.
    Essence
}
