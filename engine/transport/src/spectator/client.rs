//! The spectator's side: receives a match from any of its peers, and moves on when one fails.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use gemlock_core::replay::{MAX_BYTES, Replay, Tail};
use gemlock_core::{Identity, Key, MAX_PEERS, Peer};
use gemlock_net::lobby::{Contact, PROTOCOL_VERSION};
use iroh::endpoint::{Connection, RecvStream};
use iroh::{Endpoint, EndpointId};
use tokio::time::{Instant, sleep, timeout};

use super::{ALPN, SILENCE_TIMEOUT, ServerMessage, Subscription, encode};
use crate::{Error, Invite, Relay, SpectateError, endpoint};

/// Give up after failing for this long, if no peer has ever served us.
const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_secs(8);
/// Give up after failing for this long, if a peer has served us before.
const ABANDON_TIMEOUT: Duration = Duration::from_secs(30);
/// Open a new endpoint after failing for this long. After an outage or a system sleep, the old one
/// may be slow to find its relay again.
const REOPEN_INTERVAL: Duration = Duration::from_secs(10);
const DIAL_TIMEOUT: Duration = Duration::from_secs(3);
const REDIAL_INTERVAL: Duration = Duration::from_millis(200);
/// A failed attempt that took longer than this spanned a system sleep.
const MAX_ATTEMPT_TIME: Duration = DIAL_TIMEOUT.saturating_add(Duration::from_secs(2));

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum SpectatorEvent<'a> {
    /// The server is still there, and has nothing new.
    Heartbeat,
    /// This peer has paused the match. It replaces each heartbeat during the pause.
    Paused(Peer),
    /// More of the match's replay. The first bytes hold its whole header.
    Bytes(&'a [u8]),
    /// The server is gone, and we are dialling the others.
    Searching,
}

/// Follows the match of a player's or spectator's invite until its replay is complete, or
/// `on_event` returns `false`. It blocks, and calls `on_event` at least every few seconds. Each run
/// has a new key, so players do not learn who watches. With a relay, all traffic goes through that,
/// and `bind` is ignored.
pub(crate) fn spectate(
    invite: &Invite,
    bind: Option<SocketAddr>,
    on_event: impl FnMut(SpectatorEvent<'_>) -> bool,
) -> Result<(), Error> {
    let (runtime, identity) = (crate::runtime()?, Identity::from_secret(crate::random()?));
    let result = runtime.block_on(async {
        let invite = invite.for_spectators();
        let sockets = if invite.relay == Relay::LAN { endpoint::sockets(bind) } else { Vec::new() };
        let endpoint = endpoint::open(&identity, &invite.relay, &[], &sockets, &[]).await?;
        let mut spectator = Spectator {
            peers: [(invite.host, invite.contact.clone())].into(),
            invite,
            identity,
            sockets,
            endpoint,
            replay: None,
            on_event,
            messages_received: 0,
        };
        let result = spectator.follow().await;
        let _ = timeout(REDIAL_INTERVAL, spectator.endpoint.close()).await;
        Ok(result?)
    });
    runtime.shutdown_background();
    result
}

struct Spectator<F> {
    invite: Invite,
    identity: Identity,
    sockets: Vec<SocketAddr>,
    endpoint: Endpoint,
    /// The known servers, in the order in which they are dialled.
    peers: VecDeque<(Key, Contact)>,
    replay: Option<Replay>,
    on_event: F,
    /// The number of messages from servers that had admitted us.
    messages_received: u64,
}

/// The failed attempts since we were last served, or woke up. Only the time that they took counts,
/// so it does not matter whether the clock runs during a system sleep.
#[derive(Default)]
struct Search {
    attempts: usize,
    spent: Duration,
}

impl Search {
    /// Returns whether it is time for a new endpoint.
    fn on_failed_attempt(&mut self, took: Duration) -> bool {
        if took > MAX_ATTEMPT_TIME {
            *self = Self::default();
            return false;
        }
        let intervals = |search: &Self| search.spent.as_secs() / REOPEN_INTERVAL.as_secs();
        let before = intervals(self);
        self.attempts += 1;
        self.spent += took;
        intervals(self) > before
    }

    /// Whether the search has timed out and has tried each peer.
    fn is_exhausted(&self, timeout: Duration, peers: usize) -> bool {
        self.spent >= timeout && self.attempts >= peers
    }
}

impl<F: FnMut(SpectatorEvent<'_>) -> bool> Spectator<F> {
    async fn follow(&mut self) -> Result<(), SpectateError> {
        let (mut search, mut failure) = (Search::default(), SpectateError::Unreachable);
        loop {
            let (key, contact) = self.peers[0].clone();
            self.peers.rotate_left(1);
            let (started, received_before) = (Instant::now(), self.messages_received);
            let result = match timeout(DIAL_TIMEOUT, self.subscribe(key, &contact)).await {
                Ok(Some((_connection, stream))) => self.receive(key, stream).await,
                _ => Err(SpectateError::Unreachable),
            };
            let was_served = self.messages_received > received_before;
            match result {
                Ok(()) => return Ok(()),
                Err(SpectateError::Unreachable) if was_served => failure = SpectateError::Deserted,
                Err(SpectateError::Unreachable) => {}
                Err(error) if self.peers.len() == 1 && error != SpectateError::Full => {
                    return Err(error);
                }
                Err(error) => failure = error,
            }
            if !(self.on_event)(SpectatorEvent::Searching) {
                return Ok(());
            }
            sleep(REDIAL_INTERVAL).await;
            if was_served {
                search = Search::default();
                continue;
            }
            let needs_endpoint = search.on_failed_attempt(started.elapsed());
            let limit =
                if self.messages_received > 0 { ABANDON_TIMEOUT } else { FIRST_ANSWER_TIMEOUT };
            if search.is_exhausted(limit, self.peers.len()) {
                return Err(failure);
            }
            if needs_endpoint {
                self.reopen().await;
            }
        }
    }

    /// The old endpoint stays if no other opens, as when a port was asked for by number.
    async fn reopen(&mut self) {
        let opened =
            endpoint::open(&self.identity, &self.invite.relay, &[], &self.sockets, &[]).await;
        if let Ok(fresh) = opened {
            let old = std::mem::replace(&mut self.endpoint, fresh);
            tokio::spawn(async move { old.close().await });
        }
    }

    async fn subscribe(&self, key: Key, contact: &Contact) -> Option<(Connection, RecvStream)> {
        // A server may have moved to any of the relays.
        let server = EndpointId::from_bytes(&key.0).ok()?;
        let address =
            endpoint::address(server, &contact.sockets, crate::relay::urls(&self.invite.relay));
        let connection = self.endpoint.connect(address, ALPN).await.ok()?;
        let request = Subscription {
            proof: self.invite.pass.prove(self.identity.key(), key),
            position: self.replay.as_ref().map(|replay| (replay.setup().match_id, replay.frames())),
        };
        // A stream that is dropped is finished.
        connection.open_uni().await.ok()?.write_all(&encode(&request)?).await.ok()?;
        let stream = connection.accept_uni().await.ok()?;
        Some((connection, stream))
    }

    /// Returns `Ok` when the replay is complete or `on_event` has asked to stop.
    async fn receive(&mut self, server: Key, mut stream: RecvStream) -> Result<(), SpectateError> {
        // Even a full server sends one heartbeat, so only a second message means we are admitted.
        let mut is_admitted = false;
        loop {
            let goes_on = match read(&mut stream).await? {
                ServerMessage::Heartbeat { other_servers, paused_by } => {
                    self.learn_servers(server, other_servers);
                    match paused_by {
                        // Report a pause in the first heartbeat too, or the match would first seem
                        // to run.
                        Some(peer) if self.messages_received == 0 || is_admitted => {
                            (self.on_event)(SpectatorEvent::Paused(peer))
                        }
                        _ => !is_admitted || (self.on_event)(SpectatorEvent::Heartbeat),
                    }
                }
                ServerMessage::Blocks(blocks) => {
                    let is_complete = self.append(&blocks).ok_or(SpectateError::Garbled)?;
                    is_admitted = true;
                    (self.on_event)(SpectatorEvent::Bytes(&blocks)) && !is_complete
                }
                ServerMessage::WrongInvite => return Err(SpectateError::WrongInvite),
                ServerMessage::Full => return Err(SpectateError::Full),
                ServerMessage::MatchGone => return Err(SpectateError::Deserted),
            };
            if !goes_on {
                return Ok(());
            }
            if std::mem::replace(&mut is_admitted, true) {
                self.messages_received += 1;
            }
        }
    }

    /// Updates the known servers from a heartbeat. New ones are dialled first.
    fn learn_servers(&mut self, server: Key, other_servers: Vec<(Key, Contact)>) {
        let valid = other_servers
            .into_iter()
            .filter(|(key, contact)| *key != server && contact.is_bounded());
        for (key, contact) in valid.take(MAX_PEERS) {
            match self.peers.iter_mut().find(|(known, _)| *known == key) {
                Some(known) => known.1 = contact,
                None => self.peers.push_front((key, contact)),
            }
        }
        self.peers.truncate(2 * MAX_PEERS);
    }

    /// Appends blocks, and returns whether the replay is now complete. If they are not whole blocks
    /// that continue it, it keeps nothing and returns `None`.
    fn append(&mut self, blocks: &[u8]) -> Option<bool> {
        let Some(replay) = &mut self.replay else {
            self.replay = Replay::from_bytes(blocks.into()).ok().filter(is_whole);
            return self.replay.as_ref().map(Replay::is_complete);
        };
        let size = replay.size_bytes();
        if replay.extend(blocks).is_ok() && is_whole(replay) {
            return Some(replay.is_complete());
        }
        self.replay = Replay::from_bytes(replay.bytes()[..size].into()).ok();
        None
    }
}

fn is_whole(replay: &Replay) -> bool {
    match replay.tail() {
        Tail::Complete(_) => true,
        Tail::CutShort => replay.size_through(replay.frames()) == replay.size_bytes(),
        Tail::Damaged { .. } => false,
    }
}

async fn read(stream: &mut RecvStream) -> Result<ServerMessage, SpectateError> {
    let mut fill = async |bytes: &mut [u8]| {
        let read = timeout(SILENCE_TIMEOUT, stream.read_exact(bytes)).await;
        read.ok().and_then(Result::ok).ok_or(SpectateError::Unreachable)
    };
    let mut length = [0; 4];
    fill(&mut length).await?;
    let length =
        Some(u32::from_le_bytes(length) as usize).filter(|&length| length <= MAX_BYTES + 16);
    let mut bytes = vec![0; length.ok_or(SpectateError::Garbled)?];
    for slice in bytes.chunks_mut(4 << 10) {
        fill(slice).await?;
    }
    let body =
        bytes.strip_prefix(&PROTOCOL_VERSION.to_le_bytes()).ok_or(SpectateError::OtherVersion)?;
    postcard::from_bytes(body).map_err(|_| SpectateError::Garbled)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of further failed attempts until the search gives up.
    fn attempts_left(mut search: Search, peers: usize) -> usize {
        let gives_up = |_: &usize| {
            search.on_failed_attempt(DIAL_TIMEOUT + REDIAL_INTERVAL);
            search.is_exhausted(ABANDON_TIMEOUT, peers)
        };
        (1..).find(gives_up).unwrap()
    }

    #[test]
    fn a_search_lasts_30_s_and_until_each_peer_has_been_dialled() {
        assert_eq!([2, 14].map(|peers| attempts_left(Search::default(), peers)), [10, 14]);
    }

    #[test]
    fn a_search_starts_again_after_a_sleep() {
        let mut search = Search { attempts: 9, spent: Duration::from_secs(29) };
        search.on_failed_attempt(Duration::from_secs(3600));
        assert!(!search.is_exhausted(ABANDON_TIMEOUT, 2));
        assert_eq!(attempts_left(search, 2), 10);
    }
}
