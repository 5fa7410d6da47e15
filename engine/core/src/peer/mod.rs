//! Who takes part in a match: seats, the peers that play them, and their keys.

mod identity;
mod seat;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use serde::{Deserialize, Serialize};

pub use self::identity::{Identity, Key, KeyError, Signature};
pub use self::seat::{MAX_SEATS, Seat};

/// The most peers in a match: one a seat, and the referee.
pub const MAX_PEERS: usize = MAX_SEATS + 1;

/// A machine in a match. A player's peer has the number of their seat. A bot has no peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Peer(pub u8);

impl Peer {
    /// The referee, which is the only peer without a seat.
    pub const REFEREE: Self = Self(MAX_SEATS as u8);

    /// The seat of the peer's player. `None` for the referee.
    pub fn seat(self) -> Option<Seat> {
        (self < Self::REFEREE).then_some(Seat(self.0))
    }

    /// The peer's index in a list that has one item a peer.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl From<Seat> for Peer {
    fn from(seat: Seat) -> Self {
        Self(seat.0)
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seat() {
            Some(seat) => write!(formatter, "seat {seat}"),
            None => formatter.write_str("the referee"),
        }
    }
}

/// A set of peers. It never contains a number that no peer can have.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u16")]
pub struct Peers(u16);

impl Peers {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// The set of one peer.
    pub fn only(peer: Peer) -> Self {
        Self::from(1_u16.unbounded_shl(peer.0.into()))
    }

    /// Whether the set contains the peer.
    pub fn contains(self, peer: Peer) -> bool {
        !(self & Self::only(peer)).is_empty()
    }

    /// The set with a peer added.
    pub fn with(self, peer: Peer) -> Self {
        self | Self::only(peer)
    }

    /// The set with a peer removed.
    pub fn without(self, peer: Peer) -> Self {
        self - Self::only(peer)
    }

    /// The number of peers in the set.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether the set is empty.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The peers, in ascending order.
    pub fn iter(self) -> impl Iterator<Item = Peer> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = rest.trailing_zeros();
            rest &= rest.checked_sub(1)?;
            Some(Peer(lowest as u8))
        })
    }

    /// The peers that satisfy a predicate.
    pub fn filter(self, mut holds: impl FnMut(Peer) -> bool) -> Self {
        self.iter().filter(|&peer| holds(peer)).collect()
    }

    /// Whether the set includes more than half of `members`.
    pub fn are_majority_of(self, members: Self) -> bool {
        2 * (self & members).len() > members.len()
    }

    /// Whether the set includes half of `members` or more.
    pub fn are_at_least_half_of(self, members: Self) -> bool {
        2 * (self & members).len() >= members.len()
    }
}

impl From<u16> for Peers {
    fn from(bits: u16) -> Self {
        Self(bits & ((1 << MAX_PEERS) - 1))
    }
}

impl FromIterator<Peer> for Peers {
    fn from_iter<I: IntoIterator<Item = Peer>>(peers: I) -> Self {
        peers.into_iter().fold(Self::NONE, Self::with)
    }
}

impl BitOr for Peers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Peers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Peers {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Display for Peers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter().map(|peer| peer.to_string()).collect();
        formatter.write_str(&if names.is_empty() { "nobody".into() } else { names.join(", ") })
    }
}

impl fmt::Debug for Peers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.iter().map(|peer| peer.0)).finish()
    }
}
