//! What a player needs to get back into a match after a crash.

use std::net::SocketAddr;
use std::path::PathBuf;

use gemlock_core::{Key, Setup};
use gemlock_net::lobby::{Contact, Roster, Terms};
use serde::{Deserialize, Serialize};

use crate::{Error, Invite};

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

/// The first byte. It and the checksum keep their places in every version.
const FORMAT: u8 = 2;
const PURPOSE: &str = "gemlock ticket";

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
        let mut bytes =
            postcard::to_extend(self, vec![FORMAT]).expect("postcard can write every field");
        bytes.extend(blake3::derive_key(PURPOSE, &bytes));
        bytes
    }

    pub(crate) fn read(bytes: &[u8], path: PathBuf) -> Result<Self, Error> {
        let is_sound = |(body, check): &(&[u8], &_)| blake3::derive_key(PURPOSE, body) == **check;
        match bytes.split_last_chunk().filter(is_sound) {
            Some(([FORMAT, body @ ..], _)) => {
                postcard::from_bytes(body).map_err(|_| Error::Ticket(path))
            }
            Some(([format, ..], _)) if *format > FORMAT => Err(Error::NewerTicket(path)),
            Some(([1, ..], _)) => Err(Error::OlderTicket(path)),
            _ => Err(Error::Ticket(path)),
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
        assert!(matches!(Ticket::read(&sealed(3), "a".into()), Err(Error::NewerTicket(_))));
        assert!(matches!(Ticket::read(&sealed(1), "a".into()), Err(Error::OlderTicket(_))));
        assert!(matches!(Ticket::read(&sealed(3)[..33], "a".into()), Err(Error::Ticket(_))));
    }
}
