//! Keeps one connection to each member, and a few to strangers for a short while.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use gemlock_core::{Identity, Key};
use gemlock_net::lobby::{Contact, Link, Pass};
use gemlock_runtime::online::NetworkEvent;
use iroh::endpoint::Connection;
use iroh::{Endpoint, Watcher};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};

use crate::addresses::Shortlist;
use crate::dialer::{Answer, Dialer};
use crate::endpoint::{self, Alpns, IDLE_TIMEOUT};
use crate::gallery::{self, Gallery};
use crate::wire::{Inbox, Note, Wire, key_of};
use crate::{Error, Relay};

const MAX_HANDSHAKES: usize = 64;
/// One more pushes out the stranger who has been here longest.
const MAX_STRANGERS: usize = 32;
const STRANGER_TIMEOUT: Duration = Duration::from_secs(10);

const MAX_QUEUED_NOTES: usize = 4;
const MAX_QUEUED_DATAGRAMS: usize = 1024;

/// The least time between two dials of one key. A dial itself repeats its call every second.
const REDIAL: Duration = Duration::from_millis(500);
/// The wait before dialling a peer that has replaced our connection. Another program with our key may
/// have called it, and would never get a word in if we called back at once.
const REPLACED_BACKOFF: Duration = Duration::from_secs(3);
/// Two connections that open within this time are taken for calls that crossed.
const CROSSING: Duration = Duration::from_secs(2);
/// How long we wait for the peers to confirm that we have gone.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

pub(crate) struct Mesh {
    pub(crate) endpoint: Endpoint,
    /// In a match with a relay, spectators call this one. It has no socket, and so no address to give
    /// away.
    gallery_endpoint: Option<Endpoint>,
    relay: Relay,
    dialer: Dialer,
    shortlist: Shortlist,
    inbox: Inbox,
    notes: mpsc::Receiver<Note>,
    datagrams: mpsc::Receiver<(Key, Bytes)>,
    wires: BTreeMap<Key, Wire>,
    members: BTreeMap<Key, Member>,
    /// The connected keys that are no members, and since when.
    strangers: BTreeMap<Key, Instant>,
}

#[derive(Default)]
struct Member {
    contact: Option<Contact>,
    dial: Option<Dial>,
    /// No dial starts before this.
    next_dial: Option<Instant>,
}

/// A call that is hung up when it is dropped.
struct Dial(JoinHandle<()>);

impl Drop for Dial {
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
        gallery: &Arc<Gallery>,
        sockets: &[SocketAddr],
        former: &[SocketAddr],
    ) -> Result<Self, Error> {
        let (alpns, is_lan) = (Alpns::new(relay, pass), *relay == Relay::LAN);
        let offered = [&alpns.game[..], if is_lan { gallery::ALPN } else { &alpns.probe[..] }];
        let endpoint = endpoint::open(identity, relay, &offered, sockets, former).await?;
        let gallery_endpoint = if is_lan {
            None
        } else {
            let identity = gallery::identity(identity, pass);
            Some(endpoint::open(&identity, relay, &[gallery::ALPN], &[], &[]).await?)
        };
        let (notes_in, notes) = mpsc::channel(MAX_QUEUED_NOTES);
        let (datagrams_in, datagrams) = mpsc::channel(MAX_QUEUED_DATAGRAMS);
        for endpoint in gallery_endpoint.iter().chain([&endpoint]).cloned() {
            tokio::spawn(answer_calls(endpoint, alpns.clone(), notes_in.clone(), gallery.clone()));
        }
        Ok(Self {
            dialer: Dialer::new(endpoint.clone(), relay.clone(), alpns),
            endpoint,
            gallery_endpoint,
            relay: relay.clone(),
            shortlist: Shortlist::default(),
            inbox: Inbox { notes: notes_in, datagrams: datagrams_in },
            notes,
            datagrams,
            wires: BTreeMap::new(),
            members: BTreeMap::new(),
            strangers: BTreeMap::new(),
        })
    }

    /// Waits until players and spectators can reach us at a relay, if the match has one.
    pub(crate) async fn online(&self) {
        if let Some(gallery_endpoint) = &self.gallery_endpoint {
            tokio::join!(self.endpoint.online(), gallery_endpoint.online());
        }
    }

    /// Where we can be reached now.
    pub(crate) fn contact(&mut self) -> Contact {
        let address = self.endpoint.addr();
        let relay =
            address.relay_urls().next().filter(|_| crate::relay::urls(&self.relay).len() > 1);
        Contact {
            relay: relay.map(ToString::to_string),
            sockets: self.shortlist.choose(address.ip_addrs().copied().collect()),
            gallery: self.gallery_endpoint.as_ref().map(|endpoint| Key(*endpoint.id().as_bytes())),
        }
    }

    /// Sets who the members are, dials those that lack a connection, and drops old strangers.
    pub(crate) fn keep<'a>(&mut self, company: impl Iterator<Item = (Key, Option<&'a Contact>)>) {
        let mut known = std::mem::take(&mut self.members);
        let now = Instant::now();
        for (key, contact) in company {
            let mut member = known.remove(&key).unwrap_or_default();
            if member.contact.as_ref() != contact {
                member.contact = contact.cloned();
            }
            member.dial.take_if(|dial| dial.0.is_finished());
            let is_due = member.next_dial.is_none_or(|at| now >= at);
            if is_due && member.dial.is_none() && !self.wires.contains_key(&key) {
                member.dial = contact.map(|contact| self.dial(key, contact));
                member.next_dial = Some(now + REDIAL);
            }
            self.members.insert(key, member);
        }
        for (key, wire) in &self.wires {
            let is_member = self.members.contains_key(key);
            wire.set_member(is_member);
            if is_member {
                self.strangers.remove(key);
            } else if now >= *self.strangers.entry(*key).or_insert(now) + STRANGER_TIMEOUT {
                wire.cut();
            }
        }
        let mut strangers: Vec<_> =
            self.strangers.iter().map(|(key, since)| (since, key)).collect();
        strangers.sort_unstable();
        let surplus = strangers.iter().rev().skip(MAX_STRANGERS);
        surplus.filter_map(|(_, key)| self.wires.get(key)).for_each(Wire::cut);
    }

    #[cfg(test)]
    pub(crate) fn next_dial(&self, key: Key) -> Option<Instant> {
        self.members.get(&key)?.next_dial
    }

    /// Hangs up every connection and call, so that each member is dialled afresh.
    pub(crate) fn redial(&mut self) {
        self.wires.values().for_each(Wire::cut);
        for member in self.members.values_mut() {
            (member.dial, member.next_dial) = (None, None);
        }
    }

    /// The next thing that happens. Nothing is lost if the future is dropped.
    pub(crate) async fn next(&mut self) -> NetworkEvent {
        loop {
            match self.notes.recv().await.expect("the mesh holds a sender") {
                Note::Opened(connection) => {
                    let key = key_of(&connection);
                    if self.adopt(key, connection) {
                        return NetworkEvent::Connected(key);
                    }
                }
                Note::Message(key, id, message) if self.is_current(key, id) => {
                    return NetworkEvent::Message(key, message);
                }
                Note::Rejected(key) => return NetworkEvent::Rejected(key),
                Note::Parcel(key, parcel) => return NetworkEvent::Transfer(key, parcel),
                Note::Closed { key, id, was_replaced } if self.is_current(key, id) => {
                    if let Some(member) = self.members.get_mut(&key).filter(|_| was_replaced) {
                        member.next_dial = Some(Instant::now() + REPLACED_BACKOFF);
                    }
                    self.wires.remove(&key);
                    self.strangers.remove(&key);
                    return NetworkEvent::Disconnected(key);
                }
                Note::Message(..) | Note::Closed { .. } => {}
            }
        }
    }

    /// The datagrams that have arrived by now.
    pub(crate) fn datagrams(&mut self) -> impl Iterator<Item = (Key, Bytes)> {
        let waiting = self.datagrams.len();
        std::iter::from_fn(|| self.datagrams.try_recv().ok()).take(waiting)
    }

    pub(crate) fn wire(&self, key: Key) -> Option<&Wire> {
        self.wires.get(&key)
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = Link> {
        self.wires.values().filter_map(Wire::link)
    }

    /// Whether the match has a relay that we do not reach.
    pub(crate) fn lacks_relay(&self) -> bool {
        self.relay != Relay::LAN
            && !self.endpoint.home_relay_status().get().iter().any(|relay| relay.is_connected())
    }

    /// Whether a relay has said that it holds back what we send.
    pub(crate) fn is_throttled(&self) -> bool {
        self.endpoint.metrics().socket.relay_conns_ratelimited.get() > 0
    }

    pub(crate) fn is_isolated(&self) -> bool {
        self.wires.is_empty() && self.lacks_relay()
    }

    pub(crate) async fn close(self) {
        drop((self.notes, self.datagrams, self.members));
        for farewell in self.wires.into_values().map(Wire::finish).collect::<Vec<_>>() {
            farewell.await;
        }
        let gallery = async {
            if let Some(endpoint) = &self.gallery_endpoint {
                endpoint.close().await;
            }
        };
        let all = async { tokio::join!(self.endpoint.close(), self.dialer.close(), gallery) };
        let _ = timeout(CLOSE_TIMEOUT, all).await;
    }

    fn is_current(&self, key: Key, id: usize) -> bool {
        self.wires.get(&key).is_some_and(|wire| wire.connection.stable_id() == id)
    }

    /// A new connection replaces the old, whose other end may have restarted. Of two calls that
    /// crossed, both ends keep the one that the lower key made.
    fn adopt(&mut self, key: Key, connection: Connection) -> bool {
        if let Some(old) = self.wires.get(&key) {
            let is_ours_preferred = *self.endpoint.id().as_bytes() < key.0;
            let is_preferred = |call: &Connection| call.side().is_client() == is_ours_preferred;
            let is_fresh =
                old.opened.elapsed() < CROSSING && old.connection.close_reason().is_none();
            if is_fresh && is_preferred(&old.connection) && !is_preferred(&connection) {
                return false;
            }
            old.cut_as_replaced();
        }
        let member = self.members.get_mut(&key);
        let is_member = member.is_some();
        if let Some(member) = member {
            member.dial = None;
            member.next_dial = member.next_dial.min(Some(Instant::now() + REDIAL));
        }
        // Only the end that called can punch holes.
        if connection.side().is_client() && self.relay != Relay::LAN {
            tokio::spawn(self.dialer.clone().keep_direct(connection.clone()));
        }
        self.wires.insert(key, Wire::new(connection, is_member, self.inbox.clone()));
        true
    }

    fn dial(&self, key: Key, contact: &Contact) -> Dial {
        let (dialer, notes) = (self.dialer.clone(), self.inbox.notes.clone());
        let contact = contact.clone();
        Dial(tokio::spawn(async move {
            let note = match dialer.dial(key, &contact).await {
                Answer::Connected(connection) => Note::Opened(connection),
                Answer::Rejected => Note::Rejected(key),
                Answer::None => return,
            };
            let _ = notes.send(note).await;
        }))
    }
}

async fn answer_calls(
    endpoint: Endpoint,
    alpns: Alpns,
    notes: mpsc::Sender<Note>,
    gallery: Arc<Gallery>,
) {
    let own = Key(*endpoint.id().as_bytes());
    let handshakes = Arc::new(Semaphore::new(MAX_HANDSHAKES));
    while let Some(call) = endpoint.accept().await {
        // When it is busy, a caller first proves its address, so forged ones cannot fill the rest.
        if handshakes.available_permits() < MAX_HANDSHAKES / 2 && !call.remote_addr_validated() {
            let _ = call.retry();
            continue;
        }
        let Ok(permit) = handshakes.clone().try_acquire_owned() else {
            call.ignore();
            continue;
        };
        let (alpns, notes, gallery) = (alpns.clone(), notes.clone(), gallery.clone());
        tokio::spawn(async move {
            match timeout(IDLE_TIMEOUT, call).await {
                Ok(Ok(call)) if call.alpn() == alpns.game => {
                    drop(notes.send(Note::Opened(call)).await)
                }
                Ok(Ok(call)) if call.alpn() == alpns.probe => {
                    drop(timeout(IDLE_TIMEOUT, call.closed()).await)
                }
                Ok(Ok(call)) => drop(tokio::spawn(gallery.serve(call, own))),
                _ => {}
            }
            drop(permit);
        });
    }
}
