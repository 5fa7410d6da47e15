//! What an [`OnlinePeer`](super::OnlinePeer) needs of a transport.

use std::net::SocketAddr;

use bytes::Bytes;
use gemlock_core::{Key, Peer, Setup};
use gemlock_net::lobby::{Contact, Link};
use gemlock_net::{End, FinalFrame};

/// Authenticated connections to other peers, each known by its key, and a server for spectators. No
/// method blocks. What is sent to a key that is not connected is dropped.
pub trait Network {
    /// Sets whom to stay connected to. Those with a contact are dialled.
    fn set_members(&mut self, members: &mut dyn Iterator<Item = (Key, Option<&Contact>)>);

    /// Sends a lobby message, reliably and in order.
    fn send_message(&mut self, to: Key, message: Vec<u8>);

    /// Sends a session's stream transfer, reliably.
    fn send_transfer(&mut self, to: Key, transfer: Vec<u8>);

    /// Sends a session's datagrams, in as few packets as they fit.
    fn send_datagrams(&mut self, to: Key, datagrams: &[Bytes]);

    /// The datagrams that have arrived by now.
    fn take_datagrams(&mut self) -> Vec<(Key, Bytes)>;

    /// The round trip and the path of each connection.
    fn links(&self) -> Vec<Link>;

    /// Where we can be reached now.
    fn contact(&mut self) -> Contact;

    /// The UDP addresses that we listen on.
    fn sockets(&self) -> Vec<SocketAddr>;

    /// Whether the match has a relay that we do not reach.
    fn lacks_relay(&self) -> bool;

    /// Whether a relay has said that it holds back what we send.
    fn is_throttled(&self) -> bool;

    /// Starts to serve a match to spectators. `None` if it cannot be served.
    fn serve_match(&mut self, setup: &Setup) -> Option<Box<dyn SpectatorFeed>>;

    /// Tells the spectators which other peers can serve them. Unless this is called several times a
    /// second, they turn to those.
    fn keep_spectators(&mut self, other_servers: Vec<(Key, Contact)>);

    /// Tells the spectators who has paused the match, if anyone has.
    fn announce_pause(&mut self, paused_by: Option<Peer>);

    /// How many spectators we serve.
    fn spectators(&self) -> usize;
}

/// Takes one match's final frames for its spectators.
pub trait SpectatorFeed {
    /// Appends a frame. Returns `false` once the match has outgrown a replay.
    fn push(&mut self, frame: &FinalFrame<'_>) -> bool;

    /// The match has ended for this peer.
    fn finish(self: Box<Self>, end: &End);
}

/// What a transport reports, apart from datagrams.
#[derive(Debug, PartialEq, Eq)]
pub enum NetworkEvent {
    /// A connection has opened, or has replaced an earlier one.
    Connected(Key),
    /// The key that we dialled is in a lobby with another invite.
    Rejected(Key),
    /// A lobby message has arrived.
    Message(Key, Vec<u8>),
    /// A stream transfer has arrived.
    Transfer(Key, Vec<u8>),
    /// A connection has closed.
    Disconnected(Key),
}
