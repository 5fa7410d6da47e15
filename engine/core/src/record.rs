//! What happens to a match besides its inputs.

use serde::{Deserialize, Serialize};

use crate::Seat;

/// An entry of the log that `step` never sees. The log chain covers it, and replays keep it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MatchRecord {
    /// From this frame on, these seats' peers make up the match.
    Membership {
        /// Counts the changes of membership.
        epoch: u32,
        /// The seats, in order.
        seats: Vec<Seat>,
    },
    /// The match stood still before this frame.
    Pause {
        /// Who asked for it.
        seat: Seat,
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
}
