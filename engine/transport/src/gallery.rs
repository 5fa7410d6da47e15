//! Serves spectators. It runs beside the match and shares only the growing replay with it, so no
//! spectator can hold a player up. Each is a position in that replay, and has no queue.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gemlock_core::replay::{Replay, ReplayWriter};
use gemlock_core::{Frame, Identity, Key, Peer, Setup};
use gemlock_net::lobby::{Contact, MAX_STRANGER_BYTES, PROTOCOL_VERSION, Pass, Proof};
use gemlock_net::{End, FinalFrame};
use gemlock_runtime::lock;
use gemlock_runtime::online::SpectatorFeed;
use iroh::endpoint::{Connection, SendStream};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout};

use crate::wire::key_of;

pub(crate) const ALPN: &[u8] = b"gemlock spectator";
/// The spectators that one peer feeds. A larger audience is for a broadcast.
pub(crate) const MAX_SPECTATORS: u32 = 8;
/// Callers who have yet to show their pass.
const MAX_CALLERS: usize = 32;
const CALL_TIMEOUT: Duration = Duration::from_secs(3);
/// The finished matches that are kept through rematches, for spectators who were away at their end.
const MAX_FINISHED_MATCHES: usize = 8;

/// A spectator is sent at most so much in each [`TURN`].
const SLICE_BYTES: usize = 8 << 10;
const TURN: Duration = Duration::from_millis(100);
/// A spectator hears from its feeder so often, and turns to another after [`SILENCE`].
const PULSE: Duration = Duration::from_secs(1);
pub(crate) const SILENCE: Duration = Duration::from_secs(5);
/// A spectator who takes nothing for so long loses its place.
const FROZEN: Duration = Duration::from_secs(20);
/// How long a program that has played a match to its end waits for its spectators to have that.
const FAREWELL: Duration = Duration::from_secs(3);

/// What a spectator says, once. Like every [`Word`], it follows the protocol version.
#[derive(Serialize, Deserialize)]
pub(crate) struct Call {
    pub(crate) proof: Proof,
    /// The match that it follows, and the last frame that it has.
    pub(crate) has: Option<([u8; 16], Frame)>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Word {
    /// The feeder is still there. A pause is named here, since a delayed spectator runs out of frames
    /// long before the pause's record reaches it. It tells nothing else of the frames held back.
    Pulse {
        /// The other peers, who can take over.
        company: Vec<(Key, Contact)>,
        paused_by: Option<Peer>,
    },
    /// Whole blocks of the replay.
    Blocks(Vec<u8>),
    WrongInvite,
    Full,
    /// The spectator's match has given way to another.
    Gone,
}

pub(crate) struct Gallery {
    pass: Pass,
    places: Semaphore,
    callers: Semaphore,
    house: Mutex<House>,
}

struct House {
    /// The match that runs or ran last. A spectator keeps hold of its own.
    replay: Option<Arc<Mutex<Replay>>>,
    /// The complete matches before that one, the newest first.
    finished: VecDeque<Arc<Mutex<Replay>>>,
    company: Vec<(Key, Contact)>,
    /// When this peer last knew that it follows the match, or waits for one.
    in_step_at: Instant,
    paused_by: Option<Peer>,
}

/// Writes a match's final frames for the gallery.
pub(crate) struct Feed {
    writer: ReplayWriter<Vec<u8>>,
    replay: Arc<Mutex<Replay>>,
}

/// Under whose key a player feeds the spectators of a match with a relay. It stays the same after a
/// restart, so that their invites do.
pub(crate) fn identity(player: &Identity, pass: Pass) -> Identity {
    let material = [&player.secret()[..], &pass.0].concat();
    Identity::from_secret(blake3::derive_key("gemlock gallery identity", &material))
}

impl Gallery {
    pub(crate) fn new(players_pass: Pass) -> Arc<Self> {
        Arc::new(Self {
            pass: players_pass.for_spectators(),
            places: Semaphore::new(MAX_SPECTATORS as usize),
            callers: Semaphore::new(MAX_CALLERS),
            house: Mutex::new(House {
                replay: None,
                finished: VecDeque::new(),
                company: Vec::new(),
                in_step_at: Instant::now(),
                paused_by: None,
            }),
        })
    }

    /// A match begins. `None` if its setup cannot be recorded.
    pub(crate) fn open(&self, setup: &Setup) -> Option<Feed> {
        let mut writer = ReplayWriter::create(Vec::new(), setup).ok()?;
        let replay =
            Arc::new(Mutex::new(Replay::from_bytes(std::mem::take(writer.get_mut())).ok()?));
        let mut house = lock(&self.house);
        let earlier = house.replay.replace(replay.clone());
        if let Some(finished) = earlier.filter(|earlier| lock(earlier).is_complete()) {
            house.finished.push_front(finished);
            house.finished.truncate(MAX_FINISHED_MATCHES);
        }
        Some(Feed { writer, replay })
    }

    /// Spectators turn to another peer unless this is called several times a second.
    pub(crate) fn keep_open(&self, company: Vec<(Key, Contact)>) {
        let mut house = lock(&self.house);
        (house.company, house.in_step_at) = (company, Instant::now());
    }

    /// Notes who has paused the match, if anyone has.
    pub(crate) fn set_pause(&self, paused_by: Option<Peer>) {
        lock(&self.house).paused_by = paused_by;
    }

    pub(crate) fn spectators(&self) -> usize {
        MAX_SPECTATORS as usize - self.places.available_permits()
    }

    /// Lets the spectators have the end of the match, if it has one.
    pub(crate) async fn close(&self) {
        let replay = lock(&self.house).replay.clone();
        if replay.is_some_and(|replay| lock(&replay).is_complete()) {
            let _ = timeout(FAREWELL, self.places.acquire_many(MAX_SPECTATORS)).await;
        }
    }

    pub(crate) async fn serve(self: Arc<Self>, connection: Connection, own: Key) {
        self.converse(&connection, own).await;
        connection.close(0_u32.into(), b"");
    }

    async fn converse(&self, connection: &Connection, own: Key) -> Option<()> {
        let caller = self.callers.try_acquire().ok()?;
        let hear = async {
            let call =
                connection.accept_uni().await.ok()?.read_to_end(MAX_STRANGER_BYTES).await.ok()?;
            Some((call, connection.open_uni().await.ok()?))
        };
        let (call, mut stream) = timeout(CALL_TIMEOUT, hear).await.ok()??;
        let call = call
            .strip_prefix(&PROTOCOL_VERSION.to_le_bytes())
            .and_then(|call| postcard::from_bytes::<Call>(call).ok());
        let call = call.filter(|call| self.pass.is_proven(call.proof, key_of(connection), own));
        let place = call.as_ref().and_then(|_| self.places.try_acquire().ok());
        match (call, &place) {
            (None, _) => say(&mut stream, &Word::WrongInvite).await?,
            (Some(_), None) => {
                say(&mut stream, &self.pulse()).await?;
                say(&mut stream, &Word::Full).await?;
            }
            (Some(call), Some(_)) => {
                drop(caller);
                self.feed(&mut stream, call.has).await?;
            }
        }
        // The spectator hangs up when it has read all.
        stream.finish().ok()?;
        timeout(CALL_TIMEOUT, connection.closed()).await.ok().map(drop)
    }

    async fn feed(&self, stream: &mut SendStream, has: Option<([u8; 16], Frame)>) -> Option<()> {
        let (mut replay, mut sent, mut pulse_at) =
            (None, has.map(|(_, frame)| frame), Instant::now());
        loop {
            if Instant::now() >= pulse_at {
                pulse_at = Instant::now() + PULSE;
                say(stream, &self.pulse()).await?;
            }
            replay = replay.or_else(|| self.replay_for(has.map(|(id, _)| id)));
            if let Some(replay) = &replay {
                if has.is_some_and(|(id, _)| id != lock(replay).setup().match_id) {
                    return say(stream, &Word::Gone).await;
                }
                let (blocks, is_last) = public_blocks(&lock(replay), &mut sent);
                if !blocks.is_empty() {
                    say(stream, &Word::Blocks(blocks)).await?;
                }
                if is_last {
                    return Some(());
                }
            }
            if lock(&self.house).in_step_at.elapsed() > SILENCE {
                return Some(());
            }
            sleep(TURN).await;
        }
    }

    /// The finished match that a spectator follows, or else the latest.
    fn replay_for(&self, followed: Option<[u8; 16]>) -> Option<Arc<Mutex<Replay>>> {
        let house = lock(&self.house);
        let finished = house.finished.iter().find(|it| Some(lock(it).setup().match_id) == followed);
        finished.or(house.replay.as_ref()).cloned()
    }

    fn pulse(&self) -> Word {
        let house = lock(&self.house);
        Word::Pulse { company: house.company.clone(), paused_by: house.paused_by }
    }
}

/// What a spectator lacks and may have, and whether that is the end. Chunks end on the same frames
/// on every peer, so any of them can go on where another has stopped.
fn public_blocks(replay: &Replay, sent: &mut Option<Frame>) -> (Vec<u8>, bool) {
    let (public, start) = (
        replay.public_through(replay.spectator_delay_s()),
        sent.map_or(0, |sent| replay.size_through(sent)),
    );
    let end = if replay.is_complete() { replay.size_bytes() } else { replay.size_through(public) };
    *sent = (*sent).max(Some(public));
    (replay.bytes().get(start..end).unwrap_or_default().to_vec(), replay.is_complete())
}

async fn say(stream: &mut SendStream, word: &Word) -> Option<()> {
    let body = postcard::to_extend(word, PROTOCOL_VERSION.to_le_bytes().to_vec()).ok()?;
    let framed = [&(body.len() as u32).to_le_bytes()[..], &body].concat();
    for slice in framed.chunks(SLICE_BYTES) {
        timeout(FROZEN, stream.write_all(slice)).await.ok()?.ok()?;
        sleep(TURN * slice.len() as u32 / SLICE_BYTES as u32).await;
    }
    Some(())
}

impl SpectatorFeed for Feed {
    fn push(&mut self, frame: &FinalFrame<'_>) -> bool {
        if self.writer.push(frame.inputs, frame.records, &frame.reached).is_err() {
            return false;
        }
        let chunks = std::mem::take(self.writer.get_mut());
        chunks.is_empty() || lock(&self.replay).extend(&chunks).is_ok()
    }

    /// Without a result the delayed frames stay hidden, since the other peers may be playing on.
    fn finish(mut self: Box<Self>, end: &End) {
        if let End::Agreed { last, outcome, certificate } = end
            && self.writer.certify(certificate).is_ok()
            && let Ok(rest) = self.writer.finish(last, outcome)
        {
            let _ = lock(&self.replay).extend(&rest);
        }
    }
}
