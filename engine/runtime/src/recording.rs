//! Streams a match into replay files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gemlock_core::replay::{Certificate, ReplayWriter};
use gemlock_core::{Checkpoint, Input, MatchRecord, Outcome, Setup};

use crate::{Access, Error, ReplayFile, Storage};

/// A replay that is being written. What a killed process leaves of it still plays.
///
/// It stops at its first error and keeps that, so the match can go on without it.
pub struct Recording(Result<ReplayWriter<Tee>, Error>);

/// Writes the same bytes to any number of files.
struct Tee(Vec<(PathBuf, Box<dyn Write + Send>)>);

impl Recording {
    /// Starts a replay at each of the paths, overwriting what is there.
    pub fn create(storage: &dyn Storage, paths: &[PathBuf], setup: &Setup) -> Self {
        let create = |path: &PathBuf| match storage.create(path) {
            Ok(file) => Ok((path.clone(), file)),
            Err(error) => Err(Error::writing(path, &error)),
        };
        let files = paths.iter().map(create).collect::<Result<_, _>>();
        Self(files.and_then(|files| ReplayWriter::create(Tee(files), setup).map_err(from_io)))
    }

    /// A recording that has failed before it began.
    pub fn failed(error: Error) -> Self {
        Self(Err(error))
    }

    /// The error that has stopped it, if one has.
    pub fn check(&self) -> Result<(), Error> {
        self.0.as_ref().map(drop).map_err(Error::clone)
    }

    /// Appends the next frame: what was fed to the step, and where that led.
    pub fn push(&mut self, inputs: &[Input], records: &[MatchRecord], reached: &Checkpoint) {
        self.attempt(|writer| writer.push(inputs, records, reached));
    }

    /// Writes out every frame so far. Unless more follows, the replay reads as cut short.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.attempt(ReplayWriter::flush);
        self.check()
    }

    /// Completes the replay. Only a match between peers has a certificate.
    pub fn finish(
        mut self,
        last: &Checkpoint,
        outcome: &Outcome,
        certificate: Option<&Certificate>,
    ) -> Result<(), Error> {
        if let Some(certificate) = certificate {
            self.attempt(|writer| writer.certify(certificate));
        }
        self.0?.finish(last, outcome).map(drop).map_err(from_io)
    }

    /// Gives a finished replay a certificate with more signatures.
    pub fn countersign(
        storage: &dyn Storage,
        path: &Path,
        certificate: &Certificate,
    ) -> Result<(), Error> {
        let bytes = ReplayFile::open(storage, path)?.replay().with_certificate(certificate);
        storage.write(path, &bytes.map_err(|error| Error::writing(path, &error))?, Access::Shared)
    }

    fn attempt(&mut self, write: impl FnOnce(&mut ReplayWriter<Tee>) -> io::Result<()>) {
        if let Ok(writer) = &mut self.0
            && let Err(error) = write(writer)
        {
            self.0 = Err(from_io(error));
        }
    }
}

/// Recovers the error that [`Tee`] has wrapped.
fn from_io(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::new)
}

impl Write for Tee {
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

/// Where a user's matches are recorded by default.
pub fn replay_folder(user_folder: &Path) -> PathBuf {
    user_folder.join("replays")
}

/// Where a referee's result of a replay goes: `X.json` describes `X.replay`.
pub fn result_path(replay: &Path) -> PathBuf {
    replay.with_extension("json")
}

/// Creates an empty file for a new match in the user's [`replay_folder`].
pub fn claim_replay_path(
    storage: &dyn Storage,
    user_folder: &Path,
    setup: &Setup,
) -> Result<PathBuf, Error> {
    let folder = replay_folder(user_folder);
    storage.create_folder(&folder).map_err(|error| Error::writing(&folder, &error))?;
    let name = format!("{}-{}-seed-{}.replay", setup.game, setup.mode, setup.seed);
    claim_replay_name(storage, &folder.join(name))
}

/// [`Storage::claim_name`] for a replay, which must not come to lie beside another match's result.
pub fn claim_replay_name(storage: &dyn Storage, wanted: &Path) -> Result<PathBuf, Error> {
    storage.claim_name(wanted, "replay", &|path| !storage.exists(&result_path(path)))
}
