//! The mesh: one connection to each member of the lobby. Anyone else is a stranger, who may stay
//! connected for a short while to ask for a seat.

mod addresses;
mod connection;
mod dialer;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use gemlock_core::{Identity, Key, Peer, Setup};
use gemlock_net::lobby::{Contact, Link, Pass};
use gemlock_runtime::online::{Network, NetworkEvent, SpectatorFeed};
use iroh::endpoint::Connection;
use iroh::{Endpoint, Watcher};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};

use self::addresses::AddressSelector;
use self::connection::{ConnectionEvent, Inbox, PeerConnection};
use self::dialer::{DialOutcome, Dialer};
use crate::endpoint::{self, Alpns, IDLE_TIMEOUT, own_key, remote_key};
use crate::spectator::{self, SpectatorServer};
use crate::{Error, Relay};

const MAX_HANDSHAKES: usize = 64;
/// Beyond this number, the oldest stranger is disconnected.
const MAX_STRANGERS: usize = 32;
const STRANGER_TIMEOUT: Duration = Duration::from_secs(10);

const MAX_QUEUED_EVENTS: usize = 4;
const MAX_QUEUED_DATAGRAMS: usize = 1024;

/// The least time between two dials of one key. Within a dial, QUIC retries every second.
const REDIAL_INTERVAL: Duration = Duration::from_millis(500);
/// The wait before dialling a peer that has replaced our connection. Another program with our key
/// may have dialled it, and if both redialled at once they would displace each other forever.
const REPLACED_BACKOFF: Duration = Duration::from_secs(3);
/// Two connections that open within this time count as both ends dialling at once.
const SIMULTANEOUS_OPEN_WINDOW: Duration = Duration::from_secs(2);
/// How long we wait for the peers to confirm that we have gone.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

pub(crate) struct Mesh {
    endpoint: Endpoint,
    /// In a match with a relay, spectators dial this endpoint. It has no socket, and so no address
    /// to reveal.
    spectator_endpoint: Option<Endpoint>,
    spectator_server: Arc<SpectatorServer>,
    relay: Relay,
    dialer: Dialer,
    addresses: AddressSelector,
    inbox: Inbox,
    events: mpsc::Receiver<ConnectionEvent>,
    datagrams: mpsc::Receiver<(Key, Bytes)>,
    connections: BTreeMap<Key, PeerConnection>,
    members: BTreeMap<Key, Member>,
    /// The connected keys that are no members, and since when.
    strangers: BTreeMap<Key, Instant>,
}

#[derive(Default)]
struct Member {
    dial: Option<DialTask>,
    /// No dial starts before this.
    next_dial: Option<Instant>,
}

/// A dial in progress. Dropping it cancels the dial.
struct DialTask(JoinHandle<()>);

impl Drop for DialTask {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Mesh {
    /// Listens as [`endpoint::open`] does, for the players who have this pass and their spectators.
    pub(crate) async fn open(
        identity: &Identity,
        relay: &Relay,
        pass: Pass,
        spectator_server: &Arc<SpectatorServer>,
        sockets: &[SocketAddr],
        former: &[SocketAddr],
    ) -> Result<Self, Error> {
        let (alpns, is_lan) = (Alpns::new(relay, pass), *relay == Relay::LAN);
        let offered = [&alpns.game[..], if is_lan { spectator::ALPN } else { &alpns.probe[..] }];
        let endpoint = endpoint::open(identity, relay, &offered, sockets, former).await?;
        let spectator_endpoint = if is_lan {
            None
        } else {
            let identity = spectator::server_identity(identity, pass);
            Some(endpoint::open(&identity, relay, &[spectator::ALPN], &[], &[]).await?)
        };
        let (event_sender, events) = mpsc::channel(MAX_QUEUED_EVENTS);
        let (datagram_sender, datagrams) = mpsc::channel(MAX_QUEUED_DATAGRAMS);
        for endpoint in spectator_endpoint.iter().chain([&endpoint]).cloned() {
            tokio::spawn(accept_connections(
                endpoint,
                alpns.clone(),
                event_sender.clone(),
                spectator_server.clone(),
            ));
        }
        Ok(Self {
            dialer: Dialer::new(endpoint.clone(), relay.clone(), alpns),
            endpoint,
            spectator_endpoint,
            spectator_server: spectator_server.clone(),
            relay: relay.clone(),
            addresses: AddressSelector::default(),
            inbox: Inbox { events: event_sender, datagrams: datagram_sender },
            events,
            datagrams,
            connections: BTreeMap::new(),
            members: BTreeMap::new(),
            strangers: BTreeMap::new(),
        })
    }

    /// Waits until players and spectators can reach us at a relay, if the match has one.
    pub(crate) async fn online(&self) {
        if let Some(spectator_endpoint) = &self.spectator_endpoint {
            tokio::join!(self.endpoint.online(), spectator_endpoint.online());
        }
    }

    /// Closes every connection and cancels every dial, so that each member is dialled afresh.
    pub(crate) fn redial(&mut self) {
        self.connections.values().for_each(PeerConnection::close);
        for member in self.members.values_mut() {
            *member = Member::default();
        }
    }

    /// Waits for the next event. It is cancel safe.
    pub(crate) async fn next(&mut self) -> NetworkEvent {
        loop {
            match self.events.recv().await.expect("the mesh holds a sender") {
                ConnectionEvent::Opened(connection) => {
                    let key = remote_key(&connection);
                    if self.adopt(key, connection) {
                        tracing::info!(peer = %short(key), "connection opened");
                        return NetworkEvent::Connected(key);
                    }
                }
                ConnectionEvent::Message(key, id, message) if self.is_current(key, id) => {
                    return NetworkEvent::Message(key, message);
                }
                ConnectionEvent::Rejected(key) => return NetworkEvent::Rejected(key),
                ConnectionEvent::Transfer(key, transfer) => {
                    return NetworkEvent::Transfer(key, transfer);
                }
                ConnectionEvent::Closed { key, id, was_replaced } if self.is_current(key, id) => {
                    if let Some(member) = self.members.get_mut(&key).filter(|_| was_replaced) {
                        member.next_dial = Some(Instant::now() + REPLACED_BACKOFF);
                    }
                    self.connections.remove(&key);
                    self.strangers.remove(&key);
                    tracing::info!(peer = %short(key), was_replaced, "connection closed");
                    return NetworkEvent::Disconnected(key);
                }
                ConnectionEvent::Message(..) | ConnectionEvent::Closed { .. } => {}
            }
        }
    }

    fn connection(&self, key: Key) -> Option<&PeerConnection> {
        self.connections.get(&key)
    }

    /// Whether neither a peer nor the relay is connected.
    pub(crate) fn is_isolated(&self) -> bool {
        self.connections.is_empty() && self.lacks_relay()
    }

    pub(crate) async fn close(self) {
        drop((self.events, self.datagrams, self.members));
        // All connections start to flush before the first is awaited.
        for flushed in
            self.connections.into_values().map(PeerConnection::finish).collect::<Vec<_>>()
        {
            let _ = flushed.await;
        }
        let spectators = async {
            if let Some(endpoint) = &self.spectator_endpoint {
                endpoint.close().await;
            }
        };
        let all = async { tokio::join!(self.endpoint.close(), self.dialer.close(), spectators) };
        let _ = timeout(CLOSE_TIMEOUT, all).await;
    }

    fn is_current(&self, key: Key, id: usize) -> bool {
        self.connections.get(&key).is_some_and(|connection| connection.quic.stable_id() == id)
    }

    /// Returns whether the new connection is kept. It replaces the old, whose other end may have
    /// restarted. If both ends dialled at once, both keep the connection that the lower key
    /// dialled.
    fn adopt(&mut self, key: Key, connection: Connection) -> bool {
        if let Some(old) = self.connections.get(&key) {
            let is_ours_preferred = own_key(&self.endpoint).0 < key.0;
            let is_preferred = |quic: &Connection| quic.side().is_client() == is_ours_preferred;
            let is_fresh = old.opened.elapsed() < SIMULTANEOUS_OPEN_WINDOW
                && old.quic.close_reason().is_none();
            if is_fresh && is_preferred(&old.quic) && !is_preferred(&connection) {
                return false;
            }
            old.close_as_replaced();
        }
        let member = self.members.get_mut(&key);
        let is_member = member.is_some();
        if let Some(member) = member {
            member.dial = None;
            member.next_dial = member.next_dial.min(Some(Instant::now() + REDIAL_INTERVAL));
        }
        // Only the end that dialled can punch holes.
        if connection.side().is_client() && self.relay != Relay::LAN {
            tokio::spawn(self.dialer.clone().keep_direct(connection.clone()));
        }
        self.connections
            .insert(key, PeerConnection::new(connection, is_member, self.inbox.clone()));
        true
    }

    fn dial(&self, key: Key, contact: &Contact) -> DialTask {
        let (dialer, events) = (self.dialer.clone(), self.inbox.events.clone());
        let contact = contact.clone();
        DialTask(tokio::spawn(async move {
            let event = match dialer.dial(key, &contact).await {
                DialOutcome::Connected(connection) => ConnectionEvent::Opened(connection),
                DialOutcome::Rejected => ConnectionEvent::Rejected(key),
                DialOutcome::Unreachable => return,
            };
            let _ = events.send(event).await;
        }))
    }
}

impl Network for Mesh {
    /// Also dials the members that lack a connection, and closes those of old or surplus strangers.
    fn set_members(&mut self, members: &mut dyn Iterator<Item = (Key, Option<&Contact>)>) {
        let mut known = std::mem::take(&mut self.members);
        let now = Instant::now();
        for (key, contact) in members {
            let mut member = known.remove(&key).unwrap_or_default();

            member.dial.take_if(|dial| dial.0.is_finished());
            let is_due = member.next_dial.is_none_or(|at| now >= at);
            if is_due && member.dial.is_none() && !self.connections.contains_key(&key) {
                member.dial = contact.map(|contact| self.dial(key, contact));
                member.next_dial = Some(now + REDIAL_INTERVAL);
            }
            self.members.insert(key, member);
        }
        for (key, connection) in &self.connections {
            let is_member = self.members.contains_key(key);
            connection.set_member(is_member);
            if is_member {
                self.strangers.remove(key);
            } else if now >= *self.strangers.entry(*key).or_insert(now) + STRANGER_TIMEOUT {
                connection.close();
            }
        }
        let mut strangers: Vec<_> =
            self.strangers.iter().map(|(key, since)| (since, key)).collect();
        strangers.sort_unstable();
        let surplus = strangers.iter().rev().skip(MAX_STRANGERS);
        surplus.filter_map(|(_, key)| self.connections.get(key)).for_each(PeerConnection::close);
    }

    fn send_message(&mut self, to: Key, message: Vec<u8>) {
        if let Some(connection) = self.connection(to) {
            connection.send_message(message);
        }
    }

    fn send_transfer(&mut self, to: Key, transfer: Vec<u8>) {
        if let Some(connection) = self.connection(to) {
            connection.send_transfer(transfer);
        }
    }

    fn send_datagrams(&mut self, to: Key, datagrams: &[Bytes]) {
        if let Some(connection) = self.connection(to) {
            // Datagrams that are handed over together share a packet.
            let _ = connection.quic.send_many_datagrams(datagrams);
        }
    }

    fn take_datagrams(&mut self) -> Vec<(Key, Bytes)> {
        (0..self.datagrams.len()).map_while(|_| self.datagrams.try_recv().ok()).collect()
    }

    fn links(&self) -> Vec<Link> {
        self.connections.values().filter_map(PeerConnection::link).collect()
    }

    fn contact(&mut self) -> Contact {
        let address = self.endpoint.addr();
        let has_several_relays = crate::relay::urls(&self.relay).len() > 1;
        Contact {
            relay: address
                .relay_urls()
                .next()
                .filter(|_| has_several_relays)
                .map(ToString::to_string),
            sockets: self.addresses.choose(address.ip_addrs().copied().collect()),
            spectator_server: self.spectator_endpoint.as_ref().map(own_key),
        }
    }

    fn sockets(&self) -> Vec<SocketAddr> {
        self.endpoint.bound_sockets()
    }

    fn lacks_relay(&self) -> bool {
        self.relay != Relay::LAN
            && !self.endpoint.home_relay_status().get().iter().any(|relay| relay.is_connected())
    }

    fn is_throttled(&self) -> bool {
        self.endpoint.metrics().socket.relay_conns_ratelimited.get() > 0
    }

    fn serve_match(&mut self, setup: &Setup) -> Option<Box<dyn SpectatorFeed>> {
        self.spectator_server.open(setup)
    }

    fn keep_spectators(&mut self, other_servers: Vec<(Key, Contact)>) {
        self.spectator_server.keep_alive(other_servers);
    }

    fn announce_pause(&mut self, paused_by: Option<Peer>) {
        self.spectator_server.set_pause(paused_by);
    }

    fn spectators(&self) -> usize {
        self.spectator_server.spectators()
    }
}

async fn accept_connections(
    endpoint: Endpoint,
    alpns: Alpns,
    events: mpsc::Sender<ConnectionEvent>,
    spectator_server: Arc<SpectatorServer>,
) {
    let own = own_key(&endpoint);
    let handshakes = Arc::new(Semaphore::new(MAX_HANDSHAKES));
    while let Some(incoming) = endpoint.accept().await {
        // Under load a client must validate its address, so spoofed ones cannot take every slot.
        if handshakes.available_permits() < MAX_HANDSHAKES / 2 && !incoming.remote_addr_validated()
        {
            let _ = incoming.retry();
            continue;
        }
        let Ok(permit) = handshakes.clone().try_acquire_owned() else {
            incoming.ignore();
            continue;
        };
        let (alpns, events, spectator_server) =
            (alpns.clone(), events.clone(), spectator_server.clone());
        tokio::spawn(async move {
            match timeout(IDLE_TIMEOUT, incoming).await {
                Ok(Ok(new)) if new.alpn() == alpns.game => {
                    _ = events.send(ConnectionEvent::Opened(new)).await
                }
                Ok(Ok(new)) if new.alpn() == alpns.probe => {
                    _ = timeout(IDLE_TIMEOUT, new.closed()).await
                }
                Ok(Ok(new)) => drop(tokio::spawn(spectator_server.serve(new, own))),
                _ => {}
            }
            drop(permit);
        });
    }
}

/// The start of a key, which is enough to tell peers apart in the log.
fn short(key: Key) -> String {
    format!("{key:.8}")
}
