//! The network addresses of a lobby member.

use std::net::SocketAddr;

use gemlock_core::Key;
use serde::{Deserialize, Serialize};

/// The addresses at which a member can be reached. The lobby distributes them, and the transport
/// dials them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    /// The URL of the relay that the member last listened on.
    pub relay: Option<String>,
    /// The member's UDP addresses.
    pub sockets: Vec<SocketAddr>,
    /// In a match with a relay: the key of the member's spectator server on that relay.
    pub spectator_server: Option<Key>,
}

impl Contact {
    /// The most UDP addresses.
    pub const MAX_SOCKETS: usize = 8;

    /// The longest URL of a relay.
    pub const MAX_URL_BYTES: usize = 256;

    /// Whether the contact is within the size limits.
    pub fn is_bounded(&self) -> bool {
        self.sockets.len() <= Self::MAX_SOCKETS
            && self.relay.as_ref().is_none_or(|url| url.len() <= Self::MAX_URL_BYTES)
    }
}
