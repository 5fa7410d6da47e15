//! The spectator protocol. A spectator sends one [`Subscription`] to a peer of the match, and then
//! reads length-prefixed [`ServerMessage`]s. Both start with the protocol version.

mod client;
mod pacer;
mod server;
#[cfg(test)]
mod tests;

use std::time::Duration;

use gemlock_core::{Frame, Key, Peer};
use gemlock_net::lobby::{Contact, PROTOCOL_VERSION, Proof};
use serde::{Deserialize, Serialize};

pub(crate) use self::client::{SpectatorEvent, spectate};
pub(crate) use self::server::{SpectatorServer, server_identity};

pub(crate) const ALPN: &[u8] = b"gemlock spectator";
/// A spectator leaves a server that has been silent this long. A server also ends its feeds once it
/// has been out of touch with its match this long.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub(crate) struct Subscription {
    pub(crate) proof: Proof,
    /// The id of the match that the spectator follows, and the last frame that it has.
    pub(crate) position: Option<([u8; 16], Frame)>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ServerMessage {
    /// The server is still there. It announces a pause here, since a delayed spectator runs out of
    /// frames long before the pause's record reaches it. Nothing else bypasses the delay.
    Heartbeat {
        other_servers: Vec<(Key, Contact)>,
        paused_by: Option<Peer>,
    },
    /// Whole blocks of the replay.
    Blocks(Vec<u8>),
    WrongInvite,
    Full,
    /// The server has moved on to another match, and no longer has the spectator's.
    MatchGone,
}

fn encode(message: &impl Serialize) -> Option<Vec<u8>> {
    postcard::to_extend(message, PROTOCOL_VERSION.to_le_bytes().to_vec()).ok()
}
