//! A program that runs in the background while a test talks to it.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::program::{Program, RunOutput};

/// The longest that a test waits for a process. Only a test that hangs comes near it.
const TIMEOUT: Duration = Duration::from_secs(240);

/// A command that starts with the default handlers for SIGINT and SIGHUP. If the tests run in the
/// background or under `nohup`, it would otherwise inherit that those signals are ignored.
#[cfg(unix)]
pub(crate) fn with_default_signals(gemlock: &Program, program: &str) -> Command {
    let script = "import os, signal, sys\n\
                  for each in signal.SIGINT, signal.SIGHUP: signal.signal(each, signal.SIG_DFL)\n\
                  os.execvp(sys.argv[1], sys.argv[1:])";
    let mut command = Command::new("python3");
    command.args(["-c", script, program]).current_dir(gemlock.path(""));
    command
}

/// A running program. Its home folder, output files and replay are named after it, in the test's
/// folder. Dropping it kills it.
pub(crate) struct Process<'a> {
    gemlock: &'a Program,
    name: String,
    child: Child,
}

impl<'a> Process<'a> {
    /// Starts `gemlock` with a line of arguments.
    pub(crate) fn start(gemlock: &'a Program, name: &str, line: &str) -> Self {
        let mut command = gemlock.command(line);
        // A relay with a host name must not be reached through the machine's proxy.
        command.env("NO_PROXY", "*");
        Self::spawn(gemlock, name, command)
    }

    pub(crate) fn spawn(gemlock: &'a Program, name: &str, mut command: Command) -> Self {
        let file = |extension| File::create(gemlock.path(&format!("{name}.{extension}"))).unwrap();

        command.env("GEMLOCK_HOME", gemlock.path(name));
        let child = command.stdin(Stdio::piped()).stdout(file("out")).stderr(file("err")).spawn();
        Self { gemlock, name: name.to_owned(), child: child.unwrap() }
    }

    pub(crate) fn send_line(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{lines}").unwrap();
    }

    /// Sends a line every 200 ms, until the text appears on standard error.
    #[track_caller]
    pub(crate) fn send_until(&mut self, line: &str, text: &str) {
        self.wait_until(text, |process| {
            process.send_line(line);
            std::thread::sleep(Duration::from_millis(200));
            process.output("err").contains(text)
        });
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        let kill =
            Command::new("kill").args([format!("-{name}"), self.child.id().to_string()]).status();
        assert!(kill.unwrap().success());
    }

    /// What it has written so far to standard output (`out`) or standard error (`err`).
    pub(crate) fn output(&self, extension: &str) -> String {
        let bytes = fs::read(self.file(extension)).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    #[track_caller]
    pub(crate) fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        loop {
            let is_too_late = self.has_exited() || started.elapsed() > TIMEOUT;
            if holds(self) {
                return;
            }
            assert!(!is_too_late, "{}: no {what:?} in\n{}", self.name, self.output("err"));
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub(crate) fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub(crate) fn wait_for_stderr(&mut self, text: &str) {
        self.wait_until(text, |process| process.output("err").contains(text));
    }

    #[track_caller]
    pub(crate) fn wait(mut self) -> RunOutput {
        self.wait_until("exit", Self::has_exited);
        let status = self.child.wait().unwrap();
        // A failing test shows this, and with it any signal that ended the program.
        eprintln!("{}: {status}", self.name);
        RunOutput { code: status.code(), out: self.output("out"), err: self.output("err") }
    }

    pub(crate) fn program(&self) -> &'a Program {
        self.gemlock
    }

    /// The path of this process's file with that extension.
    pub(crate) fn file(&self, extension: &str) -> PathBuf {
        self.gemlock.path(&format!("{}.{extension}", self.name))
    }

    pub(crate) fn close_stdin(&mut self) {
        self.child.stdin = None;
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
