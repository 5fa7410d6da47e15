//! One peer of a match. The session holds no protocol logic of its own: it calls its components in
//! order, and passes what one returns to the next.

mod durable;
mod player;
mod receive;
mod receive_progress;
mod tick;
mod transition;
mod transmit;

use std::time::Duration;

use gemlock_core::desync::Report;
use gemlock_core::replay::{InputPrefix, PrefixError};
use gemlock_core::{
    Checkpoint, FieldError, Frame, Game, Identity, Key, Peer, Peers, Setup, SetupError, Timeline,
    prediction_window,
};

use crate::cadence::Cadence;
use crate::epoch::Epoch;
use crate::final_log::{FinalFrame, FinalLog};
use crate::finality::{Confirmed, Finality};
use crate::frame_sync::FrameSync;
use crate::link::Links;
use crate::message::Status;
use crate::notice::{End, Notice, NoticeQueue};
use crate::pacing::Clock;
use crate::packet::PacketIo;
use crate::protocol::Context;
use crate::protocol::claims::Claims;
use crate::protocol::evidence::Evidence;
use crate::protocol::failure_detector::FailureDetector;
use crate::protocol::incarnation::Incarnations;
use crate::protocol::liveness::Liveness;
use crate::protocol::membership::Membership;
use crate::protocol::pauses::Pauses;
use crate::protocol::quorum::Quorum;
use crate::protocol::recovery::Recovery;
use crate::protocol::repair::{Findings, Repair};
use crate::protocol::reports::DesyncReports;
use crate::protocol::resignations::Resignations;
use crate::protocol::result::{ResultSigning, SignerState};
use crate::protocol::rules::Rules;
use crate::protocol::shutdown::Shutdown;
use crate::protocol::supply::{Shortages, Supplier};
use crate::protocol::troubles::Troubles;
use crate::protocol::view_change::ViewChanger;
use crate::protocol::waiting::WaitAnnouncer;
use crate::schedule::schedule_delay;
use crate::{InputDelay, Options};

/// Why a session cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum SessionError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Prefix(#[from] PrefixError),
    #[error("the key {0} is not in this match")]
    Stranger(Key),
    #[error("the stored votes are damaged, or of another match")]
    Memory,
}

/// One peer of a match. The caller passes in times from any origin, on a clock that never goes back
/// and keeps running while the machine sleeps. A *parcel* is a stream transfer: a message that is
/// too large for a datagram and needs a reliable stream.
///
/// The calling order, until [`next_tick`](Self::next_tick) is `None`:
///
/// 1. [`receive`](Self::receive) each datagram and [`receive_parcel`](Self::receive_parcel) each
///    parcel that has arrived.
/// 2. [`submit`](Self::submit) and [`hold`](Self::hold) the local player's input, or
///    [`consult`](Self::consult) a bot.
/// 3. [`tick`](Self::tick) at [`next_tick`](Self::next_tick).
/// 4. Store what [`poll_memory`](Self::poll_memory) gives. Only then send all that
///    [`poll_transmit`](Self::poll_transmit) and [`poll_parcel`](Self::poll_parcel) give.
/// 5. Record all that [`poll_final`](Self::poll_final) and [`poll_report`](Self::poll_report) give.
/// 6. Show the [`world`](Self::world), each [`poll_notice`](Self::poll_notice), and the
///    [`end`](Self::end) once there is one. While it is [`waiting`](Self::waiting), show why.
///
/// A [`Driver`](crate::Driver) keeps this order for steps 3 to 6.
///
/// # Inside a tick
///
/// | Step | Components |
/// |---|---|
/// | 1. Play and confirm frames | `FrameSync`, `Finality`, `Pauses` |
/// | 2. Log the final frames, and audit after a mismatch | `FinalLog`, `DesyncReports`, `Repair` |
/// | 3. Follow this peer's own surrender and incarnation | `Resignations`, `Incarnations` |
/// | 4. Detect failures | `Claims`, `Liveness`, `FailureDetector`, `Troubles`, `Quorum`, `WaitAnnouncer` |
/// | 5. Change the membership | `Evidence`, `ViewChanger`, `Membership` |
/// | 6. Fetch what this peer lacks | `Recovery`, `Shortages`, `DesyncReports` |
/// | 7. Sign the result, end, and linger | `ResultSigning`, `Shutdown` |
/// | 8. Send the peers our status and turns, and schedule the next tick | `Cadence`, `Links`, `PacketIo`, `Clock` |
pub struct Session<G: Game> {
    /// The components that the others read.
    cx: Context<G>,
    detector: FailureDetector,
    claims: Claims,
    quorum: Quorum,
    view_changer: ViewChanger,
    recovery: Recovery,
    repair: Repair<G>,
    evidence: Evidence,
    shortages: Shortages,
    supplier: Supplier,
    reports: DesyncReports,
    troubles: Troubles,
    wait_announcer: WaitAnnouncer,
    log: FinalLog<G>,
    io: PacketIo,
    cadence: Cadence,
    /// Our status as of the last tick.
    status: Status,
    input_delay: InputDelay,
    notices: NoticeQueue,
    /// Whether durable state other than the Paxos acceptor's has changed since it was last polled.
    is_unsaved: bool,
}

impl<G: Game> Session<G> {
    /// The peer that has this identity, at frame 0. It starts to play once it has received a
    /// datagram from every other peer.
    pub fn new(
        setup: &Setup,
        identity: Identity,
        options: Options,
        now: Duration,
    ) -> Result<Self, SessionError> {
        Self::after(None, setup, identity, options, now)
    }

    /// Like [`new`](Self::new), but starts at the end of a recorded prefix of inputs, if there is
    /// one. The frames of the prefix are the first final frames.
    pub fn after(
        prefix: Option<&InputPrefix>,
        setup: &Setup,
        identity: Identity,
        options: Options,
        now: Duration,
    ) -> Result<Self, SessionError> {
        let mut timeline = Timeline::<G>::new(setup)?;
        let mut log = FinalLog::new(setup.players.len(), *timeline.confirmed());
        if let Some(prefix) = prefix {
            let keep = |inputs: &_, records: &_, reached: &Checkpoint| {
                log.store(inputs, records, reached.hash)
            };
            let played = prefix.play::<G>(setup, &options.opening(), keep)?;
            timeline.restore_unchecked(played.checkpoint(), &played.world().image());
        }
        let me = setup.peer_of(identity.key()).ok_or(SessionError::Stranger(identity.key()))?;
        let epoch = Epoch::first(setup, *timeline.confirmed(), schedule_delay::<G>());
        let start = Confirmed::from_image(epoch.cut, timeline.world().image());
        let clock = Clock::new(G::TICK_RATE, prediction_window::<G>(), now);
        let cx = Context {
            setup: setup.clone(),
            identity,
            me,
            links: Links::new(me, epoch.members, epoch.frame(), clock.period()),
            clock,
            sync: FrameSync::new(me, timeline, options, setup.seed, &epoch),
            finality: Finality::new(me, epoch.members, start, G::TICK_RATE),
            membership: Membership::new(me, epoch),
            incarnations: Incarnations::new(me),
            liveness: Liveness::default(),
            pauses: Pauses::default(),
            resignations: Resignations::new(me, false),
            result: ResultSigning::new(SignerState::default()),
            shutdown: Shutdown::default(),
        };
        Ok(Self {
            cx,
            detector: FailureDetector::default(),
            claims: Claims::new(now),
            quorum: Quorum::default(),
            view_changer: ViewChanger::default(),
            recovery: Recovery::default(),
            repair: Repair::new(),
            evidence: Evidence::default(),
            shortages: Shortages::default(),
            supplier: Supplier::default(),
            reports: DesyncReports::default(),
            troubles: Troubles::default(),
            wait_announcer: WaitAnnouncer::default(),
            log,
            io: PacketIo::new(setup, me),
            cadence: Cadence::new(G::TICK_RATE, setup.peers().len() - 1),
            status: Status::default(),
            input_delay: InputDelay::Auto,
            notices: NoticeQueue::default(),
            is_unsaved: false,
        })
    }

    /// The next final frame. They come in order from frame 0, including those that were played
    /// while this peer was away.
    pub fn poll_final(&mut self) -> Option<FinalFrame<'_>> {
        self.log.pop()
    }

    /// The next notice for the player.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop()
    }

    /// A desync report that is new or has grown, and its number within the match, from 0. It
    /// replaces any earlier report of that number.
    pub fn poll_report(&mut self) -> Option<(usize, &Report)> {
        self.reports.poll()
    }

    /// How the session ended. Every final frame is ready by then. The session goes on ticking to
    /// serve the peers that lack the result, and their signatures may still be added to it.
    pub fn end(&self) -> Option<&End> {
        self.cx.shutdown.end()
    }

    /// After a result: the players who lack it and were still in the game when contact was lost,
    /// and so are likely to come back for it.
    pub fn untold(&self) -> Peers {
        self.cx.shutdown.awaiting_result(&self.cx)
    }

    /// Which peer this is.
    pub fn peer(&self) -> Peer {
        self.cx.me
    }

    /// The members of the current epoch.
    pub fn members(&self) -> Peers {
        self.cx.members()
    }

    /// Whether this peer is a member and has the state, rather than waiting to get back in.
    pub fn is_in_match(&self) -> bool {
        self.cx.is_in_match()
    }

    /// Plants a fault for tests: a field gains one raw unit whenever the frame is simulated, until
    /// this peer repairs itself.
    pub(crate) fn corrupt(&mut self, frame: Frame, field: &str) -> Result<(), FieldError> {
        self.cx.sync.corrupt(frame, field)
    }

    fn trusted(&self) -> Peers {
        self.detector.trusted(&self.cx)
    }

    fn findings(&self) -> Findings {
        Findings {
            desync: self.repair.lasting_desync(),
            equivocators: self.evidence.equivocators(),
        }
    }

    /// Borrows the view changer together with what it reads and where it sends.
    fn view_change(&mut self) -> (&mut ViewChanger, Rules<'_, G>, &mut PacketIo) {
        let rules =
            Rules::new(&self.cx, &self.detector, &self.claims, &self.quorum, self.findings());
        (&mut self.view_changer, rules, &mut self.io)
    }

    /// Ends the session, unless it has ended already.
    fn finish(&mut self, end: End) {
        self.cx.sync.cancel_events_from(self.cx.last_final());
        self.cx.shutdown.finish(end, self.cx.now(), !self.cx.links.others().is_empty());
    }
}
