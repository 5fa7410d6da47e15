//! `desync bisect`: this build against another, which is asked only for `replay hashes` and
//! `replay state`. So it may be older, or run through an emulator.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use gemlock_core::desync::{Cause, Divergence, Side, differences};
use gemlock_core::replay::{Mismatch, Playback, Replay};
use gemlock_core::{Frame, Game, InputLog, World};
use serde_json::Value as Json;

use super::diff::parse_line;
use super::{Conclusion, recorded};
use crate::terminal::Progress;
use crate::{Error, ReplayFile};

const MAX_LINE_BYTES: u64 = 256;
const MAX_STATE_BYTES: u64 = 256 << 20;
const MAX_STDERR_BYTES: u64 = 2048;

/// The command line that starts the other build.
pub(super) struct OtherBuild(Vec<OsString>);

/// A process of the other build. Dropping it kills the process.
struct OtherProcess {
    child: Child,
    out: BufReader<ChildStdout>,
    err: std::fs::File,
}

impl OtherBuild {
    /// The path of a file is the program, even if it has spaces. Any other text is split into words
    /// as a shell would.
    pub(super) fn new(with: &Path) -> Result<Self, Error> {
        if with.is_file() {
            return Ok(Self(vec![std::path::absolute(with).map_err(Error::new)?.into()]));
        }
        // On Windows a backslash is part of a path, and escapes nothing.
        let line = with.to_str().map(|line| line.replace(std::path::MAIN_SEPARATOR, "/"));
        let words = line.as_deref().and_then(shlex::split).filter(|words| !words.is_empty());
        let words = words.ok_or(Error::new(
            "--with needs a program, or a command line whose quotes are closed",
        ))?;
        Ok(Self(words.into_iter().map(OsString::from).collect()))
    }

    fn start(
        &self,
        what: &str,
        file: &ReplayFile,
        options: &[&str],
    ) -> Result<OtherProcess, Error> {
        let err =
            tempfile::tempfile().map_err(|error| Error::writing(&std::env::temp_dir(), &error))?;
        let mut command = Command::new(&self.0[0]);
        command
            .args(&self.0[1..])
            .args(["replay", what])
            .arg(Path::new(".").join(file.path()))
            .args(options);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(err.try_clone().map_err(Error::new)?);
        let cannot_start =
            |error| Error::in_file(self.0[0].as_ref(), format_args!("cannot be started: {error}"));
        let mut child = command.spawn().map_err(cannot_start)?;
        Ok(OtherProcess {
            out: BufReader::new(child.stdout.take().expect("it is piped")),
            child,
            err,
        })
    }

    fn state(&self, file: &ReplayFile, frame: Frame) -> Result<Json, Error> {
        let mut running = self.start("state", file, &["--frame", &frame.to_string()])?;
        let state = serde_json::from_reader(running.out.by_ref().take(MAX_STATE_BYTES));
        state.map_err(|_| running.failure(&format!("the state of frame {frame}")))
    }
}

impl OtherProcess {
    fn failure(&mut self, wanted: &str) -> Error {
        let _ = self.child.kill().and_then(|()| self.child.wait());
        let mut said = Vec::new();
        let _ = self
            .err
            .rewind()
            .and_then(|()| (&self.err).take(MAX_STDERR_BYTES).read_to_end(&mut said));
        let said = String::from_utf8_lossy(&said).split_whitespace().collect::<Vec<_>>().join(" ");
        let said = if said.is_empty() { "nothing" } else { &said };
        Error::new(format_args!(
            "the other build did not print {wanted}. On standard error it said: {said}"
        ))
    }
}

impl Drop for OtherProcess {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub(super) fn run<G: Game>(file: &ReplayFile, other: &OtherBuild) -> Result<Conclusion, Error> {
    let (mut playback, mut hashes) = (file.playback::<G>()?, other.start("hashes", file, &[])?);
    let setup = file.replay().setup();
    let mut conclusion = Conclusion { setup: Some(setup.clone()), ..Conclusion::default() };
    let (progress, mut line) =
        (Progress::frames("Comparing", Some(file.replay().frames()), G::TICK_RATE), String::new());
    let frame = loop {
        let (frame, ours) = (playback.checkpoint().frame, playback.checkpoint().hash);
        line.clear();
        let read = hashes.out.by_ref().take(MAX_LINE_BYTES).read_line(&mut line).ok();
        let theirs = read.and_then(|_| parse_line(&line)).filter(|&(found, _)| found == frame);
        if theirs.ok_or_else(|| hashes.failure(&format!("the hash of frame {frame}")))?.1 != ours {
            break frame;
        }
        progress.reach(frame);
        if !playback.advance() {
            conclusion.remarks.push(format!(
                "Both builds give the same hash for every frame, from 0 to {frame}."
            ));
            conclusion.remarks.extend(
                playback
                    .mismatch()
                    .map(|found| format!("Neither plays it as it was recorded: {found}.")),
            );
            conclusion.warning = recorded::warning(file.replay(), playback.mismatch());
            return Ok(conclusion);
        }
    };
    drop((progress, hashes));

    let sides =
        [Side::with_image("this build", playback.world().image()), Side::named("other build")];
    let fields = differences(&playback.world().to_json(), &other.state(file, frame)?);
    let mut finding =
        Divergence::new(frame, Cause::State, sides, verdict(&mut playback, file.replay(), frame));
    conclusion.warning = recorded::warning(file.replay(), playback.mismatch());
    if fields.is_empty() {
        conclusion.remarks.push(
            "Every field is the same, so the builds pack or hash the state differently.".into(),
        );
    }
    finding.fields = fields;
    finding.investigate(&mut World::<G>::new(setup)?, InputLog::of(file.replay()).bytes());
    Ok(Conclusion { finding: Some(finding), ..conclusion })
}

/// The replay's own checks say which build the recording sides with. This plays on to the first
/// mismatch, or to the end.
fn verdict<G: Game>(playback: &mut Playback<'_, G>, replay: &Replay, frame: Frame) -> &'static str {
    playback.advance_to(recorded::next_check(replay, frame));
    match playback.mismatch() {
        Some(Mismatch::Crash(at)) if at == frame => return "This build panics in this step.",
        Some(mismatch) if recorded::diverged_by(replay, mismatch).is_some() => {
            return "This build does not play the match as it was recorded.";
        }
        Some(_) => {
            return "The recording cannot say which build is right, since it does not verify.";
        }
        None => {}
    }
    while playback.mismatch().is_none() && playback.advance() {}
    match playback.mismatch() {
        None => "The other build is wrong: this one plays the match as it was recorded.",
        Some(_) => "The other build leaves the recording first.",
    }
}
