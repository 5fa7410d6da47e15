//! Writes a replay of each online match, and its desync reports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gemlock_core::Setup;
use gemlock_core::desync::Report;
use gemlock_net::{End, FinalFrame};
use gemlock_runtime::online::Recorder;
use gemlock_runtime::{Access, Error, Recording, Storage, claim_replay_name, claim_replay_path};

use crate::{Disk, replay_path};

/// Records the matches of one lobby.
pub struct ReplayRecorder {
    user_folder: PathBuf,
    out: Option<PathBuf>,
    warn: fn(String),
    is_rematch: bool,
    recording: Option<Recording>,
    /// The latest replay. It and the reports beside it can still change after it is finished.
    path: PathBuf,
    reports: ReportFiles,
}

impl ReplayRecorder {
    /// Records at `out`, and rematches under its numbered names. Without `out`, it records in the
    /// user's folder of replays. `warn` is told of files that are [moved aside](replay_path::clear).
    pub fn new(user_folder: &Path, out: Option<PathBuf>, warn: fn(String)) -> Self {
        let (user_folder, path, reports) =
            (user_folder.to_owned(), PathBuf::new(), Default::default());
        Self { user_folder, out, warn, is_rematch: false, recording: None, path, reports }
    }

    fn open(&mut self, setup: &Setup) -> Result<(), Error> {
        self.reports = ReportFiles::default();
        // If no path can be claimed, desync reports still need a name.
        self.path = self.user_folder.join("unrecorded.replay");
        self.path = match (&self.out, std::mem::replace(&mut self.is_rematch, true)) {
            (None, _) => claim_replay_path(&Disk, &self.user_folder, setup)?,
            (Some(out), false) => out.clone(),
            (Some(out), true) => claim_replay_name(&Disk, out)?,
        };
        replay_path::clear(&self.path, self.warn)?;
        let recording = Recording::create(&Disk, std::slice::from_ref(&self.path), setup);
        self.recording.insert(recording).check()
    }
}

impl Recorder for ReplayRecorder {
    fn start(&mut self, setup: &Setup) -> Result<(), String> {
        self.open(setup).map_err(|error| error.to_string())
    }

    fn push(&mut self, frame: &FinalFrame<'_>) -> Result<(), String> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        recording.push(frame.inputs, frame.records, &frame.reached);
        recording.check().map_err(|error| error.to_string())
    }

    fn report(&mut self, number: usize, report: &Report) -> Result<Option<PathBuf>, String> {
        self.reports.write(&self.path, number, report).map(Some).map_err(|error| error.to_string())
    }

    fn finish(&mut self, end: &End) -> Result<Option<PathBuf>, String> {
        let Some(mut recording) = self.recording.take() else { return Ok(None) };
        let finished = match end {
            End::Agreed { last, outcome, certificate } => {
                recording.finish(last, outcome, Some(certificate))
            }
            _ => recording.flush(),
        };
        finished.map(|()| Some(self.path.clone())).map_err(|error| error.to_string())
    }

    fn countersign(&mut self, end: &End) -> Result<(), String> {
        let End::Agreed { certificate, .. } = end else { return Ok(()) };
        Recording::countersign(&Disk, &self.path, certificate).map_err(|error| error.to_string())
    }
}

/// The files of one peer's desync reports of one match. It overwrites no other file.
#[derive(Default)]
pub struct ReportFiles(BTreeMap<usize, PathBuf>);

impl ReportFiles {
    /// Writes a report beside a replay, as `X.desync`, or `X.1.desync` and so on if that is taken.
    pub fn write(
        &mut self,
        replay: &Path,
        number: usize,
        report: &Report,
    ) -> Result<PathBuf, Error> {
        let claim = || Disk.claim_name(&replay.with_extension("desync"), "desync", &|_| true);
        let path = self.0.get(&number).cloned().map_or_else(claim, Ok)?;
        self.0.insert(number, path.clone());
        Disk.write(&path, &report.to_bytes(), Access::Private)?;
        Ok(path)
    }

    /// The files, in the order of the reports.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.values().map(PathBuf::as_path)
    }
}
