//! The messages between the members of a lobby, and their size limits.

use gemlock_core::{Hash, Key, MAX_PEERS, MAX_SEATS, Seat, Wish};
use serde::{Deserialize, Serialize};

use super::commit_reveal::{Commitment, Share};
use super::pass::Proof;
use super::table::is_checked_name;
use super::{Contact, Link, Plan, Refusal, Table, Terms, plan};

/// The protocol version. Raise it with every change to what peers send, in the lobby or in a match.
/// It is the first two bytes of every message, in every version.
pub const PROTOCOL_VERSION: u16 = 3;

/// The longest message: a setup with the largest ruleset and starting data, a self-test script and
/// an input prefix.
pub const MAX_MESSAGE_BYTES: usize = (768 << 10) + plan::MAX_PREFIX_BYTES;

/// The longest message that is read from a key that has not yet proved that it has an invite.
pub const MAX_STRANGER_BYTES: usize = 1 << 10;

/// The longest line of chat.
pub const MAX_CHAT_BYTES: usize = 400;

/// The longest message that holds no setup.
const MAX_SMALL_BYTES: usize = 16 << 10;

/// The number of variants at the start of [`Message`] that hold a setup.
const LARGE_KINDS: u8 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Message {
    /// From the host: what will be played. The first one also admits the guest.
    Plan(Box<Plan>),
    /// From any member of a running match, to a player who is rejoining it.
    Resume {
        /// Without their input prefix, if the player has said that it knows them.
        terms: Box<Terms>,
        contacts: Vec<(Key, Contact)>,
    },

    /// Asks for a seat, or to rejoin.
    Hello(Hello),
    /// From a member of a running match to each other member that connects. It prompts a `Hello`
    /// from a restarted player, who may not know whom to ask.
    RejoinOffer {
        proof: Proof,
    },
    Refused(Refusal),
    /// The host has not opened the lobby for a rematch yet.
    Wait,

    Chat(String),
    Contact(Contact),
    /// A request for a rematch, from a player of an ended match to each of the others.
    Rematch {
        match_id: [u8; 16],
    },

    // From a guest to the host.
    Tested {
        plan_version: u32,
        hash: Hash,
    },
    Ready {
        plan_version: u32,
        is_ready: bool,
    },
    Sit(Seat),
    Links(Vec<Link>),
    Commit {
        round: u32,
        commitment: Commitment,
    },
    Reveal {
        round: u32,
        share: Share,
    },

    // From the host to its guests.
    Table {
        table: Table,
        contacts: Vec<(Key, Contact)>,
    },
    StartRound {
        round: u32,
    },
    Commitments(Vec<Commitment>),
    Shares(Vec<Share>),
    CancelRound,

    /// The answer to a `Hello` follows, and has this many bytes of inputs in it.
    Coming {
        bytes: u32,
    },

    /// From a guest to the host: all of the team and picks that it asks for.
    Wish(Wish),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Hello {
    pub(super) proof: Proof,
    pub(super) name: String,
    /// The newest rules revision that the sender's build has.
    pub(super) revision: u16,
    pub(super) contact: Contact,
    /// Differs between two processes with the same identity.
    pub(super) incarnation: u64,
    /// The match that the sender has played to its end, if it comes for a rematch.
    pub(super) finished: Option<[u8; 16]>,
    /// The resumed match whose input prefix the sender has kept.
    pub(super) remembered: Option<[u8; 16]>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum DecodeError {
    Version(u16),
    Malformed,
}

impl Message {
    pub(super) fn write(&self) -> Vec<u8> {
        postcard::to_extend(self, PROTOCOL_VERSION.to_le_bytes().to_vec())
            .expect("postcard can write every field")
    }

    /// Decodes a message. Its size is checked first, since a list takes more room in memory than on
    /// the wire.
    pub(super) fn read(bytes: &[u8], may_be_large: bool) -> Result<Self, DecodeError> {
        let (version, body) = bytes.split_first_chunk().ok_or(DecodeError::Malformed)?;
        let version = u16::from_le_bytes(*version);
        if version != PROTOCOL_VERSION {
            return Err(DecodeError::Version(version));
        }
        let is_large = may_be_large && body.first().is_some_and(|kind| *kind < LARGE_KINDS);
        if bytes.len() > if is_large { MAX_MESSAGE_BYTES } else { MAX_SMALL_BYTES } {
            return Err(DecodeError::Malformed);
        }
        match postcard::take_from_bytes::<Self>(body) {
            Ok((message, [])) if message.is_bounded() => Ok(message),
            _ => Err(DecodeError::Malformed),
        }
    }

    fn is_bounded(&self) -> bool {
        let are_bounded = |contacts: &[(Key, Contact)]| {
            contacts.len() <= MAX_PEERS && contacts.iter().all(|(_, at)| at.is_bounded())
        };
        match self {
            Self::Plan(plan) => plan.is_bounded(),
            Self::Resume { terms, contacts } => {
                terms.setup.players.len() <= MAX_SEATS
                    && terms.prefix.as_ref().is_none_or(plan::is_bounded)
                    && are_bounded(contacts)
            }
            Self::Hello(hello) => is_checked_name(&hello.name) && hello.contact.is_bounded(),
            Self::Chat(text) => text.len() <= MAX_CHAT_BYTES,
            Self::Contact(contact) => contact.is_bounded(),
            Self::Links(links) => links.len() < MAX_PEERS,
            Self::Table { table, contacts } => table.is_valid() && are_bounded(contacts),
            Self::Commitments(list) => list.len() <= MAX_PEERS,
            Self::Shares(list) => list.len() <= MAX_PEERS,
            Self::RejoinOffer { .. }
            | Self::Refused(_)
            | Self::Wait
            | Self::Rematch { .. }
            | Self::Tested { .. }
            | Self::Ready { .. }
            | Self::Sit(_)
            | Self::Wish(_)
            | Self::Commit { .. }
            | Self::Reveal { .. }
            | Self::StartRound { .. }
            | Self::Coming { .. }
            | Self::CancelRound => true,
        }
    }
}
