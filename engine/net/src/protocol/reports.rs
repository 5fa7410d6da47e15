//! Writes a desync report for each mismatch, and adds the other members' state dumps to it.

use std::time::Duration;

use gemlock_core::desync::{Build, Report, SignedDump, StateDump};
use gemlock_core::{Frame, Game, InputLog, MAX_PEERS, Peer, Peers};

use super::Context;
use crate::final_log::FinalLog;
use crate::message::{Message, TransferKind};
use crate::notice::NoticeQueue;
use crate::packet::{PacketIo, decode};
use crate::rate_limit::Backoff;
use crate::timers::{DUMP_FETCH_TIMEOUT, TRANSFER_BACKOFF};
use crate::{Notice, PacketError};

/// The most reports in one match, so that no peer can fill another's disk.
const MAX_REPORTS: usize = 8;

#[derive(Default)]
pub(crate) struct DesyncReports {
    reports: Vec<OpenReport>,
    /// The frame of a repair that each peer has announced, until we have confirmed that frame too.
    announced_repairs: [Option<Frame>; MAX_PEERS],
}

struct OpenReport {
    report: Report,
    opened: Duration,
    is_unsaved: bool,
    /// The members whose dump we lack. We read one reply from each.
    lacking: Peers,
    /// The other members at the time. No other peer is sent our dump.
    members: Peers,
    /// How soon each peer may be sent our dump again.
    backoffs: [Backoff; MAX_PEERS],
}

impl DesyncReports {
    /// A report that is new or has grown, and its number.
    pub(crate) fn poll(&mut self) -> Option<(usize, &Report)> {
        self.reports.iter_mut().enumerate().find_map(|(number, open)| {
            std::mem::take(&mut open.is_unsaved).then_some((number, &open.report))
        })
    }

    pub(crate) fn on_repair(&mut self, peer: Peer, frame: Frame) {
        self.announced_repairs[peer.index()] = Some(frame);
    }

    /// Opens a report for each new mismatch and each announced repair. Call it before final frames
    /// leave the finality tracker, since a report needs the frame before its own.
    pub(crate) fn open_new<G: Game>(
        &mut self,
        cx: &Context<G>,
        log: &FinalLog<G>,
        notices: &mut NoticeQueue,
    ) {
        let confirmed = cx.finality.confirmed().frame();
        for peer in cx.other_members().iter() {
            if let Some((frame, _)) = cx.finality.mismatch_with(peer) {
                self.open(cx, log, frame, notices);
            }
            if let Some(frame) =
                self.announced_repairs[peer.index()].take_if(|frame| *frame <= confirmed)
                && frame > cx.last_final()
            {
                self.open(cx, log, frame, notices);
                notices.push(Notice::Repaired(peer, frame));
            }
        }
    }

    /// Opens a report for a frame, unless it has one.
    pub(crate) fn open<G: Game>(
        &mut self,
        cx: &Context<G>,
        log: &FinalLog<G>,
        frame: Frame,
        notices: &mut NoticeQueue,
    ) {
        if self.reports.len() < MAX_REPORTS
            && self.find(frame).is_none()
            && let Some(report) = write_report(cx, log, frame)
        {
            self.reports.push(OpenReport {
                report,
                opened: cx.now(),
                is_unsaved: true,
                lacking: cx.other_members(),
                members: cx.other_members(),
                backoffs: Default::default(),
            });
            notices.push(Notice::Mismatch(frame));
        }
    }

    /// Asks for the dumps that recent reports lack.
    pub(crate) fn request_dumps<G: Game>(&self, cx: &Context<G>, io: &mut PacketIo) {
        let now = cx.now();
        for open in &self.reports {
            if open.opened == now || cx.is_resend_due() && now < open.opened + DUMP_FETCH_TIMEOUT {
                for peer in open.lacking.iter() {
                    cx.send(io, peer, Message::Request(TransferKind::StateDump, open.report.frame));
                }
            }
        }
    }

    /// Our signed dump of a frame as a transfer's contents, if the peer may have it now.
    pub(crate) fn dump_for(&mut self, peer: Peer, frame: Frame, now: Duration) -> Option<Vec<u8>> {
        let open = self.find(frame)?;
        if !open.members.contains(peer) || !open.backoffs[peer.index()].take(now, TRANSFER_BACKOFF)
        {
            return None;
        }
        postcard::to_stdvec(&(frame, &open.report.dumps[0])).ok()
    }

    pub(crate) fn on_dump<G: Game>(
        &mut self,
        cx: &Context<G>,
        from: Peer,
        contents: &[u8],
    ) -> Result<(), PacketError> {
        let (frame, _) =
            postcard::take_from_bytes::<Frame>(contents).map_err(|_| PacketError::Malformed)?;
        let Some(open) = self.find(frame).filter(|open| open.lacking.contains(from)) else {
            return Ok(());
        };
        open.lacking = open.lacking.without(from);
        let (_, signed) = decode::<(Frame, SignedDump)>(contents)?;
        let is_false = |dump: StateDump| {
            (dump.peer, dump.reached.frame) != (from, frame)
                || dump.has_false_image(cx.sync.timeline().world())
        };
        if signed.verify(&cx.setup).is_none_or(is_false) {
            // A peer that differs at frame 0 may honestly have signed for a different setup.
            return if frame == Frame(0) { Ok(()) } else { Err(PacketError::Forged) };
        }
        open.report.dumps.push(signed);
        open.is_unsaved = true;
        Ok(())
    }

    fn find(&mut self, frame: Frame) -> Option<&mut OpenReport> {
        self.reports.iter_mut().find(|open| open.report.frame == frame)
    }
}

/// A report with our own dump only. `None` if the frame is not among our confirmed ones.
fn write_report<G: Game>(cx: &Context<G>, final_log: &FinalLog<G>, frame: Frame) -> Option<Report> {
    let (bad, agreed, players) =
        (cx.finality.get(frame)?, cx.finality.oldest(), cx.setup.players.len());
    let since_agreed = cx.finality.frames().skip(1).take((frame - agreed.frame()) as usize);

    let whole = final_log.whole_log();
    let mut log = whole.cloned().unwrap_or_else(|| InputLog::new(players));
    log.skip_to(agreed.frame());
    for step in since_agreed.clone() {
        log.push(&step.inputs, &step.records);
    }

    let mut earlier: Vec<_> = final_log.recent_hashes().collect();
    if earlier.is_empty() {
        earlier.push(agreed.cut.checkpoint.hash);
    }
    earlier.extend(since_agreed.map(|step| step.cut.checkpoint.hash));
    earlier.pop();
    earlier.drain(..earlier.len().saturating_sub(StateDump::MAX_EARLIER));

    let dump = StateDump {
        peer: cx.me,
        build: Build::this(),
        reached: bad.cut.checkpoint,
        image: bad.image.clone(),
        inputs: bad.inputs[..players].to_vec(),
        records: bad.records.clone(),
        earlier,
    };
    Some(Report {
        setup: cx.setup.clone(),
        frame,
        log: log.bytes().to_vec(),
        is_log_whole: whole.is_some(),
        agreed: (agreed.cut.checkpoint, agreed.image.clone()),
        dumps: vec![dump.sign(&cx.setup, &cx.identity)],
    })
}
