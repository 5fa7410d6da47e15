//! One match: what goes into its session at each tick, and what comes out.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use gemlock_core::desync;
use gemlock_core::{Bot, Checkpoint, Game, Key, Peer, Setup};
use gemlock_net::lobby::{Link, Terms};
use gemlock_net::{End, FinalFrame, Session};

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
}

/// A match that has ended here.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// What was played.
    pub setup: Setup,
    /// Who we were in it.
    pub peer: Peer,
    /// How it ended.
    pub end: End,
    /// The last final frame, if any was played.
    pub last: Option<Checkpoint>,
    /// What the recorder made of it.
    pub replay: Option<PathBuf>,
}

pub(crate) struct Play<G: Game> {
    /// `Duration::MAX` once the session has closed.
    pub(crate) next_tick: Duration,
    setup: Setup,
    shared: Arc<Shared<G>>,
    bot: Option<Box<dyn Bot<G>>>,
    pairings: BTreeMap<Key, Pairing>,
    datagram: Vec<u8>,
    last: Option<Checkpoint>,
    is_recording: bool,
    feed: Option<Feed>,
    /// Whether its spectators can expect more frames.
    pub(crate) is_in_step: bool,
    /// How many desync reports the match has had.
    reports: usize,
    has_ended: bool,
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
            let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32;
            session = session.and_then(|new| new.restarted(ticket.memory.as_deref(), seconds));
        }
        let session = session.map_err(|error| Error::Session(error.to_string()))?;
        let bot = session.peer().seat().zip(me.bot);
        let bot = bot.and_then(|(seat, level)| session.world().game().bot(seat, level, setup.seed));
        *lock(&shared.session) = Some(session);
        let keys = setup.peers().iter().filter_map(|peer| setup.key_of(peer));
        let mut play = Self {
            next_tick: now,
            pairings: keys.map(|key| (key, Pairing::default())).collect(),
            setup,
            shared,
            bot,
            datagram: Vec::new(),
            last: None,
            is_recording: true,
            feed,
            is_in_step: false,
            reports: 0,
            has_ended: false,
        };
        play.is_recording = play.note(me.recorder.start(&play.setup)).is_some();
        Ok(play)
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
        if let Some(session) = lock(&self.shared.session).as_mut()
            && session.end().is_none()
        {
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
        if let Some(bot) = &mut self.bot {
            session.consult(&mut **bot);
        }
        session.tick(now);
        session.poll_memory()
    }

    /// Sends, records and reports what the tick gave. Returns the match once, when it has ended.
    pub(crate) fn hand_out(&mut self, mesh: &Mesh, recorder: &mut dyn Recorder) -> Option<Played> {
        let shared = self.shared.clone();
        let mut session = lock(&shared.session);
        let session = session.as_mut()?;
        self.transmit(session, mesh);
        while let Some(frame) = session.poll_final() {
            self.last = Some(frame.reached);
            self.feed = self.feed.take().and_then(|feed| feed.push(&frame));
            self.is_recording = self.is_recording && self.note(recorder.push(&frame)).is_some();
        }
        while let Some(notice) = session.poll_notice() {
            shared.report(Report::Notice(notice));
        }
        while let Some((number, report)) = session.poll_report() {
            let is_new = number >= self.reports;
            self.reports = self.reports.max(number + 1);
            if let Some(written) = recorder.report(number, report).transpose().filter(|_| is_new) {
                shared.report(Report::Evidence(written));
            }
        }
        self.is_in_step = session.is_in_match() && self.feed.is_some();
        self.next_tick = session.next_tick().unwrap_or(Duration::MAX);
        let end = session.end().filter(|_| !self.has_ended)?.clone();
        self.has_ended = true;
        self.feed.take().and_then(|feed| feed.finish(&end));
        let replay = self.is_recording.then(|| self.note(recorder.finish(&end))?).flatten();
        Some(Played {
            setup: self.setup.clone(),
            peer: session.peer(),
            end,
            last: self.last,
            replay,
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

    /// Reports the recorder's error.
    fn note<T>(&self, result: Result<T, String>) -> Option<T> {
        result.map_err(|problem| self.shared.report(Report::Unrecorded(problem))).ok()
    }
}
