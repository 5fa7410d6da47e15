//! The game's fixed enumerations. The ruleset has the numbers for each variant. Stored rulesets,
//! saves and commands depend on each enumeration's length, so add a new enumeration rather than a
//! variant.

#![allow(missing_docs, reason = "each term's line covers its variants")]

use gemlock_core::{Choice, terms};

terms! {
    /// What an item is. The weapons come first, in the order of [`Weapon`].
    Kind {
        Knife, Cleaver, Saber, Pistol, Smg, Carbine, Bow,
        Jacket, Vest, Plate,
        WeakLantern, Lantern, Charm, Spurs,
        Bandage, Stimpack, Ammo, Battery,
    }

    /// The kinds that are held in the hands.
    Weapon { Knife, Cleaver, Saber, Pistol, Smg, Carbine, Bow, }

    /// Where gear is worn.
    Slot { Hands, Armour, Pocket, }

    /// How rare an item is.
    Rarity { Common, Fine, Rare, Relic, }

    /// A bonus on gear above common rarity.
    Affix { Keen, Swift, Piercing, Burning, Freezing, Shocking, Hale, Warded, Fleet, Owlish, Quiet, }

    /// A kind of creature.
    Breed { Crawler, Hound, Spitter, Ember, Brute, Wisp, }

    /// An element, which a hit can leave on its target as a status.
    Element { Fire, Frost, Shock, }

    /// What two elements make: fire and frost, fire and shock, frost and shock.
    Reaction { Steam, Blast, Shatter, }

    /// A branch of the skill tree.
    Chain { Firearms, Blades, Elements, Supply, Squad, }

    /// The screen that is open. A raid is paused unless that is `Floor`.
    Screen { Depths, Squad, Tree, Floor, Summary, }

    /// A number that gear, affixes, traits and the tree add to. The rules see those sources only
    /// through these stats.
    Stat {
        GunDamage, Ammo, Reload, Pierce, GunRange, Magazine, GunRate, Execution,
        BladeDamage, Dodge, Parry, BladeRate, Reach, Riposte, Cleave, Leech,
        Fire, Frost, Reaction, Burn, Shock, StatusTime, Resistance, Chain,
        Light, Carry, Healing, Find, PackSize, Thrift, Learning, Salvage,
        Health, Speed, Armour, Sight, Stealth, Rest, Teamwork, LastStand,
    }
}

impl Kind {
    /// Where it is worn, unless it is used up instead.
    pub fn slot(self) -> Option<Slot> {
        let last_of =
            [(Self::Bow, Slot::Hands), (Self::Plate, Slot::Armour), (Self::Spurs, Slot::Pocket)];
        last_of.into_iter().find(|&(last, _)| self <= last).map(|(_, slot)| slot)
    }

    /// The weapon that it is.
    pub fn weapon(self) -> Option<Weapon> {
        Weapon::ALL.get(self.index()).copied()
    }
}

impl Element {
    /// The reaction between this element and another.
    pub(crate) fn with(self, other: Self) -> Option<Reaction> {
        (self != other).then(|| Reaction::ALL[self.index() + other.index() - 1])
    }
}
