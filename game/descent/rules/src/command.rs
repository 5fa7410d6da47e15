//! A player's held input and commands, and the reasons for which a command can be refused.

use gemlock_core::Choice;
use serde::{Deserialize, Serialize};

use crate::{Chain, Screen, Slot};

/// The direction in which the squad is steered. Its length does not matter, and `y` runs down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "they are coordinates")]
pub struct Steer {
    pub x: i8,
    pub y: i8,
}

/// Where an item can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    /// On the operative in that position.
    Worn(u8, Slot),
    /// In that cell of the bag.
    Bag(u8),
    /// At that index in the stash. An item moved to the stash is always appended.
    Stash(u8),
}

/// One command. Replays store the variant's index, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
#[non_exhaustive]
pub enum Command {
    /// Switches to another screen.
    Go(Screen),
    /// Starts a raid at a checkpoint.
    Raid { depth: u32 },
    /// Takes the green exit, to the next floor.
    Descend,
    /// Takes the blue exit, back to the base.
    Extract,
    /// Moves an item. What was there takes its place.
    Move { from: Spot, to: Spot },
    /// Puts an item on the floor. At the base it is gone for good.
    Drop(Spot),
    /// Buys a level of the node with that index in a chain.
    Learn { chain: Chain, node: u8 },
    /// Ends the match.
    Retire,
    /// Gives the squad up. It counts as a wipe.
    Abandon,
}

/// Why a command changed nothing, or an item stays where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum Refusal {
    #[error("That is only possible at the base.")]
    Below,
    #[error("The squad is at the base.")]
    AtBase,
    #[error("That checkpoint has not been reached.")]
    NoCheckpoint,
    #[error("The squad is not at that exit.")]
    NotAtExit,
    #[error("There is no item there.")]
    NoItem,
    #[error("There is no such place.")]
    NoPlace,
    #[error("That is not worn there.")]
    WrongSlot,
    #[error("An operative cannot go unarmed.")]
    Unarmed,
    #[error("It is too heavy to carry.")]
    TooHeavy,
    #[error("The bag is full.")]
    BagFull,
    #[error("The stash is full.")]
    StashFull,
    #[error("There is no room left on this floor.")]
    FloorFull,
    #[error("Learn the node before it first.")]
    Locked,
    #[error("That is at its highest level.")]
    Highest,
    #[error("There is not enough experience.")]
    NotEnoughXp,
}
