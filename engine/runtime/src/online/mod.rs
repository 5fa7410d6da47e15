//! Online matches, without the sockets.
//!
//! An [`OnlinePeer`] is the state machine of one player: it drives a lobby and the sessions of its
//! matches from a [`Network`] and a clock. It publishes a [`PeerState`], which a screen reads through an
//! [`OnlineClient`].

mod client;
mod error;
mod invite;
mod network;
mod paste;
mod peer;
mod relay;
mod request;
mod running_match;
mod seats;
mod state;
#[cfg(test)]
mod tests;
mod ticket;

pub use client::{Connector, OnlineClient};
pub use error::{OnlineError, SpectateError};
pub use invite::{Invite, InviteError};
pub use network::{Network, NetworkEvent, SpectatorFeed};
pub use peer::{OnlinePeer, PeerConfig, Role};
pub use relay::{Relay, RelayServers, is_loopback};
pub use request::{Hosting, OnlineRequest, OnlineTarget, PeerOptions};
pub use running_match::{Played, Recorder};
pub use seats::SeatCounts;
pub use state::{LobbyView, PeerState, Report, rule_notes};
pub use ticket::{Ticket, TicketStore};
