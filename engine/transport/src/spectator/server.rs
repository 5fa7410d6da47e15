//! Serves spectators. It shares only the growing replay with the match, so no spectator can hold a
//! player up. Each spectator is just a position in that replay, and has no queue.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gemlock_core::replay::{Replay, ReplayWriter};
use gemlock_core::{Frame, Identity, Key, Peer, Setup};
use gemlock_net::lobby::{Contact, MAX_STRANGER_BYTES, PROTOCOL_VERSION, Pass};
use gemlock_net::{End, FinalFrame};
use gemlock_runtime::lock;
use gemlock_runtime::online::SpectatorFeed;
use iroh::endpoint::{Connection, SendStream};

use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout};

use super::pacer::{Pacer, SLICE_INTERVAL};
use super::{SILENCE_TIMEOUT, ServerMessage, Subscription, encode};
use crate::endpoint::remote_key;

/// The most spectators that one peer serves. A larger audience needs a broadcast.
pub(crate) const MAX_SPECTATORS: u32 = 8;
/// The most connections that have yet to prove that they have the invite.
const MAX_UNVERIFIED: usize = 32;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(3);
/// The finished matches that are kept through rematches, for spectators who were away at their end.
const MAX_FINISHED_MATCHES: usize = 8;

/// How often a spectator is sent the new blocks.
const SEND_INTERVAL: Duration = Duration::from_millis(100);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// A spectator that reads nothing for this long is disconnected.
const WRITE_TIMEOUT: Duration = Duration::from_secs(20);
/// After a match, how long the program stays for its spectators to receive the end.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) struct SpectatorServer {
    pass: Pass,
    slots: Semaphore,
    unverified: Semaphore,
    /// Each message that is being sent holds a clone, which counts them.
    senders: Arc<()>,
    state: Mutex<ServerState>,
}

struct ServerState {
    /// The running or latest match. Each feed holds on to the replay that it started with.
    replay: Option<Arc<Mutex<Replay>>>,
    /// The complete matches before that one, the newest first.
    finished: VecDeque<Arc<Mutex<Replay>>>,
    other_servers: Vec<(Key, Contact)>,
    /// When this peer last confirmed that it is in step with the match, or is waiting for one.
    last_keep_alive: Instant,
    paused_by: Option<Peer>,
}

/// Appends a match's final frames to the replay that the server sends.
struct MatchFeed {
    writer: ReplayWriter<Vec<u8>>,
    replay: Arc<Mutex<Replay>>,
}

/// The identity under which a player serves spectators in a match with a relay. It is derived, not
/// random, so that spectators' invites stay valid after a restart.
pub(crate) fn server_identity(player: &Identity, pass: Pass) -> Identity {
    let material = [&player.secret()[..], &pass.0].concat();
    Identity::from_secret(blake3::derive_key("gemlock gallery identity", &material))
}

impl SpectatorServer {
    pub(crate) fn new(players_pass: Pass) -> Arc<Self> {
        Arc::new(Self {
            pass: players_pass.for_spectators(),
            slots: Semaphore::new(MAX_SPECTATORS as usize),
            unverified: Semaphore::new(MAX_UNVERIFIED),
            senders: Arc::default(),
            state: Mutex::new(ServerState {
                replay: None,
                finished: VecDeque::new(),
                other_servers: Vec::new(),
                last_keep_alive: Instant::now(),
                paused_by: None,
            }),
        })
    }

    /// Starts to serve a new match. `None` if its setup cannot be recorded.
    pub(crate) fn open(&self, setup: &Setup) -> Option<Box<dyn SpectatorFeed>> {
        let mut writer = ReplayWriter::create(Vec::new(), setup).ok()?;
        let replay =
            Arc::new(Mutex::new(Replay::from_bytes(std::mem::take(writer.get_mut())).ok()?));
        let mut state = lock(&self.state);
        let earlier = state.replay.replace(replay.clone());
        if let Some(finished) = earlier.filter(|earlier| lock(earlier).is_complete()) {
            state.finished.push_front(finished);
            state.finished.truncate(MAX_FINISHED_MATCHES);
        }
        Some(Box::new(MatchFeed { writer, replay }))
    }

    /// Sets the other servers. Call it several times a second, or else all feeds are ended.
    pub(crate) fn keep_alive(&self, other_servers: Vec<(Key, Contact)>) {
        let mut state = lock(&self.state);
        state.other_servers = other_servers;
        state.last_keep_alive = Instant::now();
    }

    pub(crate) fn set_pause(&self, paused_by: Option<Peer>) {
        lock(&self.state).paused_by = paused_by;
    }

    pub(crate) fn spectators(&self) -> usize {
        MAX_SPECTATORS as usize - self.slots.available_permits()
    }

    /// If the match is complete, waits briefly for the spectators to receive its end.
    pub(crate) async fn close(&self) {
        let replay = lock(&self.state).replay.clone();
        if replay.is_some_and(|replay| lock(&replay).is_complete()) {
            let _ = timeout(DRAIN_TIMEOUT, self.slots.acquire_many(MAX_SPECTATORS)).await;
        }
    }

    pub(crate) async fn serve(self: Arc<Self>, connection: Connection, own: Key) {
        self.handle(&connection, own).await;
        connection.close(0_u32.into(), b"");
    }

    async fn handle(&self, connection: &Connection, own: Key) -> Option<()> {
        let unverified = self.unverified.try_acquire().ok()?;
        let receive = async {
            let request =
                connection.accept_uni().await.ok()?.read_to_end(MAX_STRANGER_BYTES).await.ok()?;
            Some((request, connection.open_uni().await.ok()?))
        };
        let (request, stream) = timeout(HANDSHAKE_TIMEOUT, receive).await.ok()??;
        let mut stream =
            PacedStream { stream, connection, senders: &self.senders, pacer: Pacer::new() };
        let request = request
            .strip_prefix(&PROTOCOL_VERSION.to_le_bytes())
            .and_then(|request| postcard::from_bytes::<Subscription>(request).ok());
        let request = request
            .filter(|request| self.pass.is_proven(request.proof, remote_key(connection), own));
        let slot = request.as_ref().and_then(|_| self.slots.try_acquire().ok());
        match (request, &slot) {
            (None, _) => stream.send(&ServerMessage::WrongInvite).await?,
            (Some(_), None) => {
                stream.send(&self.heartbeat()).await?;
                stream.send(&ServerMessage::Full).await?;
            }
            (Some(request), Some(_)) => {
                drop(unverified);
                self.feed(&mut stream, request.position).await?;
            }
        }
        // The spectator closes the connection when it has read everything.
        stream.stream.finish().ok()?;
        timeout(HANDSHAKE_TIMEOUT, connection.closed()).await.ok().map(drop)
    }

    async fn feed(
        &self,
        stream: &mut PacedStream<'_>,
        position: Option<([u8; 16], Frame)>,
    ) -> Option<()> {
        let mut replay = None;
        let mut sent = position.map(|(_, frame)| frame);
        let mut heartbeat_due = Instant::now();
        loop {
            if Instant::now() >= heartbeat_due {
                heartbeat_due = Instant::now() + HEARTBEAT_INTERVAL;
                stream.send(&self.heartbeat()).await?;
            }
            replay = replay.or_else(|| self.replay_for(position.map(|(id, _)| id)));
            if let Some(replay) = &replay {
                if position.is_some_and(|(id, _)| id != lock(replay).setup().match_id) {
                    return stream.send(&ServerMessage::MatchGone).await;
                }
                let (blocks, is_last) = public_blocks(&lock(replay), &mut sent);
                if !blocks.is_empty() {
                    stream.send(&ServerMessage::Blocks(blocks)).await?;
                }
                if is_last {
                    return Some(());
                }
            }
            if lock(&self.state).last_keep_alive.elapsed() > SILENCE_TIMEOUT {
                return Some(());
            }
            sleep(SEND_INTERVAL).await;
        }
    }

    /// The finished match that a spectator follows, or else the latest.
    fn replay_for(&self, followed: Option<[u8; 16]>) -> Option<Arc<Mutex<Replay>>> {
        let state = lock(&self.state);
        let finished = state.finished.iter().find(|it| Some(lock(it).setup().match_id) == followed);
        finished.or(state.replay.as_ref()).cloned()
    }

    fn heartbeat(&self) -> ServerMessage {
        let state = lock(&self.state);
        ServerMessage::Heartbeat {
            other_servers: state.other_servers.clone(),
            paused_by: state.paused_by,
        }
    }
}

/// The blocks after `sent` that are older than the spectator delay, and whether they end the
/// replay. Chunks end on the same frames on every peer, so any server can take over.
fn public_blocks(replay: &Replay, sent: &mut Option<Frame>) -> (Vec<u8>, bool) {
    let public = replay.public_through(replay.spectator_delay_s());
    let start = sent.map_or(0, |sent| replay.size_through(sent));
    let end = if replay.is_complete() { replay.size_bytes() } else { replay.size_through(public) };
    *sent = (*sent).max(Some(public));
    (replay.bytes().get(start..end).unwrap_or_default().to_vec(), replay.is_complete())
}

/// The stream to one spectator.
struct PacedStream<'a> {
    stream: SendStream,
    connection: &'a Connection,
    senders: &'a Arc<()>,
    pacer: Pacer,
}

impl PacedStream<'_> {
    async fn send(&mut self, message: &ServerMessage) -> Option<()> {
        let body = encode(message)?;
        let framed = [&(body.len() as u32).to_le_bytes()[..], &body].concat();
        let (mut rest, sending) = (&framed[..], self.senders.clone());
        while !rest.is_empty() {
            let room = self.pacer.next_slice(self.round_trip(), Arc::strong_count(&sending) - 1);
            let slice = rest.split_off(..room.min(rest.len()))?;
            timeout(WRITE_TIMEOUT, self.stream.write_all(slice)).await.ok()?.ok()?;
            sleep(SLICE_INTERVAL * slice.len() as u32 / room as u32).await;
        }
        Some(())
    }

    fn round_trip(&self) -> Duration {
        let paths = self.connection.paths();
        let path = paths.iter().find(|path| path.is_selected()).or_else(|| paths.iter().next());
        path.map_or(WRITE_TIMEOUT, |path| path.rtt())
    }
}

impl SpectatorFeed for MatchFeed {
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
