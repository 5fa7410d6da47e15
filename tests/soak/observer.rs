//! Collects one peer's frames, notices and replay, and checks how long its player has to wait.

use std::time::Duration;

use gemlock_core::replay::{Replay, ReplayWriter};
use gemlock_core::{Checkpoint, Frame, Game, Peer, Peers, Setup};
use gemlock_net::{ABSENCE_TIME, End, Notice, Output, Session, Simulator};

use super::scenario::Scenario;

/// The longest that a player may wait for the standings after the last frame, for peers who are out
/// of the game, or without being shown a reason.
const MAX_WAIT: Duration = Duration::from_secs(10);

/// Lengths of continuous waits. They are counted in the peer's own ticks, so its own hang adds nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Waits {
    /// From the last frame to the standings.
    for_result: Duration,
    /// A stall with no reason shown.
    unexplained: Duration,
    /// A stall although all who are still in the game reach each other.
    among_contenders: Duration,
    /// A stall of half the members or more.
    for_the_rest: Duration,
}

impl Waits {
    pub(super) fn max(self, other: Self) -> Self {
        Self {
            for_result: self.for_result.max(other.for_result),
            unexplained: self.unexplained.max(other.unexplained),
            among_contenders: self.among_contenders.max(other.among_contenders),
            for_the_rest: self.for_the_rest.max(other.for_the_rest),
        }
    }
}

pub(super) struct Observer {
    writer: Option<ReplayWriter<Vec<u8>>>,
    /// The finished replay, once this peer has a result.
    pub(super) replay: Option<Vec<u8>>,
    pub(super) frames: Vec<Checkpoint>,
    pub(super) notices: Vec<Notice>,
    /// When this peer got its result.
    pub(super) ended_at: Option<Duration>,
    /// The members when the peer last played.
    pub(super) last_members: Peers,
    /// The newest frame of its world at the previous tick.
    shown: Frame,
    /// The frame at which this peer last rejoined. `Frame::LIMIT` while it is away.
    returned_at: Frame,
    current: Waits,
    pub(super) longest: Waits,
}

impl Observer {
    pub(super) fn new(setup: &Setup) -> Self {
        Self {
            writer: Some(ReplayWriter::create(Vec::new(), setup).unwrap()),
            replay: None,
            frames: Vec::new(),
            notices: Vec::new(),
            ended_at: None,
            last_members: setup.peers(),
            shown: Frame(0),
            returned_at: Frame(0),
            current: Waits::default(),
            longest: Waits::default(),
        }
    }

    /// Records the outputs of the peer's latest tick, and checks its waits.
    pub(super) fn record<G: Game>(
        &mut self,
        simulator: &mut Simulator<G>,
        peer: Peer,
        scenario: &Scenario,
    ) {
        let now = simulator.now();
        simulator.hand_out(peer, |output| {
            if scenario.traces && matches!(output, Output::Notice(_) | Output::Ended(_)) {
                println!("{now:.2?} {peer}: {:.200}", format!("{output:?}"));
            }
            self.take(output, peer);
        });
        if self.replay.is_some() {
            self.ended_at.get_or_insert(now);
        }
        if simulator.session(peer).end().is_none() {
            self.last_members = simulator.session(peer).members();
        }
        self.count_waits(simulator, peer, scenario);
        let Waits { for_result, unexplained, among_contenders, for_the_rest } = self.current;
        assert!(for_result <= MAX_WAIT, "{peer} has no standings at {now:?}");
        assert!(unexplained <= MAX_WAIT, "{peer} is not told why it waits at {now:?}");
        assert!(among_contenders <= MAX_WAIT, "{peer} waits for those who are out at {now:?}");
        assert!(for_the_rest <= ABSENCE_TIME + MAX_WAIT, "{peer} is stalled at {now:?}");
        self.longest = self.longest.max(self.current);
    }

    /// The replay is finished at the moment of the end, as a real peer's is.
    fn take(&mut self, output: Output<'_>, peer: Peer) {
        match output {
            Output::Notice(notice) => self.notices.push(notice),
            Output::Frame(frame) => match self.frames.get(frame.reached.frame.0 as usize - 1) {
                Some(earlier) => assert_eq!(*earlier, frame.reached, "{peer} took back a frame"),
                None => {
                    let writer = self.writer.as_mut().expect("no frame follows the end");
                    writer.push(frame.inputs, frame.records, &frame.reached).unwrap();
                    self.frames.push(frame.reached);
                }
            },
            Output::Ended(End::Agreed { last, outcome, certificate }) => {
                let mut writer = self.writer.take().expect("a match has one result");
                writer.certify(certificate).unwrap();
                self.replay = Some(writer.finish(last, outcome).unwrap());
            }
            Output::Countersigned(End::Agreed { certificate, .. }) => {
                let replay = Replay::from_bytes(self.replay.take().unwrap()).unwrap();
                self.replay = Some(replay.with_certificate(certificate).unwrap());
            }
            _ => {}
        }
    }

    fn count_waits<G: Game>(&mut self, simulator: &Simulator<G>, peer: Peer, scenario: &Scenario) {
        let (session, tick) = (simulator.session(peer), Duration::from_secs(1) / G::TICK_RATE);
        let (world, members) = (session.world(), session.members());
        let has_moved = std::mem::replace(&mut self.shown, world.frame()) < world.frame();
        if !session.is_in_match() {
            self.returned_at = Frame::LIMIT;
        } else if self.returned_at == Frame::LIMIT {
            self.returned_at = session.confirmed().frame;
        }
        let is_playing = session.is_in_match() && session.end().is_none();
        // A peer that was away gets its result only after it has fetched the inputs that it missed.
        let has_log = self.frames.len() >= self.returned_at.0 as usize;
        let is_at_end = has_last_frame(session, scenario.options.frame_limit);

        // Stalls are judged only after the last fault, when it is clear which peers reach each other.
        let healthy =
            scenario.healthy().filter(|other| simulator.session(other).members() == members);
        let is_judged = healthy.contains(peer) && simulator.now() >= scenario.last_fault_at::<G>();
        let is_stalled =
            is_playing && is_judged && !has_moved && !is_at_end && session.paused_by().is_none();
        let contenders =
            members.filter(|other| other.seat().is_some_and(|seat| !world.is_out(seat)));
        let is_complete = contenders.contains(peer) && (contenders - healthy).is_empty();
        let is_half = 2 * (healthy & members).len() >= members.len();

        let count = |wait: Duration, goes_on| if goes_on { wait + tick } else { Duration::ZERO };
        let Waits { for_result, unexplained, among_contenders, for_the_rest } = self.current;
        self.current = Waits {
            for_result: count(for_result, is_playing && is_at_end && has_log),
            unexplained: count(unexplained, is_stalled && session.waiting().is_none()),
            among_contenders: count(among_contenders, is_stalled && is_complete),
            for_the_rest: count(for_the_rest, is_stalled && is_half),
        };
    }
}

fn has_last_frame<G: Game>(session: &Session<G>, limit: Frame) -> bool {
    let (world, confirmed) = (session.world(), session.confirmed().frame);
    confirmed >= limit || world.is_over() && world.frame() == confirmed
}
