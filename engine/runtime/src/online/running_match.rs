//! One online match: what goes into its session at each tick, and where the output goes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use gemlock_core::{
    Bot, Checkpoint, Game, Input, Key, MAX_PEERS, MatchRecord, Peer, Setup, desync,
};

use gemlock_net::{Claim, Driver, End, FinalFrame, Notice, Output, Session};

use super::{Network, PeerState, Report, SpectatorFeed};
use crate::lock;

/// The most frames that are copied out of the session at a time. A copy takes far more memory than
/// the frame does in the session's log.
const MAX_COPIED_FRAMES: usize = 64;
/// The most such copies in one tick. After a resume or a rejoin the whole match is recorded, and doing
/// that at once would silence this peer for long enough to be dropped.
const MAX_COPIES_PER_TICK: usize = 8;

/// Stores the final frames of each match. It runs on the match's thread, with the session
/// unlocked. After an error it gets no more of that match.
pub trait Recorder: Send {
    /// A match begins. Its frames follow from the first, also after a rejoin.
    fn start(&mut self, setup: &Setup) -> Result<(), String>;

    /// The next frame.
    fn push(&mut self, frame: &FinalFrame<'_>) -> Result<(), String>;

    /// Stores a desync report, in place of an earlier one of that number. Returns its file. An error
    /// here does not end the recording.
    fn report(
        &mut self,
        _number: usize,
        _report: &desync::Report,
    ) -> Result<Option<PathBuf>, String> {
        Ok(None)
    }

    /// The match has ended for this peer. Returns the file that holds it, if there is one.
    fn finish(&mut self, end: &End) -> Result<Option<PathBuf>, String>;

    /// The finished match's result has gained signatures, which may certify it.
    fn countersign(&mut self, _end: &End) -> Result<(), String> {
        Ok(())
    }
}

/// A match that has ended for this peer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// What was played.
    pub setup: Setup,
    /// The [true name](Setup::relabelled) of its ruleset.
    pub rules_name: String,
    /// Who we were in it.
    pub peer: Peer,
    /// How it ended.
    pub end: End,
    /// The last final frame, if any was played.
    pub last: Option<Checkpoint>,
    /// The claim of a win over an absent rival, if that decided the match.
    pub claim: Option<Claim>,
    /// The file that the recorder has written.
    pub replay: Option<PathBuf>,
}

impl Played {
    /// Whether it has a result that enough peers have signed.
    pub fn is_certified(&self) -> bool {
        self.end.is_certified(&self.setup)
    }
}

pub(super) struct RunningMatch<G: Game> {
    setup: Setup,
    state: Arc<PeerState<G>>,
    driver: Driver<G>,
    /// `None` once the session has closed.
    next_tick: Option<Duration>,
    datagram: Vec<u8>,
    sinks: Sinks,
    is_in_match: bool,
    has_result: bool,
}

/// A session's [`Output`], copied so that a slow disk does not keep the session locked.
enum OwnedOutput {
    Frame(Vec<Input>, Vec<MatchRecord>, Checkpoint),
    Notice(Notice),
    Report(usize, Box<desync::Report>),
    Ended(End),
    Countersigned(End),
}

/// The state of the recorder and of the spectators' feed.
struct Sinks {
    last: Option<Checkpoint>,
    is_recording: bool,
    replay: Option<PathBuf>,
    feed: Option<Box<dyn SpectatorFeed>>,
    desync_reports: usize,
}

impl<G: Game> RunningMatch<G> {
    pub(super) fn start(
        setup: Setup,
        (session, bot): (Session<G>, Option<Box<dyn Bot<G>>>),
        state: Arc<PeerState<G>>,
        recorder: &mut dyn Recorder,
        feed: Option<Box<dyn SpectatorFeed>>,
        now: Duration,
    ) -> Self {
        *lock(&state.session) = Some(session);

        let is_recording = recorded(&state, recorder.start(&setup)).is_some();
        Self {
            setup,
            state,
            driver: Driver::new(bot),
            next_tick: Some(now),
            datagram: Vec::new(),
            sinks: Sinks { last: None, is_recording, replay: None, feed, desync_reports: 0 },
            is_in_match: false,
            has_result: false,
        }
    }

    /// `None` once the session has closed.
    pub(super) fn next_tick(&self) -> Option<Duration> {
        self.next_tick
    }

    pub(super) fn has_result(&self) -> bool {
        self.has_result
    }

    /// Whether spectators can expect more frames, or the result, from this peer.
    pub(super) fn can_serve_spectators(&self) -> bool {
        self.has_result || self.is_in_match && self.sinks.feed.is_some()
    }

    pub(super) fn on_transfer(&self, from: Key, transfer: &[u8]) {
        if let Some(peer) = self.setup.peer_of(from) {
            self.state.session(|session| _ = session.receive_parcel(peer, transfer));
        }
    }

    pub(super) fn leave(&self) {
        self.state.session(Session::leave);
    }

    /// Runs one tick. It returns the session's votes and signatures if they have changed. Those must
    /// be saved in the ticket before [`flush`](Self::flush) sends them.
    pub(super) fn tick(&mut self, now: Duration, network: &mut dyn Network) -> Option<Vec<u8>> {
        let datagrams = network.take_datagrams();
        self.state.session(|session| {
            for (from, datagram) in datagrams {
                if let Some(peer) = self.setup.peer_of(from) {
                    let _ = session.receive(peer, &datagram);
                }
            }
            self.driver.tick(session, now)
        })?
    }

    /// Sends, records and reports the tick's output. Returns the match when it has ended, and again
    /// whenever its result gains a signature.
    pub(super) fn flush(
        &mut self,
        network: &mut dyn Network,
        recorder: &mut dyn Recorder,
    ) -> Option<Played> {
        let (mut outputs, mut end, mut copies) = (Vec::new(), None, 0);
        let (peer, claim) = loop {
            let (has_more, peer, claim) = self.state.clone().session(|session| {
                self.transmit(session, network);
                let copy = |output: Output<'_>| outputs.extend(OwnedOutput::copy(output));
                let has_more = self.driver.hand_out(session, MAX_COPIED_FRAMES, copy);
                self.has_result = matches!(session.end(), Some(End::Agreed { .. }));
                self.is_in_match = session.is_in_match();
                self.next_tick = session.next_tick();
                (has_more, session.peer(), session.claimed())
            })?;
            for output in outputs.drain(..) {
                end = self.sinks.take(output, recorder, &self.state).or(end);
            }
            copies += 1;
            if !has_more || copies >= MAX_COPIES_PER_TICK && self.next_tick.is_some() {
                break (peer, claim);
            }
        };
        let end = end?;
        Some(Played {
            setup: self.setup.clone(),
            rules_name: self.setup.relabelled::<G>().ruleset_name,
            peer,
            end,
            last: self.sinks.last,
            claim,
            replay: self.sinks.replay.clone(),
        })
    }

    fn transmit(&mut self, session: &mut Session<G>, network: &mut dyn Network) {
        let mut by_peer: [Vec<Bytes>; MAX_PEERS] = Default::default();
        while let Some(to) = session.poll_transmit(&mut self.datagram) {
            by_peer[to.index()].push(Bytes::copy_from_slice(&self.datagram));
        }
        for (peer, datagrams) in (0..).map(Peer).zip(by_peer) {
            if let Some(key) = self.setup.key_of(peer).filter(|_| !datagrams.is_empty()) {
                network.send_datagrams(key, &datagrams);
            }
        }
        while let Some((to, transfer)) = session.poll_parcel() {
            if let Some(key) = self.setup.key_of(to) {
                network.send_transfer(key, transfer);
            }
        }
    }
}

impl OwnedOutput {
    fn copy(output: Output<'_>) -> Option<Self> {
        Some(match output {
            Output::Frame(it) => Self::Frame(it.inputs.into(), it.records.into(), it.reached),
            Output::Notice(notice) => Self::Notice(notice),
            Output::Report(number, report) => Self::Report(number, Box::new(report.clone())),
            Output::Ended(end) => Self::Ended(end.clone()),
            Output::Countersigned(end) => Self::Countersigned(end.clone()),
            _ => return None,
        })
    }
}

impl Sinks {
    /// Passes an output on. Returns the match's end, if the output is one.
    fn take<G: Game>(
        &mut self,
        output: OwnedOutput,
        recorder: &mut dyn Recorder,
        state: &PeerState<G>,
    ) -> Option<End> {
        match output {
            OwnedOutput::Frame(inputs, records, reached) => {
                let frame = FinalFrame { inputs: &inputs, records: &records, reached };
                self.last = Some(reached);
                self.feed.take_if(|feed| !feed.push(&frame));
                self.is_recording =
                    self.is_recording && recorded(state, recorder.push(&frame)).is_some();
            }
            OwnedOutput::Notice(notice) => state.report(Report::Notice(notice)),
            OwnedOutput::Report(number, report) => {
                let is_new = number >= self.desync_reports;
                self.desync_reports = self.desync_reports.max(number + 1);
                if let Some(written) = recorder.report(number, &report).transpose()
                    && is_new
                {
                    state.report(Report::Evidence(written));
                }
            }
            OwnedOutput::Ended(end) => {
                if let Some(feed) = self.feed.take() {
                    feed.finish(&end);
                }
                let finished =
                    self.is_recording.then(|| recorded(state, recorder.finish(&end))).flatten();
                self.is_recording = finished.is_some();
                self.replay = finished.flatten();
                return Some(end);
            }
            OwnedOutput::Countersigned(end) => {
                if self.is_recording
                    && let Err(problem) = recorder.countersign(&end)
                {
                    let warning = format!("the replay lacks a late signature: {problem}");
                    state.report(Report::Warning(warning));
                }
                return Some(end);
            }
        }
        None
    }
}

/// The recorder's result, or `None` after reporting its error.
fn recorded<G: Game, T>(state: &PeerState<G>, result: Result<T, String>) -> Option<T> {
    result.map_err(|problem| state.report(Report::Unrecorded(problem))).ok()
}
