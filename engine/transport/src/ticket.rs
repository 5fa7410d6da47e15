//! What a player needs to get back into a match after a crash.

use std::net::SocketAddr;

use gemlock_core::{Key, Setup};
use gemlock_net::lobby::{Contact, Roster, Terms};
use serde::{Deserialize, Serialize};

use crate::Invite;

/// The way back into an unfinished match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    pub(crate) invite: Invite,
    pub(crate) terms: Terms,
    /// A host's roster, for a rematch.
    pub(crate) roster: Option<Roster>,
    pub(crate) contacts: Vec<(Key, Contact)>,
    /// Where we listened, which is where the others keep dialling. Empty with only a relay.
    pub(crate) sockets: Vec<SocketAddr>,
    /// The session's votes.
    pub(crate) memory: Option<Vec<u8>>,
}

/// Tells this layout from any other.
const PURPOSE: &str = "gemlock ticket 1";

impl Ticket {
    pub(crate) const MAX_BYTES: usize = 8 << 20;

    /// The invite to join with.
    pub fn invite(&self) -> &Invite {
        &self.invite
    }

    /// The match.
    pub fn setup(&self) -> &Setup {
        &self.terms.setup
    }

    pub(crate) fn write(&self) -> Vec<u8> {
        let mut bytes = postcard::to_stdvec(self).expect("postcard can write every field");
        bytes.extend(blake3::derive_key(PURPOSE, &bytes));
        bytes
    }

    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let (body, check) = bytes.split_last_chunk()?;
        (blake3::derive_key(PURPOSE, body) == *check).then(|| postcard::from_bytes(body).ok())?
    }
}
