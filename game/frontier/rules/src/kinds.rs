//! The game's fixed enumerations. The ruleset has the numbers for each variant. Stored rulesets,
//! saves and commands depend on each enumeration's length, so add a new enumeration rather than a
//! variant.

#![allow(missing_docs, reason = "each term's line covers its variants")]

use gemlock_core::{Choice, terms};

terms! {
    /// What levels yield, and what the workshop merges.
    Resource { Apple, Meat, Wood, Coal, Iron, }

    /// A special piece: in the stock, carried, or on a board. Each goes off when it is swapped.
    Item { Bomb, Rainbow, Halberd, }

    /// What lies on a cell of a level's board.
    Piece { Hole, Apple, Meat, Wood, Coal, Iron, Sword, Shield, Pickaxe, Bomb, Rainbow, Halberd, }

    /// A workshop's piece that turns raw resources into pieces. A new realm has the first three.
    Generator { ChefHat, Saw, Furnace, Basket, Spit, Kiln, Anvil, }

    /// A building. Each makes the [`Item`] in the same index.
    House { Bomb, Alchemy, Smithy, }

    /// The enemy in a fight. Foes differ only in their looks.
    Foe { Goblin, Slime, Beast, Boss, }

    /// The screen that a player is on outside a level.
    Place { Map, Workshop, Houses, }

    /// Which of the merchant's orders is meant. There are special ones only after the fixed ones.
    Offer { Gold, Special, }
}

impl From<Resource> for Piece {
    fn from(resource: Resource) -> Self {
        Self::ALL[Self::Apple.index() + resource.index()]
    }
}

impl From<Item> for Piece {
    fn from(item: Item) -> Self {
        Self::ALL[Self::Bomb.index() + item.index()]
    }
}

impl Piece {
    /// The resource that it yields.
    pub(crate) fn resource(self) -> Option<Resource> {
        Resource::ALL.get(self.index().checked_sub(Self::Apple.index())?).copied()
    }

    /// The item that it is.
    pub fn item(self) -> Option<Item> {
        Item::ALL.get(self.index().checked_sub(Self::Bomb.index())?).copied()
    }

    /// Whether three of these in a row are cleared.
    pub(crate) fn matches(self) -> bool {
        self != Self::Hole && self.item().is_none()
    }
}

impl House {
    /// What it makes.
    pub fn item(self) -> Item {
        Item::ALL[self.index()]
    }
}
