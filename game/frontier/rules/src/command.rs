//! A player's commands, and the reasons for which one can be refused.

use gemlock_core::Choice;
use serde::{Deserialize, Serialize};

use crate::{Cell, House, Item, Offer, Place};

/// One command. Replays store the variant's index, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
#[non_exhaustive]
pub enum Command {
    /// Switches to another screen. It changes nothing else, and lets spectators follow.
    Go(Place),
    /// Starts the level of the node with that index in the ruleset. `carry` is the count of each
    /// item to take along.
    Enter { node: u8, carry: [u16; Item::COUNT] },
    /// Swaps two neighbours on the board. `from` is the dragged piece.
    Swap { from: Cell, to: Cell },
    /// Puts a carried item in the place of a random resource.
    Place(Item),
    /// Leaves a level. A level that is still running counts as lost.
    Leave,
    /// Clicks a generator.
    Generate(Cell),
    /// Drags a workshop's piece onto a cell: it merges with an equal piece, and swaps with any
    /// other.
    Move { from: Cell, to: Cell },
    /// Drags a workshop's piece into the bin.
    Bin(Cell),
    /// Buys the workshop another column or row.
    Expand,
    /// Hands the merchant what an order asks for.
    Deliver(Offer),
    /// Builds or upgrades a house.
    Build(House),
    /// Takes what a house has made.
    Collect(House),
    /// Ends the campaign match, or gives up the duel.
    Retire,
}

/// Why a command changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum Refusal {
    #[error("The match is over for you.")]
    Retired,
    #[error("Leave the level first.")]
    InLevel,
    #[error("No level is being played.")]
    NoLevel,
    #[error("That place is still in the fog.")]
    Fog,
    #[error("You do not have that item.")]
    NoItem,
    #[error("The pieces are still moving.")]
    Busy,
    #[error("Only neighbours on the board can be swapped.")]
    NotNeighbours,
    #[error("That swap makes no row of three.")]
    NoMatch,
    #[error("There is no resource on the board to replace.")]
    NoResource,
    #[error("There is no such piece on that cell.")]
    NoPiece,
    #[error("That cell is not part of the workshop.")]
    Outside,
    #[error("It takes two raw resources of one kind. Levels yield them.")]
    NotEnoughRaw,
    #[error("The workshop is full.")]
    Full,
    #[error("That is your last generator for a resource.")]
    LastGenerator,
    #[error("That is at its highest level.")]
    Highest,
    #[error("There is not enough gold.")]
    NotEnoughGold,
    #[error("There are not enough raw resources.")]
    NoMaterials,
    #[error("Special orders come after the fixed ones.")]
    NoOrder,
    #[error("The workshop lacks a piece of exactly that level.")]
    NotInStock,
    #[error("The house has made nothing yet.")]
    NothingMade,
}
