//! A player's place in a match.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::Value;

/// The most players that a match can have.
pub const MAX_SEATS: usize = 8;

/// A player's place in a match, counted from 0.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Value,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
pub struct Seat(pub u8);

impl Seat {
    /// The seats of a match of `players`, in order.
    #[inline]
    pub fn all(players: usize) -> impl Iterator<Item = Self> + Clone {
        (0..players.min(MAX_SEATS) as u8).map(Self)
    }

    /// The seat's position in a list that has one item a seat.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
