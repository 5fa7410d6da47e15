//! One match: what goes into its session at each tick, and what comes out.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use gemlock_core::desync;
use gemlock_core::{Checkpoint, Game, Key, Peer, Setup};
use gemlock_net::lobby::{Link, Terms};
use gemlock_net::{Claim, Driver, End, FinalFrame, Output, Session};

use crate::gallery::Feed;
use crate::mesh::Mesh;
use crate::online::{Shared, lock};
use crate::pairing::Pairing;
use crate::{Error, Participant, Report, Ticket};

/// Keeps the final frames of each match. It runs on the match's thread. After an error it gets no
/// more of that match.
pub trait Recorder: Send {
    /// A match begins. Its frames follow from the first, also after a rejoin.
    fn start(&mut self, setup: &Setup) -> Result<(), String>;

    /// The next frame.
    fn push(&mut self, frame: &FinalFrame<'_>) -> Result<(), String>;

    /// Keeps a desync report, in place of an earlier one of that number. Returns its file. An error
    /// here does not end the recording.
    fn report(
        &mut self,
        _number: usize,
        _report: &desync::Report,
    ) -> Result<Option<PathBuf>, String> {
        Ok(None)
    }

    /// The match has ended here. Returns the file that holds it, if there is one.
    fn finish(&mut self, end: &End) -> Result<Option<PathBuf>, String>;

    /// The finished match's result has gained signatures, which may certify it.
    fn countersign(&mut self, _end: &End) -> Result<(), String> {
        Ok(())
    }
}

/// A match that has ended here.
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
    /// The claim that decided it, if one did.
    pub claim: Option<Claim>,
    /// What the recorder made of it.
    pub replay: Option<PathBuf>,
}

impl Played {
    /// Whether it has a result that enough peers have signed.
    pub fn is_certified(&self) -> bool {
        let End::Agreed { last, outcome, certificate } = &self.end else { return false };
        certificate.examine(&self.setup, last, outcome).is_some_and(|found| found.is_certified)
    }
}

pub(crate) struct Play<G: Game> {
    /// `Duration::MAX` once the session has closed.
    pub(crate) next_tick: Duration,
    setup: Setup,
    shared: Arc<Shared<G>>,
    driver: Driver<G>,
    pairings: BTreeMap<Key, Pairing>,
    datagram: Vec<u8>,
    outlets: Outlets,
    /// Whether its spectators can expect more frames, or the result.
    pub(crate) is_in_step: bool,
    /// Whether it has ended with a result.
    pub(crate) has_result: bool,
}

/// Where a match's frames and its end go.
struct Outlets {
    last: Option<Checkpoint>,
    is_recording: bool,
    replay: Option<PathBuf>,
    feed: Option<Feed>,
    /// How many desync reports the match has had.
    reports: usize,
}

impl<G: Game> Play<G> {
    pub(crate) fn start(
        me: &mut Participant,
        ticket: &Ticket,
        is_running: bool,
        shared: Arc<Shared<G>>,
        feed: Option<Feed>,
        now: Duration,
    ) -> Result<Self, Error> {
        let (Terms { setup, options, past, .. }, identity) =
            (ticket.terms.clone(), me.home.identity.clone());
        let mut session = Session::<G>::after(past.as_ref(), &setup, identity, options, now);
        if is_running {
            let nonce = u32::from_le_bytes(crate::random()?);
            session = session.and_then(|new| new.restarted(ticket.memory.as_deref(), nonce));
        }
        let mut session = session.map_err(|error| Error::Session(error.to_string()))?;
        if me.claims_manually {
            session.claim_manually();
        }
        let bot = session.peer().seat().zip(me.bot);
        let bot = bot.and_then(|(seat, level)| session.world().game().bot(seat, level, setup.seed));
        *lock(&shared.session) = Some(session);
        let keys = setup.peers().iter().filter_map(|peer| setup.key_of(peer));
        let is_recording = note(&shared, me.recorder.start(&setup)).is_some();
        Ok(Self {
            next_tick: now,
            pairings: keys.map(|key| (key, Pairing::default())).collect(),
            setup,
            shared,
            driver: Driver::new(bot),
            datagram: Vec::new(),
            outlets: Outlets { last: None, is_recording, replay: None, feed, reports: 0 },
            is_in_step: false,
            has_result: false,
        })
    }

    pub(crate) fn measured(&mut self, link: Link) {
        let peers = self.pairings.len();
        if let Some(pairing) = self.pairings.get_mut(&link.key) {
            pairing.measured(link.round_trip_ms, peers);
        }
    }

    pub(crate) fn receive_parcel(&self, from: Key, parcel: &[u8]) {
        if let Some((session, peer)) =
            lock(&self.shared.session).as_mut().zip(self.setup.peer_of(from))
        {
            let _ = session.receive_parcel(peer, parcel);
        }
    }

    pub(crate) fn leave(&self) {
        if let Some(session) = lock(&self.shared.session).as_mut() {
            session.leave();
        }
    }

    /// Runs one tick. What it returns must be stored before [`hand_out`](Self::hand_out).
    pub(crate) fn tick(
        &mut self,
        now: Duration,
        datagrams: impl Iterator<Item = (Key, Bytes)>,
    ) -> Option<Vec<u8>> {
        let mut session = lock(&self.shared.session);
        let session = session.as_mut()?;
        for (from, datagram) in datagrams {
            if let Some(peer) = self.setup.peer_of(from) {
                let _ = session.receive(peer, &datagram);
            }
        }
        self.driver.tick(session, now)
    }

    /// Sends, records and reports what the tick gave. Returns the match when it has ended, and again
    /// whenever its result gains a signature.
    pub(crate) fn hand_out(&mut self, mesh: &Mesh, recorder: &mut dyn Recorder) -> Option<Played> {
        let shared = self.shared.clone();
        let mut session = lock(&shared.session);
        let session = session.as_mut()?;
        self.transmit(session, mesh);
        let mut end = None;
        self.driver.hand_out(session, |output| {
            if let Output::Ended(new) | Output::Countersigned(new) = output {
                end = Some(new.clone());
            }
            self.outlets.take(output, recorder, &shared);
        });
        self.has_result = matches!(session.end(), Some(End::Agreed { .. }));
        self.is_in_step = self.has_result || session.is_in_match() && self.outlets.feed.is_some();
        self.next_tick = session.next_tick().unwrap_or(Duration::MAX);
        end.map(|end| Played {
            setup: self.setup.clone(),
            rules_name: self.setup.relabelled::<G>().ruleset_name,
            peer: session.peer(),
            end,
            last: self.outlets.last,
            claim: session.claimed(),
            replay: self.outlets.replay.clone(),
        })
    }

    fn transmit(&mut self, session: &mut Session<G>, mesh: &Mesh) {
        while let Some(to) = session.poll_transmit(&mut self.datagram) {
            if let Some(pairing) = self.setup.key_of(to).and_then(|key| self.pairings.get_mut(&key))
            {
                pairing.push(&self.datagram);
            }
        }
        for (key, pairing) in &mut self.pairings {
            pairing.flush(|all| mesh.wire(*key).into_iter().for_each(|to| to.send_datagrams(all)));
        }
        while let Some((to, parcel)) = session.poll_parcel() {
            if let Some(wire) = self.setup.key_of(to).and_then(|key| mesh.wire(key)) {
                wire.send_parcel(parcel);
            }
        }
    }
}

impl Outlets {
    fn take<G: Game>(
        &mut self,
        output: Output<'_>,
        recorder: &mut dyn Recorder,
        shared: &Shared<G>,
    ) {
        match output {
            Output::Frame(frame) => {
                self.last = Some(frame.reached);
                self.feed = self.feed.take().and_then(|feed| feed.push(&frame));
                self.is_recording =
                    self.is_recording && note(shared, recorder.push(&frame)).is_some();
            }
            Output::Notice(notice) => shared.report(Report::Notice(notice)),
            Output::Report(number, report) => {
                let is_new = number >= self.reports;
                self.reports = self.reports.max(number + 1);
                if let Some(written) =
                    recorder.report(number, report).transpose().filter(|_| is_new)
                {
                    shared.report(Report::Evidence(written));
                }
            }
            Output::Ended(end) => {
                if let Some(feed) = self.feed.take() {
                    feed.finish(end);
                }
                let finished =
                    self.is_recording.then(|| note(shared, recorder.finish(end))).flatten();
                self.is_recording = finished.is_some();
                self.replay = finished.flatten();
            }
            Output::Countersigned(end) if self.is_recording => {
                if let Err(problem) = recorder.countersign(end) {
                    shared.report(Report::Warning(format!(
                        "the replay lacks a late signature: {problem}"
                    )));
                }
            }
            _ => {}
        }
    }
}

/// Reports the recorder's error.
fn note<G: Game, T>(shared: &Shared<G>, result: Result<T, String>) -> Option<T> {
    result.map_err(|problem| shared.report(Report::Unrecorded(problem))).ok()
}
