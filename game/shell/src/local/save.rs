//! What it takes to continue a local match, besides its replay. It lies beside that, as `X.save`.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use gemlock_cli::Error;
use gemlock_core::{BotLevel, Seat};
use serde::{Deserialize, Serialize};

use crate::stored::{self, Format, Named};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save {
    #[serde(default)]
    format: Format,
    pub(super) bots: Named<BotLevel>,
    /// The person's.
    pub(super) seat: Seat,
}

impl Save {
    pub(super) fn new(bots: BotLevel, seat: Seat) -> Self {
        Self { format: Format::default(), bots: Named(bots), seat }
    }

    pub(crate) fn path(replay: &Path) -> PathBuf {
        replay.with_extension("save")
    }

    pub(super) fn read(replay: &Path) -> Result<Self, Error> {
        stored::read(&Self::path(replay))
    }

    pub(super) fn write(&self, replay: &Path) -> Result<(), Error> {
        stored::write(&Self::path(replay), self)
    }

    /// Keeps other windows from continuing the match while the file stays open.
    pub(super) fn lock(replay: &Path) -> Result<File, Error> {
        let path = Self::path(replay);
        let file = File::open(&path).map_err(|error| Error::reading(&path, &error))?;
        lock(file, &path)
    }
}

pub(super) fn lock(file: File, path: &Path) -> Result<File, Error> {
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::in_file(path, "it is open in another window")),
        Err(TryLockError::Error(error)) => Err(Error::reading(path, &error)),
    }
}

/// The replay of the unfinished match that was played last.
pub(crate) fn latest_unfinished(user_folder: &Path) -> Option<PathBuf> {
    let paths = gemlock_text::files_in(&user_folder.join("replays")).into_iter();
    let saves = paths.filter(|path| path.extension().is_some_and(|extension| extension == "save"));
    let dated = |replay: PathBuf| Some((fs::metadata(&replay).ok()?.modified().ok()?, replay));
    saves.map(|save| save.with_extension("replay")).filter_map(dated).max().map(|(_, path)| path)
}
