//! What a player needs to get back into a match after a crash.

use std::net::SocketAddr;
use std::path::PathBuf;

use gemlock_core::{Key, Setup};
use gemlock_net::lobby::{Contact, Roster, Terms};
use serde::{Deserialize, Serialize};

use super::{Invite, OnlineError};

/// Persists what a peer must not forget in a crash. Each write is durable when it returns.
pub trait TicketStore: Send {
    /// Replaces the stored ticket.
    fn save_ticket(&self, ticket: &Ticket) -> Result<(), OnlineError>;

    /// Deletes the stored ticket, if that is possible.
    fn discard_ticket(&self);

    /// Records that the player has a match's result, if that is possible.
    fn mark_finished(&self, setup: &Setup);

    /// Whether the player has a match's result already.
    fn has_finished(&self, setup: &Setup) -> bool;
}

/// What it takes to rejoin an unfinished match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    pub(super) invite: Invite,
    pub(super) terms: Terms,
    /// A host's roster, for a rematch.
    pub(super) roster: Option<Roster>,
    pub(super) contacts: Vec<(Key, Contact)>,
    pub(super) sockets: Vec<SocketAddr>,
    /// The session's votes and signature, which must survive a crash.
    pub(super) durable_state: Option<Vec<u8>>,
}

/// The format version, which is the first byte. It and the checksum keep their places in every version.
const FORMAT: u8 = 2;
const PURPOSE: &str = "gemlock ticket";

impl Ticket {
    /// The most that a ticket's file can hold.
    pub const MAX_BYTES: usize = gemlock_net::lobby::MAX_MESSAGE_BYTES + (6 << 20);

    /// The invite to join with.
    pub fn invite(&self) -> &Invite {
        &self.invite
    }

    /// The match.
    pub fn setup(&self) -> &Setup {
        &self.terms.setup
    }

    /// The UDP addresses that we listened on, which the other peers keep dialling. Empty if we used
    /// only a relay.
    pub fn sockets(&self) -> &[SocketAddr] {
        &self.sockets
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            postcard::to_extend(self, vec![FORMAT]).expect("postcard can write every field");
        bytes.extend(blake3::derive_key(PURPOSE, &bytes));
        bytes
    }

    /// Reads the contents of a file. `path` is for the error.
    pub fn from_bytes(bytes: &[u8], path: PathBuf) -> Result<Self, OnlineError> {
        let is_sound = |(body, check): &(&[u8], &_)| blake3::derive_key(PURPOSE, body) == **check;
        match bytes.split_last_chunk().filter(is_sound) {
            Some(([FORMAT, body @ ..], _)) => {
                postcard::from_bytes(body).map_err(|_| OnlineError::Ticket(path))
            }
            Some(([format, ..], _)) if *format > FORMAT => Err(OnlineError::NewerTicket(path)),
            Some(([1, ..], _)) => Err(OnlineError::OlderTicket(path)),
            _ => Err(OnlineError::Ticket(path)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_of_another_version_is_told_from_a_damaged_one() {
        let sealed =
            |format| [&[format, 7][..], &blake3::derive_key(PURPOSE, &[format, 7])].concat();
        assert!(matches!(
            Ticket::from_bytes(&sealed(3), "a".into()),
            Err(OnlineError::NewerTicket(_))
        ));
        assert!(matches!(
            Ticket::from_bytes(&sealed(1), "a".into()),
            Err(OnlineError::OlderTicket(_))
        ));
        assert!(matches!(
            Ticket::from_bytes(&sealed(3)[..33], "a".into()),
            Err(OnlineError::Ticket(_))
        ));
    }
}
