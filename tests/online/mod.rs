//! Real processes play each other on loopback.

mod crowds;
#[cfg(unix)]
mod endings;
#[cfg(target_os = "linux")]
mod environment;
mod example;
mod invites;
mod lobby;
mod log_file;
mod matches;
mod refusals;
mod relays;
mod resuming;
#[cfg(unix)]
mod spectators;
#[cfg(unix)]
mod storage;

use std::fs;
use std::time::Duration;

use serde_json::Value as Json;

use crate::process::Process;
use crate::program::{Program, RunOutput};

pub(crate) const LOOPBACK: &str = "--bind 127.0.0.1:0";

impl<'a> Process<'a> {
    /// Starts a headless `host` or `join`.
    pub(crate) fn peer(gemlock: &'a Program, name: &str, line: &str) -> Self {
        let rest = format!("--headless --json --name {name} --out {name}.replay");
        Self::start(gemlock, name, &format!("{line} {rest}"))
    }

    /// Starts a host, and returns it with its invite.
    pub(crate) fn host(gemlock: &'a Program, name: &str, options: &str) -> (Self, String) {
        let mut host = Self::peer(gemlock, name, &format!("host --invite-file invite {options}"));
        host.wait_for_stderr("this invite");
        (host, String::from_utf8(gemlock.read("invite")).unwrap())
    }

    /// Starts a relay, and returns it with its URL.
    fn relay(gemlock: &'a Program, name: &str, options: &str) -> (Self, String) {
        let mut relay = Self::start(gemlock, name, &format!("relay {options}"));
        relay.wait_for_stderr("The relay runs");
        let url = relay.output("out").trim().to_owned();
        (relay, url)
    }

    /// Asks a running peer for its invites: the one for players, and the one for spectators.
    fn invites(&mut self) -> [String; 2] {
        let known = self.output("err").len();
        self.send_line("invite");
        let new_output = |process: &Self| process.output("err").split_off(known);
        self.wait_until("invites", |process| {
            new_output(process)
                .split_once("For spectators: ")
                .is_some_and(|(_, rest)| rest.contains('\n'))
        });
        let printed = new_output(self);
        ["For players: ", "For spectators: "]
            .map(|label| printed.split_once(label).unwrap().1.lines().next().unwrap().to_owned())
    }

    fn spectators_invite(&mut self) -> String {
        let [_, watching] = self.invites();
        watching
    }

    /// Waits until some frames of the match are final, and in the replay.
    #[track_caller]
    pub(crate) fn wait_for_frames(&mut self) {
        self.wait_for_stderr("The match starts");
        let path = self.file("replay");
        let size = || fs::metadata(&path).unwrap().len();
        let header = size();
        self.wait_until("frame", |_| size() > header);
    }
}

/// Waits for the peers, and checks that all end on one hash at that frame, each with a complete and
/// certified replay. Returns their JSON results.
#[track_caller]
pub(crate) fn assert_agreement(peers: Vec<Process<'_>>, frames: u32) -> Vec<Json> {
    let gemlock = peers[0].program();
    let results: Vec<_> = peers.into_iter().map(|peer| peer.wait().exits(0).json()).collect();
    for result in &results {
        let verified =
            gemlock.json(&format!("replay verify {}", result["replay"].as_str().unwrap()));
        for report in [result, &verified] {
            assert_eq!(report["final_hash"], results[0]["final_hash"]);
            assert_eq!((&report["frames"], &report["certified"]), (&frames.into(), &true.into()));
        }
        assert_eq!(verified["complete"], true);
    }
    results
}
