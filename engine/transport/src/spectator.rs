//! Follows a match from outside, fed by whichever peer will.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use gemlock_core::replay::{MAX_BYTES, Replay, Tail};
use gemlock_core::{Identity, Key, MAX_PEERS, Peer};
use gemlock_net::lobby::{Contact, PROTOCOL_VERSION};
use iroh::endpoint::{Connection, RecvStream};
use iroh::{Endpoint, EndpointId};
use tokio::time::{Instant, sleep, timeout};

use crate::gallery::{ALPN, Call, SILENCE, Word};
use crate::{Error, Invite, Relay, SpectateError, endpoint};

/// Give up when the invite's peer has never answered, and has been called in vain for so long.
const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_secs(8);
/// Give up when we have been fed before, and all peers have been called in vain for so long.
const ABANDON_TIMEOUT: Duration = Duration::from_secs(30);
/// Open a new endpoint after calling in vain for so long. After an outage or a sleep, the old one
/// may be slow to find its relay again.
const REOPEN_INTERVAL: Duration = Duration::from_secs(10);
const DIAL_TIMEOUT: Duration = Duration::from_secs(3);
const REDIAL: Duration = Duration::from_millis(200);
/// A failed call that took longer spanned a sleep of this program.
const LONGEST_CALL: Duration = DIAL_TIMEOUT.saturating_add(Duration::from_secs(2));

/// What a spectator hears.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Sighting<'a> {
    /// A peer still feeds us, and has nothing new.
    Pulse,
    /// A peer still feeds us, and this one has paused the match. It comes in place of each pulse.
    Paused(Peer),
    /// More of the match's replay. The first bytes hold its whole header.
    Bytes(&'a [u8]),
    /// The peer that fed us is gone, and we call the others.
    Searching,
}

/// Follows the match of an invite of either kind until its replay is complete, or until `hear`
/// returns `false`. It blocks, and calls `hear` every few seconds at least. Each call has a new key,
/// so players do not learn who watches. If the match has a relay, all goes through that, and `bind`
/// is not used.
pub(crate) fn spectate(
    invite: &Invite,
    bind: Option<SocketAddr>,
    hear: impl FnMut(Sighting<'_>) -> bool,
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
            hear,
            words_heard: 0,
        };
        let result = spectator.follow().await;
        let _ = timeout(REDIAL, spectator.endpoint.close()).await;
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
    /// In the order in which they are called.
    peers: VecDeque<(Key, Contact)>,
    replay: Option<Replay>,
    hear: F,
    /// How many came from peers that had given us a place.
    words_heard: u64,
}

/// The calls that have failed since we were last fed, or woke up. Only the time that they took
/// counts, so it does not matter whether the clock runs on during a sleep.
#[derive(Default)]
struct Search {
    calls: usize,
    spent: Duration,
}

impl Search {
    /// Returns whether it is time for a new endpoint.
    fn on_failed_call(&mut self, took: Duration) -> bool {
        if took > LONGEST_CALL {
            *self = Self::default();
            return false;
        }
        let intervals = |search: &Self| search.spent.as_secs() / REOPEN_INTERVAL.as_secs();
        let before = intervals(self);
        self.calls += 1;
        self.spent += took;
        intervals(self) > before
    }

    /// Whether it has lasted its time, and has tried each peer.
    fn is_exhausted(&self, timeout: Duration, peers: usize) -> bool {
        self.spent >= timeout && self.calls >= peers
    }
}

impl<F: FnMut(Sighting<'_>) -> bool> Spectator<F> {
    async fn follow(&mut self) -> Result<(), SpectateError> {
        let (mut search, mut failure) = (Search::default(), SpectateError::Unreachable);
        loop {
            let (key, contact) = self.peers[0].clone();
            self.peers.rotate_left(1);
            let (started, heard_before) = (Instant::now(), self.words_heard);
            let heard = match timeout(DIAL_TIMEOUT, self.call(key, &contact)).await {
                Ok(Some((_connection, stream))) => self.listen(key, stream).await,
                _ => Err(SpectateError::Unreachable),
            };
            let was_fed = self.words_heard > heard_before;
            match heard {
                Ok(()) => return Ok(()),
                Err(SpectateError::Unreachable) if was_fed => failure = SpectateError::Deserted,
                Err(SpectateError::Unreachable) => {}
                Err(error) if self.peers.len() == 1 && error != SpectateError::Full => {
                    return Err(error);
                }
                Err(error) => failure = error,
            }
            if !(self.hear)(Sighting::Searching) {
                return Ok(());
            }
            sleep(REDIAL).await;
            if was_fed {
                search = Search::default();
                continue;
            }
            let needs_endpoint = search.on_failed_call(started.elapsed());
            let limit = if self.words_heard > 0 { ABANDON_TIMEOUT } else { FIRST_ANSWER_TIMEOUT };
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

    async fn call(&self, key: Key, contact: &Contact) -> Option<(Connection, RecvStream)> {
        // A feeder may have moved to any of the relays.
        let feeder = EndpointId::from_bytes(&key.0).ok()?;
        let address =
            endpoint::address(feeder, &contact.sockets, crate::relay::urls(&self.invite.relay));
        let connection = self.endpoint.connect(address, ALPN).await.ok()?;
        let call = Call {
            proof: self.invite.pass.prove(Key(*self.endpoint.id().as_bytes()), key),
            has: self.replay.as_ref().map(|replay| (replay.setup().match_id, replay.frames())),
        };
        let call = postcard::to_extend(&call, PROTOCOL_VERSION.to_le_bytes().to_vec()).ok()?;
        // A stream that is dropped is finished.
        connection.open_uni().await.ok()?.write_all(&call).await.ok()?;
        let stream = connection.accept_uni().await.ok()?;
        Some((connection, stream))
    }

    /// Returns `Ok` when there is nothing more to do.
    async fn listen(&mut self, feeder: Key, mut stream: RecvStream) -> Result<(), SpectateError> {
        // A peer that turns us away names its company first.
        let mut is_admitted = false;
        loop {
            let goes_on = match read(&mut stream).await? {
                Word::Pulse { company, paused_by } => {
                    self.meet(feeder, company);
                    match paused_by {
                        // One who joins during a pause must not be told first that the match runs.
                        Some(peer) if self.words_heard == 0 || is_admitted => {
                            (self.hear)(Sighting::Paused(peer))
                        }
                        _ => !is_admitted || (self.hear)(Sighting::Pulse),
                    }
                }
                Word::Blocks(blocks) => {
                    let is_complete = self.take(&blocks).ok_or(SpectateError::Garbled)?;
                    is_admitted = true;
                    (self.hear)(Sighting::Bytes(&blocks)) && !is_complete
                }
                Word::WrongInvite => return Err(SpectateError::WrongInvite),
                Word::Full => return Err(SpectateError::Full),
                Word::Gone => return Err(SpectateError::Deserted),
            };
            if !goes_on {
                return Ok(());
            }
            if std::mem::replace(&mut is_admitted, true) {
                self.words_heard += 1;
            }
        }
    }

    /// Takes a feeder's word for where the others are. Those that it does not name are called last.
    fn meet(&mut self, feeder: Key, company: Vec<(Key, Contact)>) {
        let sound =
            company.into_iter().filter(|(key, contact)| *key != feeder && contact.is_bounded());
        for (key, contact) in sound.take(MAX_PEERS) {
            match self.peers.iter_mut().find(|(known, _)| *known == key) {
                Some(known) => known.1 = contact,
                None => self.peers.push_front((key, contact)),
            }
        }
        self.peers.truncate(2 * MAX_PEERS);
    }

    /// Returns whether the replay is now complete. `None`, and nothing is kept, unless the bytes are
    /// whole blocks that can follow.
    fn take(&mut self, blocks: &[u8]) -> Option<bool> {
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

async fn read(stream: &mut RecvStream) -> Result<Word, SpectateError> {
    let mut fill = async |bytes: &mut [u8]| {
        timeout(SILENCE, stream.read_exact(bytes))
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or(SpectateError::Unreachable)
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

    /// How many more calls that get no answer it takes to give up.
    fn calls_left(mut search: Search, peers: usize) -> usize {
        let gives_up = |_: &usize| {
            search.on_failed_call(DIAL_TIMEOUT + REDIAL);
            search.is_exhausted(ABANDON_TIMEOUT, peers)
        };
        (1..).find(gives_up).unwrap()
    }

    #[test]
    fn a_search_lasts_30_s_and_until_each_peer_has_been_called() {
        assert_eq!([2, 14].map(|peers| calls_left(Search::default(), peers)), [10, 14]);
    }

    #[test]
    fn a_search_starts_again_after_a_sleep() {
        let mut search = Search { calls: 9, spent: Duration::from_secs(29) };
        search.on_failed_call(Duration::from_secs(3600));
        assert!(!search.is_exhausted(ABANDON_TIMEOUT, 2));
        assert_eq!(calls_left(search, 2), 10);
    }
}
