//! Writes down each mismatch, and gathers the other peers' accounts of it.

use std::time::Duration;

use gemlock_core::desync::{Build, Report, Sworn, Testimony};
use gemlock_core::{Frame, Game, InputLog, MAX_PEERS, Peer, Peers};

use super::Session;
use crate::message::{Message, TransferKind};
use crate::packet::decode;
use crate::timers::{DUMP_FETCH_TIMEOUT, TRANSFER_BACKOFF};
use crate::{Notice, PacketError};

/// The most reports of one match, so that no peer can fill another's disk.
const MAX_CASES: usize = 8;

#[derive(Default)]
pub(super) struct Reporting {
    cases: Vec<Case>,
    /// For each peer, the frame of a repair that it has told of, until we have that frame too.
    repairs: [Option<Frame>; MAX_PEERS],
}

struct Case {
    report: Report,
    opened: Duration,
    is_unsaved: bool,
    /// The members whose testimony we lack. Each has one try.
    lacking: Peers,
    /// The members at the time. A peer that was out then learns nothing of the state.
    peer_checks: Peers,
    /// For each peer, how often it has had our testimony and when it may have it again.
    served: [crate::rate_limit::Backoff; MAX_PEERS],
}

impl Reporting {
    pub(super) fn hear_of_repair(&mut self, peer: Peer, frame: Frame) {
        self.repairs[peer.index()] = Some(frame);
    }
}

impl<G: Game> Session<G> {
    /// A desync report that is new or has grown, and its number within the match, from 0. It
    /// replaces an earlier one of that number.
    pub fn poll_report(&mut self) -> Option<(usize, &Report)> {
        let mut cases = self.reporting.cases.iter_mut().enumerate();
        cases.find_map(|(number, case)| {
            std::mem::take(&mut case.is_unsaved).then_some((number, &case.report))
        })
    }

    /// It runs before frames are handed out, since a report needs the frame before its own.
    pub(super) fn open_cases(&mut self) {
        for peer in self.other_members().iter() {
            if let Some((frame, _)) = self.finality.mismatch_with(peer) {
                self.open_case(frame);
            }
            let confirmed = self.finality.confirmed().frame();
            if let Some(frame) =
                self.reporting.repairs[peer.index()].take_if(|frame| *frame <= confirmed)
                && frame > self.finality.oldest().frame()
            {
                self.open_case(frame);
                self.notify(Notice::Repaired(peer, frame));
            }
        }
    }

    pub(super) fn open_case(&mut self, frame: Frame) {
        let cases = &self.reporting.cases;
        let is_new = cases.len() < MAX_CASES && cases.iter().all(|case| case.report.frame != frame);
        if let Some(report) = is_new.then(|| self.write_report(frame)).flatten() {
            self.reporting.cases.push(Case {
                report,
                opened: self.links.now,
                is_unsaved: true,
                lacking: self.other_members(),
                peer_checks: self.other_members(),
                served: Default::default(),
            });
            self.notify(Notice::Mismatch(frame));
        }
    }

    fn write_report(&self, frame: Frame) -> Option<Report> {
        let (bad, agreed, players) =
            (self.finality.get(frame)?, self.finality.oldest(), self.setup.players.len());
        let since_agreed = self.finality.frames().skip(1).take((frame - agreed.frame()) as usize);

        let whole = self.archive.whole_log();
        let mut log = whole.cloned().unwrap_or_else(|| InputLog::new(players));
        log.skip_to(agreed.frame());
        since_agreed.clone().for_each(|step| log.push(&step.inputs, &step.records));

        let mut earlier = Vec::from(self.archive.recent.clone());
        earlier.extend(earlier.is_empty().then_some(agreed.cut.checkpoint.hash));
        earlier.extend(since_agreed.map(|step| step.cut.checkpoint.hash));
        earlier.pop();
        earlier.drain(..earlier.len().saturating_sub(Testimony::MAX_EARLIER));

        let testimony = Testimony {
            peer: self.me,
            build: Build::this(),
            reached: bad.cut.checkpoint,
            image: bad.image.clone(),
            inputs: bad.inputs[..players].to_vec(),
            records: bad.records.clone(),
            earlier,
        };
        Some(Report {
            setup: self.setup.clone(),
            frame,
            log: log.bytes().to_vec(),
            is_log_whole: whole.is_some(),
            agreed: (agreed.cut.checkpoint, agreed.image.clone()),
            testimonies: vec![testimony.swear(&self.setup, &self.identity)],
        })
    }

    pub(super) fn fetch_testimonies(&mut self) {
        for number in 0..self.reporting.cases.len() {
            let (is_due, now) = (self.is_reminder_due(), self.links.now);
            let case = &mut self.reporting.cases[number];
            if case.opened == now || is_due && now < case.opened + DUMP_FETCH_TIMEOUT {
                let (frame, peers) = (case.report.frame, case.lacking);
                peers.iter().for_each(|peer| {
                    self.send(peer, Message::Request(TransferKind::StateDump, frame))
                });
            }
        }
    }

    /// Our testimony of a frame as a parcel's contents, if we have one and the peer may have it now.
    pub(super) fn testify(&mut self, peer: Peer, frame: Frame) -> Option<Vec<u8>> {
        let case = self.reporting.cases.iter_mut().find(|case| case.report.frame == frame)?;
        if !case.peer_checks.contains(peer)
            || !case.served[peer.index()].take(self.links.now, TRANSFER_BACKOFF)
        {
            return None;
        }

        postcard::to_stdvec(&(frame, &case.report.testimonies[0])).ok()
    }

    pub(super) fn hear_testimony(
        &mut self,
        from: Peer,
        contents: &[u8],
    ) -> Result<(), PacketError> {
        let (frame, _) =
            postcard::take_from_bytes::<Frame>(contents).map_err(|_| PacketError::Malformed)?;
        let is_awaited =
            |case: &&mut Case| case.report.frame == frame && case.lacking.contains(from);
        let Some(case) = self.reporting.cases.iter_mut().find(is_awaited) else { return Ok(()) };
        case.lacking = case.lacking.without(from);
        let (_, sworn) = decode::<(Frame, Sworn)>(contents)?;
        let is_theirs =
            |testimony: &Testimony| (testimony.peer, testimony.reached.frame) == (from, frame);
        if !sworn.open(&self.setup).is_some_and(|testimony| is_theirs(&testimony)) {
            // A peer that differs from the start may honestly have signed for another setup.
            return if frame == Frame(0) { Ok(()) } else { Err(PacketError::Forged) };
        }
        case.report.testimonies.push(sworn);
        case.is_unsaved = true;
        Ok(())
    }
}
