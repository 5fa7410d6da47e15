//! Judges a simulated match against its rebuilt replay, and puts the result into words and JSON.

use gemlock_core::replay::{Mismatch, Tail, Verdict};
use gemlock_core::{Checkpoint, Choice, Ending, Frame, Outcome, Peers, Seat};
use gemlock_net::{Cause, Desync, End, Measurements, Notice, Reason};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::{Value as Json, json};

use super::Simulate;
use super::peers::{PeerReport, TimedNotice, furthest_peer};
use super::play::PlayedMatch;
use crate::terminal::{TextTable, count, escape};
use crate::{ReplayFile, Status, standings};

pub(super) struct Summary<'a> {
    pub(super) command: &'a Simulate,
    pub(super) played: PlayedMatch,
    pub(super) file: ReplayFile,
    pub(super) verdict: Verdict,
}

impl Summary<'_> {
    /// Every check that failed.
    pub(super) fn problems(&self) -> Vec<String> {
        let describe = |desync: Desync| match (desync.cause, self.culprits(desync)) {
            (Cause::State, outvoted) => Desync { outvoted, ..desync }.to_string(),
            (Cause::Inputs, culprits) => format!(
                "desync at frame {}: the peers had different inputs, and the proof names {culprits}",
                desync.frame
            ),
        };
        let mut problems: Vec<_> = self.desyncs().into_iter().map(describe).collect();
        let peers = &self.played.peers;
        if peers.iter().any(|peer| peer.is_certified && peer.last != self.played.last) {
            problems.push("two different results are certified".to_owned());
        }
        if problems.is_empty() && furthest_peer(peers).is_some_and(|peer| !peer.has_finished()) {
            problems.push("no peer finished the match".to_owned());
        }
        problems.extend(self.replay_problem());
        problems
    }

    /// The planted faults that made no difference, and the bots' inputs that did not fit.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let desyncs = self.desyncs();
        let idle = self
            .played
            .corruptions
            .iter()
            .filter(move |fault| desyncs.iter().all(|desync| desync.frame != fault.frame));
        idle.map(|fault| format!("--fault {fault} caused no desync: that peer never played that frame or had no such field there, or all had the fault"))
            .chain(self.played.notices.iter().filter(|timed| matches!(timed.notice, Notice::Oversized(..))).map(|timed| timed.notice.describe(self.file.replay().setup())))
    }

    fn replay_problem(&self) -> Option<String> {
        let has_result = furthest_peer(&self.played.peers).is_none_or(PeerReport::has_finished);
        match crate::replay::worst_problem(&self.file, self.verdict.mismatch) {
            Some((status, problem)) if has_result || status != Status::CutShort => {
                let advice = match self.verdict.mismatch {
                    Some(Mismatch::State { .. }) => ". `desync synctest` looks for the cause",
                    _ => "",
                };
                Some(format!("the replay does not verify: {problem}{advice}"))
            }
            _ if self.verdict.last != self.played.last => {
                Some("the replay ends on other hashes than the match did".to_owned())
            }
            _ => None,
        }
    }

    /// Where and how the match ended. A rebuild that went astray stopped short of that.
    fn result(&self) -> (&Checkpoint, &Outcome) {
        match (self.verdict.mismatch, self.file.replay().tail()) {
            (Some(_), Tail::Complete(footer)) => (&self.played.last, &footer.outcome),
            _ => (&self.verdict.last, &self.verdict.outcome),
        }
    }

    /// The desyncs that any peer found, at most one for each frame.
    fn desyncs(&self) -> Vec<Desync> {
        let found = self.played.notices.iter().filter_map(|timed| match timed.notice {
            Notice::Desync(desync) => Some(desync),
            _ => None,
        });
        let repaired = self.played.notices.iter().filter_map(|timed| match timed.notice {
            Notice::Repaired(_, frame) | Notice::Mismatch(frame) => {
                Some(Desync { frame, outvoted: Peers::NONE, cause: Cause::State })
            }
            _ => None,
        });
        let fatal = self.played.peers.iter().filter_map(|peer| match peer.end {
            Some(End::Desync(desync)) => Some(desync),
            _ => None,
        });
        let mut desyncs: Vec<_> = found.chain(repaired).chain(fatal).collect();
        desyncs.sort_by_key(|desync| desync.frame);
        desyncs.dedup_by_key(|desync| desync.frame);
        desyncs
    }

    /// The peers that caused a desync. A peer that is outvoted on the inputs may be the victim of
    /// an equivocation, so an input desync needs proof.
    fn culprits(&self, desync: Desync) -> Peers {
        let proven_cheat = |timed: &TimedNotice| match timed.notice {
            Notice::Dropped(peer, Reason::Equivocated) => Some(peer),
            _ => None,
        };
        let repairer = |timed: &TimedNotice| {
            Some(timed.peer).filter(|&peer| timed.notice == Notice::Repaired(peer, desync.frame))
        };
        match desync.cause {
            Cause::State => {
                desync.outvoted | self.played.notices.iter().filter_map(repairer).collect()
            }
            Cause::Inputs => self.played.notices.iter().filter_map(proven_cheat).collect(),
        }
    }

    /// The notices of the peer whose replay is the match's.
    fn notices_shown(&self) -> impl Iterator<Item = &TimedNotice> {
        let shown_seat = furthest_peer(&self.played.peers).map(|peer| peer.seat);
        self.played.notices.iter().filter(move |timed| timed.peer.seat() == shown_seat)
    }

    fn describe_notices(&self) -> String {
        let setup = self.file.replay().setup();
        let line = |timed: &TimedNotice| {
            let clock = Frame(timed.time.as_secs() as u32).clock(1);
            format!("{clock:>7}  {}\n", escape(timed.notice.describe(setup)))
        };
        let lines: String = self.notices_shown().map(line).collect();
        if lines.is_empty() { lines } else { lines + "\n" }
    }

    fn longest_freeze_ms(&self) -> u64 {
        let freezes = self.played.peers.iter().map(|peer| peer.measurements.longest_freeze);
        freezes.max().unwrap_or_default().as_millis() as u64
    }

    pub(super) fn to_json(&self) -> Json {
        let (setup, (last, outcome)) = (self.file.replay().setup(), self.result());
        let desync = |desync: Desync| {
            let seats: Vec<Seat> =
                self.culprits(desync).iter().filter_map(|peer| peer.seat()).collect();
            json!({ "frame": desync.frame, "seats": seats, "cause": desync.cause.name() })
        };
        let event = |timed: &TimedNotice| json!({ "time_ms": timed.time.as_millis() as u64, "text": timed.notice.describe(setup) });
        let seated = self.played.notices.iter().filter(|timed| timed.notice == Notice::Seated);
        let returns: Json = seated
            .map(|it| json!({ "seat": it.peer.seat(), "time_ms": it.time.as_millis() as u64 }))
            .collect();

        json!({
            "ok": self.problems().is_empty(),
            "match_id": setup.match_id_hex(),
            "game": setup.game,
            "mode": setup.mode,
            "rules": setup.ruleset_name,
            "seed": setup.seed,
            "net": self.command.net.name(),
            "sync": self.command.sync.name(),
            "input_delay": self.command.input_delay,
            "hosted_bots": self.command.hosted_bots,
            "players": setup.players.len(),
            "tick_rate": setup.tick_rate,
            "frames": last.frame,
            "final_hash": last.hash.to_string(),
            "ending": outcome.ending,
            "standings": standings::to_json(&outcome.standings, setup),
            "certified": self.verdict.attestation.is_certified,
            "events": self.notices_shown().map(event).collect::<Json>(),
            "longest_freeze_ms": self.longest_freeze_ms(),
            "returns": returns,
            "desyncs": self.desyncs().into_iter().map(desync).collect::<Json>(),
            "peers": self.played.peers.iter().map(PeerReport::to_json).collect::<Json>(),
            "replay": self.file.path().to_string_lossy(),
            "replay_bytes": self.file.replay().size_bytes(),
        })
    }

    pub(super) fn describe(&self) -> String {
        let (setup, (last, outcome)) = (self.file.replay().setup(), self.result());
        let mut text = format!("{}\n\n", standings::heading(setup));
        text += &format!("{}\n", standings::table(&outcome.standings, setup));
        let ending = match (self.file.replay().is_complete(), outcome.ending) {
            (true, Ending::Finished) => "played to the end",
            (true, Ending::Stopped) => "stopped early",
            (true, Ending::Crashed) => "ended by a panic in the game",
            (false, _) => "broken off",
        };
        let mut facts =
            vec![("Length", format!("{}, {ending}", standings::length(last.frame, setup)))];
        if !self.played.peers.is_empty() {
            let mut table = TextTable::new([
                "Peer",
                "Delay",
                "Rollbacks",
                "Depth p50/p99/max",
                "Sent kB/s",
                "Speed",
                "Stalls",
                "Freeze ms",
                "Final hash",
                "End",
            ]);
            self.played.peers.iter().for_each(|peer| table.row(peer.cells()));
            text += &format!("{table}\n{}", self.describe_notices());
            let peers = count(self.played.peers.len() as u64, "peer");
            let (net, sync) = (self.command.net.name(), self.command.sync.name());
            facts.push(("Network", format!("{peers} in {sync} over a simulated {net} network")));
            facts.push((
                "Certified",
                if self.verdict.attestation.is_certified { "yes" } else { "no" }.to_owned(),
            ));
        }
        let size = DecimalBytes(self.file.replay().size_bytes() as u64);
        let verified = match self.replay_problem() {
            None => "yes, rebuilt from the replay's inputs alone",
            Some(_) => "NO",
        };
        facts.extend([
            ("Final hash", last.hash.to_string()),
            ("Verified", verified.to_owned()),
            ("Replay", format!("{} ({size})", self.file.path().display())),
        ]);
        let report = self.played.peers.iter().find_map(|peer| peer.desync_reports.first());
        facts
            .extend(report.map(|path| {
                ("Desync report", format!("{}, for `desync explain`", path.display()))
            }));
        text + &TextTable::of_facts(facts).to_string()
    }
}

impl PeerReport {
    fn ending(&self) -> &'static str {
        match self.end {
            Some(End::Agreed { .. }) => "finished",
            Some(End::Left) => "left",
            Some(End::Expelled) => "expelled",
            Some(End::Desync(_)) => "desync",
            Some(_) => "abandoned",
            None => "dead",
        }
    }

    /// Match time over simulated time, to a hundredth of a percent.
    fn speed_percent(&self) -> Option<f64> {
        let Measurements { played, elapsed, .. } = self.measurements;
        (!elapsed.is_zero()).then(|| (played.div_duration_f64(elapsed) * 10_000.0).round() / 100.0)
    }

    fn to_json(&self) -> Json {
        json!({
            "seat": self.seat,
            "finished": self.has_finished(),
            "end": self.ending(),
            "frames": self.last.frame,
            "final_hash": self.last.hash.to_string(),
            "rollbacks": self.stats.rollbacks(),
            "rollback_depth": {
                "median": self.stats.rollback_depth(50),
                "p99": self.stats.rollback_depth(99),
                "max": self.stats.rollback_depth(100),
                "counts": self.stats.rollback_depths[..=self.stats.rollback_depth(100) as usize],
            },
            "stalls": self.stats.stalls,
            "stalled_ms": self.stats.stalled.as_millis() as u64,
            "input_delay": self.stats.input_delay,
            "max_input_delay": self.stats.max_input_delay,
            "packets_sent": self.measurements.packets_sent,
            "bytes_sent": self.measurements.bytes_sent,
            "speed_percent": self.speed_percent(),
        "reports": self.desync_reports.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
        })
    }

    fn cells(&self) -> [String; 10] {
        let Measurements { bytes_sent, longest_freeze, running, .. } = self.measurements;
        [
            self.seat.to_string(),
            self.stats.input_delay.to_string(),
            HumanCount(self.stats.rollbacks()).to_string(),
            [50, 99, 100].map(|percent| self.stats.rollback_depth(percent).to_string()).join("/"),
            format!("{:.1}", bytes_sent as f64 / running.as_millis().max(1) as f64),
            self.speed_percent().map_or("-".to_owned(), |speed| format!("{speed:.1}%")),
            HumanCount(self.stats.stalls).to_string(),
            longest_freeze.as_millis().to_string(),
            format!("{:.8}", self.last.hash),
            self.ending().to_owned(),
        ]
    }
}
