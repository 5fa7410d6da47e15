//! Where a key can be reached.

use std::net::SocketAddr;

use gemlock_core::Key;
use serde::{Deserialize, Serialize};

/// Where a key can be reached. The lobby passes it on, and the transport dials it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    /// The URL of the relay at which it last listened.
    pub relay: Option<String>,
    /// Its UDP addresses.
    pub sockets: Vec<SocketAddr>,
    /// In a match with a relay, the key under which it feeds spectators there.
    pub gallery: Option<Key>,
}

impl Contact {
    /// The most UDP addresses.
    pub const MAX_SOCKETS: usize = 8;

    /// The longest URL of a relay.
    pub const MAX_URL_BYTES: usize = 256;

    /// Whether it keeps to the limits.
    pub fn is_bounded(&self) -> bool {
        self.sockets.len() <= Self::MAX_SOCKETS
            && self.relay.as_ref().is_none_or(|url| url.len() <= Self::MAX_URL_BYTES)
    }
}
