//! Judges a simulated match against its rebuilt replay, and puts the result into words and JSON.

use gemlock_core::replay::Verdict;
use gemlock_core::{Choice, Ending, Seat};
use gemlock_net::{Desync, End, Measurements};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::{Value as Json, json};

use super::Simulate;
use super::play::{Peer, Played};
use crate::terminal::{Table, count};
use crate::{ReplayFile, Status, standings};

pub(super) struct Summary<'a> {
    pub(super) command: &'a Simulate,
    pub(super) played: Played,
    pub(super) file: ReplayFile,
    pub(super) verdict: Verdict,
}

impl Summary<'_> {
    /// Every check that failed.
    pub(super) fn problems(&self) -> Vec<String> {
        let peers = &self.played.peers;
        let mut problems: Vec<_> = peers.iter().filter_map(|peer| trouble(&peer.end)).collect();
        problems.dedup();
        if problems.is_empty() && peers.iter().any(|peer| peer.replay_hash != peers[0].replay_hash)
        {
            problems.push("the peers recorded different replays".to_owned());
        }
        problems.extend(self.replay_problem());
        problems
    }

    fn replay_problem(&self) -> Option<String> {
        let has_result = self.played.peers.first().is_none_or(Peer::has_finished);
        match self.file.flaw(self.verdict.mismatch) {
            Some((status, problem)) if has_result || status != Status::CutShort => {
                Some(format!("the replay does not verify: {problem}"))
            }
            _ if self.verdict.last != self.played.last => {
                Some("the replay ends on other hashes than the match did".to_owned())
            }
            _ => None,
        }
    }

    fn desyncs(&self) -> Vec<&Desync> {
        let mut desyncs = Vec::new();
        for peer in &self.played.peers {
            if let End::Desync(desync) = &peer.end
                && !desyncs.contains(&desync)
            {
                desyncs.push(desync);
            }
        }
        desyncs
    }

    fn longest_freeze_ms(&self) -> u64 {
        let freezes = self.played.peers.iter().map(|peer| peer.measurements.longest_freeze);
        freezes.max().unwrap_or_default().as_millis() as u64
    }

    pub(super) fn to_json(&self) -> Json {
        let setup = self.file.replay().setup();
        let desync = |Desync { frame, seats, cause }: &Desync| json!({ "frame": frame, "seats": seats, "cause": cause.name() });
        json!({
            "ok": self.problems().is_empty(),
            "game": setup.game,
            "mode": setup.mode,
            "rules": setup.ruleset_name,
            "seed": setup.seed,
            "net": self.command.net.name(),
            "sync": self.command.sync.name(),
            "players": setup.players.len(),
            "tick_rate": setup.tick_rate,
            "frames": self.verdict.last.frame,
            "final_hash": self.verdict.last.hash.to_string(),
            "ending": self.verdict.outcome.ending,
            "standings": standings::to_json(&self.verdict.outcome.standings, setup),
            "longest_freeze_ms": self.longest_freeze_ms(),
            "desyncs": self.desyncs().into_iter().map(desync).collect::<Json>(),
            "peers": self.played.peers.iter().map(Peer::to_json).collect::<Json>(),
            "replay": self.file.path().to_string_lossy(),
            "replay_bytes": self.file.replay().size_bytes(),
        })
    }

    pub(super) fn describe(&self) -> String {
        let (setup, Verdict { last, outcome, .. }) = (self.file.replay().setup(), &self.verdict);
        let mut text = format!("{}\n\n", standings::heading(setup));
        text += &format!("{}\n", standings::table(&outcome.standings, setup));
        let ending = match (self.file.is_complete(), outcome.ending) {
            (true, Ending::Finished) => "played to the end",
            (true, Ending::Stopped) => "stopped early",
            (false, _) => "broken off",
        };
        let mut facts =
            vec![("Length", format!("{}, {ending}", standings::length(last.frame, setup)))];
        if !self.played.peers.is_empty() {
            let mut table =
                Table::new(["Peer", "Rollbacks", "Sent kB/s", "Speed", "Freeze ms", "Final hash"]);
            self.played.peers.iter().for_each(|peer| table.row(peer.cells()));
            text += &format!("{table}\n");
            let peers = count(self.played.peers.len() as u64, "peer");
            let (net, sync) = (self.command.net.name(), self.command.sync.name());
            facts.push(("Network", format!("{peers} in {sync} over a simulated {net} network")));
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
        text + &Table::of_facts(facts).to_string()
    }
}

fn trouble(end: &End) -> Option<String> {
    let list = |seats: &[Seat]| {
        let numbers: Vec<_> = seats.iter().map(Seat::to_string).collect();
        format!("{} {}", if seats.len() == 1 { "seat" } else { "seats" }, numbers.join(", "))
    };
    match end {
        End::Agreed { .. } => None,
        End::Desync(Desync { frame, seats, cause }) => {
            Some(format!("desync at frame {frame}: {} had different {}", list(seats), cause.name()))
        }
        End::Abandoned { awaited } => Some(format!("a peer gave up waiting for {}", list(awaited))),
    }
}

impl Peer {
    fn has_finished(&self) -> bool {
        matches!(self.end, End::Agreed { .. })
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
            "frames": self.last.frame,
            "final_hash": self.last.hash.to_string(),
            "rollbacks": self.rollbacks,
            "bytes_sent": self.measurements.bytes_sent,
            "speed_percent": self.speed_percent(),
        })
    }

    fn cells(&self) -> [String; 6] {
        let Measurements { bytes_sent, longest_freeze, running, .. } = self.measurements;
        [
            self.seat.to_string(),
            HumanCount(self.rollbacks).to_string(),
            format!("{:.1}", bytes_sent as f64 / running.as_millis().max(1) as f64),
            self.speed_percent().map_or("-".to_owned(), |speed| format!("{speed:.1}%")),
            longest_freeze.as_millis().to_string(),
            format!("{:.16}", self.last.hash),
        ]
    }
}
