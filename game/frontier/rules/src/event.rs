//! What a step reports to views and statistics.

use gemlock_core::Seat;

use crate::state::Loss;
use crate::{Cell, House, Item, Offer, Piece, Refusal};

/// Something that happened to one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The player's seat.
    pub seat: Seat,
    /// What happened.
    pub what: Happening,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
pub enum Happening {
    /// A command changed nothing.
    Refused(Refusal),
    /// A level began.
    Entered { node: u8 },
    /// A group of `count` equal pieces around `at` is cleared. `combo` numbers the clearings of one
    /// move, from 1.
    Matched { at: Cell, piece: Piece, count: u16, value: u32, combo: u8 },
    /// An item went off.
    Triggered { at: Cell, item: Item },
    /// An item came onto the board, for points or from those that the player carries.
    Placed { at: Cell, item: Item },
    /// The foe struck, and took `damage` health.
    Attacked { damage: u8 },
    /// A level was won, for the first time or again.
    Won { is_first: bool },
    /// A level was lost.
    Lost(Loss),
    /// A generator made a piece.
    Generated { from: Cell, to: Cell },
    /// Two pieces became one of this level.
    Merged { at: Cell, level: u8 },
    /// An order was delivered to the merchant.
    Delivered(Offer),
    /// The workshop grew.
    Expanded,
    /// A house reached a level.
    Built { house: House, level: u8 },
    /// A house's items went into the stock.
    Collected { house: House, count: u8 },
}
