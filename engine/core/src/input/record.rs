//! Events of a match that are logged beside its inputs.

use serde::{Deserialize, Serialize};

use crate::{Peer, Seat};

/// An entry of the log that `step` never sees. The log chain covers it, and replays keep it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MatchRecord {
    /// From this frame on, these peers make up the match.
    Membership {
        /// Counts the changes of membership.
        epoch: u32,
        /// The members, in order.
        peers: Vec<Peer>,
    },
    /// The match was paused before this frame.
    Pause {
        /// Who asked for it.
        peer: Peer,
        /// How long it lasted.
        duration_ms: u32,
    },
    /// A line of chat.
    Chat {
        /// Who wrote it.
        seat: Seat,
        /// What they wrote.
        text: String,
    },
    /// A pause was granted. It begins about a second later, unless its caller leaves.
    PauseCall {
        /// Who asked for it.
        peer: Peer,
    },
    /// How far spectators are kept behind the players. It is recorded in the first frame.
    SpectatorDelay {
        /// The delay.
        seconds: u16,
    },
    /// The inputs up to and including this frame's were copied from another match.
    Resumed {
        /// That match's id.
        from: [u8; 16],
    },
}
