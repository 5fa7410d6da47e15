//! Writes a replay of each online match.

use std::path::{Path, PathBuf};

use gemlock_core::Setup;
use gemlock_core::desync::Report;
use gemlock_net::{End, FinalFrame};
use gemlock_transport::Recorder;

use crate::desync::ReportFiles;
use crate::recording::{check_path, claim_replay_name};
use crate::{Error, Recording};

pub(super) struct Replays {
    folder: PathBuf,
    out: Option<PathBuf>,
    is_rematch: bool,
    current: Option<(PathBuf, Recording)>,
    /// The latest replay, and the reports beside it. Both may still grow after it is finished.
    reports: (PathBuf, ReportFiles),
}

impl Replays {
    /// A path that will not do is refused now, before anyone waits in a lobby.
    pub(super) fn new(folder: &Path, out: Option<PathBuf>) -> Result<Self, Error> {
        out.as_deref().map(check_path).transpose()?;
        let reports = Default::default();
        Ok(Self { folder: folder.to_owned(), out, is_rematch: false, current: None, reports })
    }

    fn open(&mut self, setup: &Setup) -> Result<(PathBuf, Recording), Error> {
        self.reports = (self.folder.join("unrecorded.replay"), ReportFiles::default());
        let path = match (&self.out, std::mem::replace(&mut self.is_rematch, true)) {
            (None, _) => Recording::path_in(&self.folder, setup)?,
            (Some(out), false) => out.clone(),
            (Some(out), true) => claim_replay_name(out)?,
        };
        self.reports.0.clone_from(&path);
        Ok((path.clone(), Recording::start([path], setup)?))
    }
}

impl Recorder for Replays {
    fn start(&mut self, setup: &Setup) -> Result<(), String> {
        self.current = Some(self.open(setup).map_err(|error| error.to_string())?);
        Ok(())
    }

    fn push(&mut self, frame: &FinalFrame<'_>) -> Result<(), String> {
        let Some((_, recording)) = &mut self.current else { return Ok(()) };
        let pushed = recording.push(frame.inputs, frame.records, &frame.reached);
        pushed.map_err(|error| error.to_string())
    }

    fn report(&mut self, number: usize, report: &Report) -> Result<Option<PathBuf>, String> {
        let (replay, files) = &mut self.reports;
        files.keep(replay, number, report).map(Some).map_err(|error| error.to_string())
    }

    fn finish(&mut self, end: &End) -> Result<Option<PathBuf>, String> {
        let Some((path, mut recording)) = self.current.take() else { return Ok(None) };
        let finished = match end {
            End::Agreed { last, outcome, certificate } => {
                recording.finish(last, outcome, Some(certificate))
            }
            _ => recording.flush(),
        };
        finished.map(|()| Some(path)).map_err(|error| error.to_string())
    }

    fn countersign(&mut self, end: &End) -> Result<(), String> {
        let End::Agreed { certificate, .. } = end else { return Ok(()) };
        Recording::countersign(&self.reports.0, certificate).map_err(|error| error.to_string())
    }
}
