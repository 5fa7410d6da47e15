//! The game's vocabulary. The numbers behind each word are in the ruleset. Stored rulesets, saves
//! and commands depend on the length of each list, so a new word needs a list of its own.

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

    /// What rarer gear has on top.
    Affix { Keen, Swift, Piercing, Burning, Freezing, Shocking, Hale, Warded, Fleet, Owlish, Quiet, }

    /// What lives down there.
    Breed { Crawler, Hound, Spitter, Ember, Brute, Wisp, }

    /// What a blow can leave behind as a status.
    Element { Fire, Frost, Shock, }

    /// What two elements make: fire and frost, fire and shock, frost and shock.
    Reaction { Steam, Blast, Shatter, }

    /// A branch of the tree.
    Chain { Firearms, Blades, Elements, Supply, Squad, }

    /// What the player looks at. A raid stands still unless that is the floor.
    Screen { Depths, Squad, Tree, Floor, Summary, }

    /// A number that gear, affixes, traits and the tree add to. Play reads nothing else of them.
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
    /// What it makes with another.
    pub(crate) fn with(self, other: Self) -> Option<Reaction> {
        (self != other).then(|| Reaction::ALL[self.index() + other.index() - 1])
    }
}
