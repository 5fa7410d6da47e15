//! One peer of a match. The files beside this one each hold one of its duties.

mod claiming;
mod ending;
mod evidence;
mod fetching;
mod forecast;
mod grounds;
mod incarnation;
mod memory;
mod pausing;
mod quorum;
mod repairing;
mod reporting;
mod resigning;
mod signing;
mod succession;
mod traffic;
mod trouble;
mod voting;
mod waiting;

use std::collections::VecDeque;
use std::time::Duration;

use gemlock_core::replay::{Charter, Past, PastError};
use gemlock_core::{
    Bot, BotLevel, Checkpoint, Command, Frame, Game, Held, Identity, Input, Key, MAX_SEATS,
    MatchRecord, Peer, Peers, Seat, Setup, SetupError, Timeline, World,
};
use serde::{Deserialize, Serialize};

pub use self::claiming::ClaimError;
use self::claiming::Claiming;
use self::ending::Closing;
use self::evidence::Receipts;
use self::fetching::Fetching;
pub use self::fetching::MAX_PARCEL_BYTES;
use self::forecast::ForecastCache;
use self::grounds::Watch;
use self::incarnation::Incarnation;
pub use self::pausing::PauseError;
use self::pausing::Pausing;
use self::repairing::Repairing;
use self::reporting::Reporting;
use self::signing::Signer;
use self::waiting::Announced;
use crate::absence::Absences;
use crate::epoch::{Epoch, ViewChange};
use crate::final_log::{FinalFrame, FinalLog};
use crate::finality::{Confirmed, Finality};
use crate::frame_sync::FrameSync;
use crate::input_queue::QueueFull;
use crate::link::Links;
use crate::message::Resignation;
use crate::notice::{End, Notice, Trouble};
use crate::pacing::Clock;
use crate::packet::PacketIo;
use crate::paxos::Paxos;
use crate::playback::SyncMode;
use crate::timers::{FIRST_CONTACT_TIMEOUT, RESEND_INTERVAL, frames_in};

/// The oldest notice makes way when so many are not taken.
const MAX_NOTICES: usize = 256;

/// How a peer plays a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// Rollback or lockstep.
    pub sync: SyncMode,
    /// The match stops here if the game has not ended before. Every peer must be given the same.
    pub frame_limit: Frame,
    /// The level of the bot in each seat that has no key.
    pub bots: [BotLevel; MAX_SEATS],
    /// How far spectators are kept behind. It goes into the log, so every peer must be given the same.
    pub spectator_delay_s: u16,
}

impl Default for Options {
    fn default() -> Self {
        let bots = [BotLevel::Normal; MAX_SEATS];
        Self { sync: SyncMode::Rollback, frame_limit: Frame::LIMIT, bots, spectator_delay_s: 0 }
    }
}

impl Options {
    /// The spectator delay that a lobby starts with.
    pub const USUAL_SPECTATOR_DELAY_S: u16 = 30;

    /// The same with rollback or lockstep.
    #[must_use]
    pub fn with_sync(self, sync: SyncMode) -> Self {
        Self { sync, ..self }
    }

    /// The same with another last frame.
    #[must_use]
    pub fn with_frame_limit(self, frame_limit: Frame) -> Self {
        Self { frame_limit, ..self }
    }

    /// The same with spectators so many seconds behind.
    #[must_use]
    pub fn with_spectator_delay(self, seconds: u16) -> Self {
        Self { spectator_delay_s: seconds, ..self }
    }

    /// The records of a match's first frame.
    pub(crate) fn opening(&self) -> Vec<MatchRecord> {
        let seconds = self.spectator_delay_s;
        (seconds > 0).then_some(MatchRecord::SpectatorDelay { seconds }).into_iter().collect()
    }
}

/// Why a session cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum SessionError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Past(#[from] PastError),
    #[error("the key {0} is not in this match")]
    Stranger(Key),
    #[error("the stored votes are damaged, or of another match")]
    Memory,
}

/// One peer of a match. Times count from any moment that the driver likes, on a clock that never
/// goes back and keeps running while the machine sleeps.
///
/// The calling order, until [`next_tick`](Self::next_tick) is `None`:
///
/// 1. [`receive`](Self::receive) each datagram and [`receive_parcel`](Self::receive_parcel) each
///    parcel that has arrived.
/// 2. [`submit`](Self::submit) and [`hold`](Self::hold) what a person does, or
///    [`consult`](Self::consult) a bot.
/// 3. [`tick`](Self::tick) at [`next_tick`](Self::next_tick).
/// 4. Store what [`poll_memory`](Self::poll_memory) gives. Only then send all that
///    [`poll_transmit`](Self::poll_transmit) and [`poll_parcel`](Self::poll_parcel) give.
/// 5. Record all that [`poll_final`](Self::poll_final) and [`poll_report`](Self::poll_report) give.
/// 6. Show the [`world`](Self::world), each [`poll_notice`](Self::poll_notice), and the
///    [`end`](Self::end) once there is one. While it is [`waiting`](Self::waiting), show why.
///
/// A [`Driver`](crate::Driver) keeps this order for steps 3 to 6.
pub struct Session<G: Game> {
    setup: Setup,
    identity: Identity,
    me: Peer,
    incarnation: u32,
    restarts: Incarnation,
    /// Whether the play holds the match's state, rather than one from before we fell out.
    is_in_step: bool,
    epoch: Epoch,
    /// What founded each epoch after the first.
    decrees: Vec<(ViewChange, Charter)>,
    /// The number and the members of the first epoch that ended without a majority.
    first_secession: Option<(u32, Peers)>,
    vote: Paxos,
    play: FrameSync<G>,
    finality: Finality,
    archive: FinalLog<G>,
    links: Links,
    io: PacketIo,
    clock: Clock,
    ticks: u32,
    watch: Watch,
    absences: Absences,
    forecast: ForecastCache,
    claiming: Claiming,
    resignation: Option<Resignation>,
    announced: Announced,
    receipts: Receipts,
    pausing: Pausing,
    fetching: Fetching,
    repairing: Repairing<G>,
    reporting: Reporting,
    signer: Signer,
    closing: Closing,
    notices: VecDeque<Notice>,
}

impl<G: Game> Session<G> {
    /// An identity's peer, at frame 0. It starts to play once it has heard from every other.
    pub fn new(
        setup: &Setup,
        identity: Identity,
        options: Options,
        now: Duration,
    ) -> Result<Self, SessionError> {
        Self::after(None, setup, identity, options, now)
    }

    /// Likewise at the end of a past, if there is one. Its frames are the first final ones.
    pub fn after(
        past: Option<&Past>,
        setup: &Setup,
        identity: Identity,
        options: Options,
        now: Duration,
    ) -> Result<Self, SessionError> {
        let (mut timeline, mut archive) =
            (Timeline::<G>::new(setup)?, FinalLog::new(setup.players.len()));
        if let Some(past) = past {
            let keep =
                |inputs: &_, records: &_, reached: &_| archive.store(inputs, records, reached);
            let played = past.play::<G>(setup, &options.opening(), keep)?;
            timeline.return_to(played.checkpoint(), &played.world().image());
        }
        let me = setup.peer_of(identity.key()).ok_or(SessionError::Stranger(identity.key()))?;
        let epoch = Epoch::first(setup, *timeline.confirmed());
        let start = Confirmed::from_image(epoch.cut, timeline.world().image());
        let clock = Clock::new(G::TICK_RATE, now);
        Ok(Self {
            setup: setup.clone(),
            identity,
            me,
            incarnation: 0,
            restarts: Incarnation::default(),
            first_secession: None,
            is_in_step: true,
            decrees: Vec::new(),
            vote: Paxos::default(),
            play: FrameSync::new(me, timeline, options, setup.seed, &epoch),
            finality: Finality::new(me, epoch.members, start),
            archive,
            links: Links::new(
                me,
                epoch.members,
                FIRST_CONTACT_TIMEOUT,
                epoch.frame(),
                clock.period(),
            ),
            io: PacketIo::new(setup, me),
            clock,
            ticks: 0,
            watch: Watch::default(),
            absences: Absences::new(Default::default(), now),
            forecast: ForecastCache::default(),
            claiming: Claiming::default(),
            resignation: None,
            announced: Announced::default(),
            signer: Signer::default(),
            receipts: Receipts::default(),
            pausing: Pausing::default(),
            fetching: Fetching::default(),
            repairing: Repairing::default(),
            reporting: Reporting::default(),
            closing: Closing::default(),
            notices: VecDeque::new(),
            epoch,
        })
    }

    /// Queues a command for our own seat. Each is played exactly once and in order, unless the
    /// match or the player's part in it ends first. The referee's are ignored.
    pub fn submit(&mut self, command: &G::Command) -> Result<(), QueueFull> {
        let Some(seat) = self.me.seat() else { return Ok(()) };
        let command = Input::command(command).command;
        self.play.input_queues[seat.index()].submit(command)?;
        self.note_submitted(command);
        Ok(())
    }

    /// Our commands that the [`world`](Self::world) does not show yet, in order.
    pub fn unseen_commands(&self) -> impl Iterator<Item = Command> {
        let input_queues = self.seat().map(|seat| &self.play.input_queues[seat.index()]);
        input_queues
            .into_iter()
            .flat_map(|input_queues| input_queues.unseen_at(self.world().frame()))
    }

    /// Sets the controls that are held from the next frame on.
    pub fn hold(&mut self, held: G::Held) {
        if let Some(seat) = self.me.seat() {
            self.play.input_queues[seat.index()].held = Held::of::<G>(held);
        }
    }

    /// Lets a bot play our own seat. It is asked at most once a frame, and for a command only when
    /// the world shows the effect of all commands so far.
    pub fn consult(&mut self, bot: &mut dyn Bot<G>) {
        if let Some(seat) = self.seat().filter(|_| !self.closing.is_leaving()) {
            self.play.input_queues[seat.index()].consult(bot, &self.play.playback.timeline);
        }
    }

    /// When the next tick is due, or `None` once the session has ended and no peer needs it.
    pub fn next_tick(&self) -> Option<Duration> {
        (!self.closing.is_closed).then(|| self.clock.next_tick())
    }

    /// Runs one tick, if it is due.
    pub fn tick(&mut self, now: Duration) {
        if self.next_tick().is_none_or(|due| now < due) {
            return;
        }
        self.ticks += 1;
        self.absences.detect_sleep(now);
        let head = self.play.head();
        let stalling = self.play_on() | self.watch_pause() | self.awaited_at_the_end();
        let has_moved = self.play.head() > head;
        // Stalls that a cut-off side counted would have everyone dropped when the sides meet again.
        let charged = if self.watch.is_cut_off { Peers::NONE } else { stalling };
        self.links.advance(self.clock.period(), charged);
        self.io.advance();
        self.hand_out();
        self.audit();
        self.tend_resignation();
        self.watch_incarnation();
        self.count_absences(stalling, has_moved);
        self.watch(has_moved);
        self.weigh_secessions();
        self.announce_wait();
        self.show_evidence();
        self.round();
        self.fetch();
        self.fetch_testimonies();
        self.approach_the_end();
        self.send_ticks();
        // While the match stands still the leads are stale, and would bend every timer.
        let pacemakers = if has_moved { self.pacemakers() } else { Peers::NONE };
        let leads = pacemakers.iter().map(|peer| self.links[peer].advantage.lead());
        self.clock.schedule(now, leads);
    }

    /// The next final frame. They come in order from frame 0, also those played while we were away.
    pub fn poll_final(&mut self) -> Option<FinalFrame<'_>> {
        self.archive.pop()
    }

    /// The next piece of news.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// Which peer this is.
    pub fn peer(&self) -> Peer {
        self.me
    }

    /// Who is in the match.
    pub fn members(&self) -> Peers {
        self.epoch.members
    }

    /// Whether this peer follows the match, rather than waiting to get back in.
    pub fn is_in_match(&self) -> bool {
        self.is_in_step && self.is_member()
    }

    /// Our own seat, while its commands count.
    pub fn seat(&self) -> Option<Seat> {
        self.me.seat().filter(|&seat| self.is_in_match() && self.play.plays(&self.epoch, seat))
    }

    /// How a peer holds up the match, if it does.
    pub fn trouble(&self, peer: Peer) -> Option<Trouble> {
        self.epoch.members.contains(peer).then(|| self.links[peer].trouble)?
    }

    /// The state to show: a prediction in rollback, the last confirmed frame in lockstep.
    pub fn world(&self) -> &World<G> {
        self.play.playback.timeline.world()
    }

    /// The events of the frames that were shown since the last call, once each. The first call starts
    /// the keeping of them.
    pub fn take_events(&mut self) -> impl Iterator<Item = (Frame, G::Event)> {
        self.play.playback.timeline.listen();
        self.play.playback.timeline.take_events()
    }

    /// The last frame whose inputs are all known here. It may not be final yet.
    pub fn confirmed(&self) -> &Checkpoint {
        self.play.playback.timeline.confirmed()
    }

    /// How many times a simulated frame turned out to have had wrong inputs.
    pub fn rollbacks(&self) -> u64 {
        self.play.playback.rollbacks
    }

    /// How the session ended. Every final frame is ready by then. It goes on ticking for the sake of
    /// the peers that lack the result, whose signatures may still be added.
    pub fn end(&self) -> Option<&End> {
        self.closing.end.as_ref()
    }

    /// Whether this run of the program is in the epoch. One that was restarted only votes in it.
    fn is_member(&self) -> bool {
        self.epoch.has_member(self.me, self.incarnation)
    }

    fn other_members(&self) -> Peers {
        self.epoch.members.without(self.me)
    }

    /// Returns the peers for whose turns the match stalled.
    fn play_on(&mut self) -> Peers {
        let is_complete = self.links.received_within(Duration::MAX) == self.links.others;
        let has_started = self.epoch.number > 0 || is_complete;
        if !has_started || !self.is_in_match() || self.end().is_some() {
            return Peers::NONE;
        }
        self.play.tick(&self.epoch, &mut self.finality)
    }

    /// Moves the final frames to the archive, and forgets what only they needed.
    fn hand_out(&mut self) {
        self.open_cases();
        if !self.has_rebuilt_frames() {
            return;
        }
        while let Some(frame) = self.finality.pop_final() {
            self.archive.push(frame);
        }
        let oldest = self.finality.oldest().frame();
        self.play.streams.iter_mut().for_each(|stream| stream.forget_before(oldest));
        self.receipts.forget_before(oldest);
    }

    /// The peers whose clocks ours is kept with. Those that nobody waits for only follow.
    fn pacemakers(&self) -> Peers {
        let awaited = self.epoch.awaited(&self.play.schedule, self.play.head()).without(self.me);
        if self.is_in_match() { awaited } else { Peers::NONE }
    }

    /// Whether this is a tick on which to repeat what is not urgent.
    fn is_reminder_due(&self) -> bool {
        self.ticks.is_multiple_of(frames_in(RESEND_INTERVAL, G::TICK_RATE).max(1))
    }

    fn notify(&mut self, notice: Notice) {
        if self.notices.len() == MAX_NOTICES {
            self.notices.pop_front();
        }
        self.notices.push_back(notice);
    }
}
