//! Real processes play each other on loopback.

#[cfg(unix)]
mod endings;
#[cfg(unix)]
mod hardship;
mod invites;
mod lobby;
mod matches;
mod refusals;
mod relays;
mod resuming;
#[cfg(unix)]
mod spectators;
#[cfg(target_os = "linux")]
mod surroundings;

use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::{RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use crate::program::{Program, Ran};

/// Only a test that hangs comes near this.
const WATCHDOG: Duration = Duration::from_secs(240);

/// A test of eight processes, or of a window, takes the machine for itself among those that run in
/// real time.
pub(crate) static MACHINE: RwLock<()> = RwLock::new(());

pub(crate) const LOOPBACK: &str = "--bind 127.0.0.1:0";

fn share_machine() -> RwLockReadGuard<'static, ()> {
    MACHINE.read().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// A command that takes Ctrl-C and a hang-up as it would in a terminal. Tests that run in the
/// background or under `nohup` would pass on to it that those signals are ignored.
#[cfg(unix)]
fn with_default_signals(gemlock: &Program, program: &str) -> Command {
    let script = "import os, signal, sys\n\
                  for each in signal.SIGINT, signal.SIGHUP: signal.signal(each, signal.SIG_DFL)\n\
                  os.execvp(sys.argv[1], sys.argv[1:])";
    let mut command = Command::new("python3");
    command.args(["-c", script, program]).current_dir(gemlock.path(""));
    command
}

/// A running `gemlock` whose home, output and replay are named after it. Dropping it kills it.
pub(crate) struct Process<'a> {
    gemlock: &'a Program,
    name: String,
    child: Child,
}

impl<'a> Process<'a> {
    pub(crate) fn start(gemlock: &'a Program, name: &str, line: &str) -> Self {
        let mut command = gemlock.command(line);
        // A relay that is called by name must not be sought through the machine's proxy.
        command.env("NO_PROXY", "*");
        Self::of(gemlock, name, command)
    }

    pub(crate) fn of(gemlock: &'a Program, name: &str, mut command: Command) -> Self {
        let file = |extension| File::create(gemlock.path(&format!("{name}.{extension}"))).unwrap();

        command.env("GEMLOCK_HOME", gemlock.path(name));
        let child = command.stdin(Stdio::piped()).stdout(file("out")).stderr(file("err")).spawn();
        Self { gemlock, name: name.to_owned(), child: child.unwrap() }
    }

    /// A headless `host` or `join`.
    pub(crate) fn peer(gemlock: &'a Program, name: &str, line: &str) -> Self {
        let rest = format!("--headless --json --name {name} --out {name}.replay");
        Self::start(gemlock, name, &format!("{line} {rest}"))
    }

    /// A host, and its invite.
    pub(crate) fn host(gemlock: &'a Program, name: &str, options: &str) -> (Self, String) {
        let mut host = Self::peer(gemlock, name, &format!("host --invite-file invite {options}"));
        host.hears("this invite");
        (host, String::from_utf8(gemlock.read("invite")).unwrap())
    }

    /// A relay on loopback, and its URL.
    fn relay(gemlock: &'a Program, name: &str, options: &str) -> (Self, String) {
        let mut relay = Self::start(gemlock, name, &format!("relay {options}"));
        relay.hears("The relay runs");
        let url = relay.output("out").trim().to_owned();
        (relay, url)
    }

    /// What the line `invite` prints now: the invite for players, and that for spectators.
    fn invites(&mut self) -> [String; 2] {
        let known = self.output("err").len();
        self.types("invite");
        let news = |process: &Self| process.output("err").split_off(known);
        self.wait_until("invites", |process| {
            news(process)
                .split_once("For spectators: ")
                .is_some_and(|(_, rest)| rest.contains('\n'))
        });
        let said = news(self);
        ["For players: ", "For spectators: "]
            .map(|label| said.split_once(label).unwrap().1.lines().next().unwrap().to_owned())
    }

    fn types(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{lines}").unwrap();
    }

    /// Types a line again and again, until the program says a text.
    #[track_caller]
    fn repeats(&mut self, line: &str, text: &str) {
        self.wait_until(text, |process| {
            process.types(line);
            std::thread::sleep(Duration::from_millis(200));
            process.output("err").contains(text)
        });
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let kill =
            Command::new("kill").args([format!("-{name}"), self.child.id().to_string()]).status();
        assert!(kill.unwrap().success());
    }

    pub(crate) fn output(&self, extension: &str) -> String {
        let bytes = self.gemlock.read(&format!("{}.{extension}", self.name));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    #[track_caller]
    pub(crate) fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        loop {
            let is_hopeless = self.has_exited() || started.elapsed() > WATCHDOG;
            if holds(self) {
                return;
            }
            assert!(!is_hopeless, "{}: no {what:?} in\n{}", self.name, self.output("err"));
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub(crate) fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub(crate) fn hears(&mut self, text: &str) {
        self.wait_until(text, |process| process.output("err").contains(text));
    }

    /// Waits until some frames of the match are final, and in the replay.
    #[track_caller]
    pub(crate) fn plays(&mut self) {
        self.hears("The match starts");
        let path = self.gemlock.path(&format!("{}.replay", self.name));
        let size = || fs::metadata(&path).unwrap().len();
        let header = size();
        self.wait_until("frame", |_| size() > header);
    }

    #[track_caller]
    pub(crate) fn ends(mut self) -> Ran {
        self.wait_until("exit", Self::has_exited);
        let status = self.child.wait().unwrap();
        // A failing test shows this, and with it any signal that ended the program.
        eprintln!("{}: {status}", self.name);
        Ran { code: status.code(), out: self.output("out"), err: self.output("err") }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("--- {}\n{}", self.name, self.output("err"));
        }
    }
}

/// Checks that all end on one hash at that frame, each with a whole and certified replay.
#[track_caller]
pub(crate) fn agree(peers: Vec<Process<'_>>, frames: u32) -> Vec<Json> {
    let gemlock = peers[0].gemlock;
    let results: Vec<_> = peers.into_iter().map(|peer| peer.ends().exits(0).json()).collect();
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
