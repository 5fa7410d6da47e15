//! Follows a match from outside, fed by whichever peer will.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use gemlock_core::replay::{MAX_BYTES, Replay, Tail};
use gemlock_core::{Identity, Key, MAX_PEERS};
use gemlock_net::lobby::{Contact, PROTOCOL_VERSION};
use iroh::Endpoint;
use iroh::endpoint::{Connection, RecvStream};
use tokio::time::{Instant, sleep, timeout};

use crate::gallery::{ALPN, Call, SILENCE, Word};
use crate::{Error, Invite, endpoint};

/// How long the invite's peer is called in vain, and how long all of them once one has answered.
const FIRST_PATIENCE: Duration = Duration::from_secs(8);
const PATIENCE: Duration = Duration::from_secs(30);
const DIAL_TIMEOUT: Duration = Duration::from_secs(3);
const REDIAL: Duration = Duration::from_millis(200);

/// What a spectator hears.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sighting<'a> {
    /// A peer still feeds us, and has nothing new.
    Pulse,
    /// More of the match's replay. The first bytes hold its whole header.
    Bytes(&'a [u8]),
    /// The peer that fed us is gone, and we call the others.
    Searching,
}

/// Why a spectator gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum SpectateError {
    #[error("the player whose invite this is cannot be reached: ask another for theirs")]
    Unreachable,
    #[error("no player can be reached any more")]
    Deserted,
    #[error("the invite is not for the match that runs there")]
    WrongInvite,
    #[error("every player feeds as many spectators as it can: ask for a broadcast")]
    Full,
    #[error("the players have another protocol version: you and they need the same")]
    OtherVersion,
    #[error("what the players send is no replay")]
    Garbled,
}

/// Follows the match of an invite of either kind until its replay is complete, or until `hear`
/// returns `false`. It blocks, and calls `hear` every few seconds at least. Each call has a new key,
/// so players do not learn who watches.
pub fn spectate(
    invite: &Invite,
    bind: Option<SocketAddr>,
    hear: impl FnMut(Sighting<'_>) -> bool,
) -> Result<(), Error> {
    let (runtime, identity) = (crate::runtime()?, Identity::from_secret(crate::random()?));
    let result = runtime.block_on(async {
        let endpoint =
            endpoint::open(&identity, &invite.relay, &endpoint::sockets(bind), &[]).await?;
        let mut spectator = Spectator {
            peers: [(invite.host, invite.contact.clone())].into(),
            invite: invite.for_spectators(),
            endpoint,
            replay: None,
            hear,
            fed_at: None,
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
    endpoint: Endpoint,
    /// In the order in which they are called.
    peers: VecDeque<(Key, Contact)>,
    replay: Option<Replay>,
    hear: F,
    fed_at: Option<Instant>,
}

impl<F: FnMut(Sighting<'_>) -> bool> Spectator<F> {
    async fn follow(&mut self) -> Result<(), SpectateError> {
        let (started, mut failure) = (Instant::now(), SpectateError::Unreachable);
        loop {
            let (key, contact) = self.peers[0].clone();
            self.peers.rotate_left(1);
            let fed_before = self.fed_at;
            let heard = match timeout(DIAL_TIMEOUT, self.call(key, &contact)).await {
                Ok(Some((_connection, stream))) => self.listen(key, stream).await,
                _ => Err(SpectateError::Unreachable),
            };
            match heard {
                Ok(()) => return Ok(()),
                Err(SpectateError::Unreachable) if self.fed_at > fed_before => {
                    failure = SpectateError::Deserted
                }
                Err(SpectateError::Unreachable) => {}
                Err(error) if self.peers.len() == 1 && error != SpectateError::Full => {
                    return Err(error);
                }
                Err(error) => failure = error,
            }
            if Instant::now() >= self.fed_at.map_or(started + FIRST_PATIENCE, |at| at + PATIENCE) {
                return Err(failure);
            }
            if !(self.hear)(Sighting::Searching) {
                return Ok(());
            }
            sleep(REDIAL).await;
        }
    }

    async fn call(&self, key: Key, contact: &Contact) -> Option<(Connection, RecvStream)> {
        let address = endpoint::address(key, contact, &self.invite.relay)?;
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
                Word::Company(company) => {
                    self.meet(feeder, company);
                    !is_admitted || (self.hear)(Sighting::Pulse)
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
                self.fed_at = Some(Instant::now());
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
