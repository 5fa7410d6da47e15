//! What a step reports to views and statistics.

use gemlock_core::Vec2;

use crate::state::Item;
use crate::{Breed, Element, Kind, Reaction, Refusal};

/// Something that happened. Damage is in tenths of health.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
pub enum Event {
    /// A command changed nothing.
    Refused(Refusal),
    /// The squad came to a floor.
    Arrived { depth: u32 },
    /// A creature began to hunt.
    Noticed { at: Vec2 },
    /// An operative or a creature attacked. Only a creature's attack has an `element`.
    Attacked { from: Vec2, to: Vec2, is_ranged: bool, element: Option<Element> },
    /// An operative or a creature lost health.
    Hurt { at: Vec2, damage: u32, is_operative: bool },
    /// An operative parried or dodged.
    Averted { at: Vec2, is_parry: bool },
    /// Two elements reacted on a creature.
    Reacted { at: Vec2, reaction: Reaction },
    /// A creature died, and paid `xp`.
    Killed { at: Vec2, breed: Breed, xp: u64 },
    /// The operative in that position died.
    Fell(u8),
    /// An operative was rescued from a capsule, and took that position.
    Rescued(u8),
    /// An item went into the bag.
    Took(Item),
    /// An item within reach could not be picked up.
    LeftLying(Item, Refusal),
    /// A supply was used automatically.
    Used(Kind),
    /// The light ran out.
    WentDark,
    /// The raid ended. `kept` items came home, and `lost` items did not.
    Ended { is_wipe: bool, kept: u8, lost: u8 },
    /// A level of a node was bought.
    Learned,
}
