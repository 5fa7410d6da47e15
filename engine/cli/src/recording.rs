//! Streams a match to replay files, and never loses a file that is already there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gemlock_core::replay::{Certificate, Replay, ReplayWriter};
use gemlock_core::{Checkpoint, Input, MatchRecord, Outcome, Setup};

use crate::files::read_start;
use crate::{Error, ReplayFile, data_folder, result_file, terminal};

/// A replay that is being written. What a killed process leaves of it still plays.
pub struct Recording(ReplayWriter<Tape>);

/// Any number of files with the same bytes.
struct Tape(Vec<(PathBuf, File)>);

impl Recording {
    /// Starts a replay at each of the paths. A replay that is already at one is moved to a numbered
    /// name, with a warning. Any other file that has content is refused.
    pub fn start(paths: impl IntoIterator<Item = PathBuf>, setup: &Setup) -> Result<Self, Error> {
        let open = |path: PathBuf| create(&path).map(|file| (path, file));
        let files = paths.into_iter().map(open).collect::<Result<_, Error>>()?;
        ReplayWriter::create(Tape(files), setup).map(Self).map_err(Error::new)
    }

    /// Claims a new, empty file in the user's folder of replays.
    pub(crate) fn default_path(setup: &Setup) -> Result<PathBuf, Error> {
        Self::path_in(&data_folder()?, setup)
    }

    /// Claims a new, empty file in the folder `replays` of a user's folder.
    pub fn path_in(user_folder: &Path, setup: &Setup) -> Result<PathBuf, Error> {
        let folder = user_folder.join("replays");
        fs::create_dir_all(&folder).map_err(|error| Error::writing(&folder, &error))?;
        claim_replay_name(
            &folder.join(format!("{}-{}-seed-{}.replay", setup.game, setup.mode, setup.seed)),
        )
    }

    /// Appends the next frame: what was fed to the step, and where that led.
    pub fn push(
        &mut self,
        inputs: &[Input],
        records: &[MatchRecord],
        reached: &Checkpoint,
    ) -> Result<(), Error> {
        self.0.push(inputs, records, reached).map_err(Error::new)
    }

    /// Completes the replay. Only a match between peers has a certificate.
    pub fn finish(
        mut self,
        last: &Checkpoint,
        outcome: &Outcome,
        certificate: Option<&Certificate>,
    ) -> Result<(), Error> {
        if let Some(certificate) = certificate {
            self.0.certify(certificate).map_err(Error::new)?;
        }
        self.0.finish(last, outcome).map(drop).map_err(Error::new)
    }

    /// Gives a finished replay a certificate with more signatures.
    pub(crate) fn countersign(path: &Path, certificate: &Certificate) -> Result<(), Error> {
        let bytes = ReplayFile::open(path)?.replay().with_certificate(certificate);
        let written = bytes.and_then(|bytes| gemlock_text::replace(path, &bytes));
        written.map_err(|error| Error::writing(path, &error))
    }

    /// Writes out every frame so far. Unless more follows, the replay reads as cut short.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.0.flush().map_err(Error::new)
    }
}

impl Write for Tape {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for (path, file) in &mut self.0 {
            file.write_all(bytes)
                .map_err(|error| io::Error::other(Error::writing(path, &error)))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An empty file for a replay. One that is there is moved aside.
pub(crate) fn create(path: &Path) -> Result<File, Error> {
    make_way(path)?;
    File::create(path).map_err(|error| Error::writing(path, &error))
}

/// Checks that a replay could be started at a path, and changes nothing there.
pub(crate) fn check_path(path: &Path) -> Result<(), Error> {
    if !holds_replay(path)? && !path.exists() {
        let probe = File::create_new(path).and_then(|_| fs::remove_file(path));
        probe.map_err(|error| Error::writing(path, &error))?;
    }
    Ok(())
}

/// Whether a replay is at the path. Anything else with content is an error.
fn holds_replay(path: &Path) -> Result<bool, Error> {
    let Ok(existing) = fs::metadata(path) else { return Ok(false) };
    if !existing.is_file() {
        return Err(Error::in_file(
            path,
            "this is no regular file: give a file name for the replay",
        ));
    }
    if existing.len() == 0 {
        return Ok(false);
    }
    if !Replay::is_replay(&read_start(path, 16)?) {
        let problem = "the file exists and is no replay: delete it, or give another name";
        return Err(Error::in_file(path, problem));
    }
    Ok(true)
}

/// Moves aside the replay at a path, and the result that describes it.
fn make_way(path: &Path) -> Result<(), Error> {
    let (has_replay, result) = (holds_replay(path)?, result_file::read(path));
    if !has_replay && result.is_none() {
        return Ok(());
    }
    let kept = claim_replay_name(path)?;
    let moved = if has_replay { gemlock_text::rename(path, &kept) } else { fs::remove_file(&kept) };
    moved.map_err(|error| Error::writing(path, &error))?;
    let tell = |what, from: &Path, to: &Path| {
        terminal::warn(format_args!(
            "the {what} that was {} is now {}",
            from.display(),
            to.display()
        ));
    };
    if has_replay {
        tell("replay", path, &kept);
    }
    if let Some(result) = result {
        result_file::follow(result, path, &kept)?;
        tell("result", &result_file::beside(path), &result_file::beside(&kept));
    }
    Ok(())
}

/// Like [`claim_free_name`] for a replay, which must not come to lie beside another's result.
pub(crate) fn claim_replay_name(wanted: &Path) -> Result<PathBuf, Error> {
    claim_name(wanted, "replay", |path| !result_file::beside(path).exists())
}

/// Creates the first of `a.replay`, `a.1.replay`, `a.2.replay`… that does not exist. Creating it is
/// the test, so two processes never pick the same.
pub fn claim_free_name(wanted: &Path, extension: &str) -> Result<PathBuf, Error> {
    claim_name(wanted, extension, |_| true)
}

fn claim_name(wanted: &Path, extension: &str, suits: fn(&Path) -> bool) -> Result<PathBuf, Error> {
    let (mut path, mut number) = (wanted.to_owned(), 0_u64);
    loop {
        match suits(&path).then(|| File::create_new(&path)) {
            Some(Ok(_)) => return Ok(path),
            Some(Err(error)) if error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(Error::writing(&path, &error));
            }
            _ => number += 1,
        }
        path = wanted.with_extension(format!("{number}.{extension}"));
    }
}
