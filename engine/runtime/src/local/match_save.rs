//! What it takes to continue a local match, besides its replay. It lies beside that, as `X.save`.

use std::path::{Path, PathBuf};

use gemlock_core::{BotLevel, Seat};
use serde::{Deserialize, Serialize};

use crate::document::{read_toml, write_toml};
use crate::{ByName, Error, FileLock, FormatVersion, Storage, replay_folder};

/// Who plays the seats of a local match.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatchSave {
    #[serde(default)]
    format: FormatVersion,
    pub(super) bots: ByName<BotLevel>,
    /// The seat that the local player holds.
    pub seat: Seat,
}

impl MatchSave {
    /// The local player holds `seat`, and bots of one level hold the others.
    pub fn new(bots: BotLevel, seat: Seat) -> Self {
        Self { format: FormatVersion::default(), bots: ByName(bots), seat }
    }

    /// Where the save of a replay goes. It exists for as long as the match can be continued.
    pub fn path(replay: &Path) -> PathBuf {
        replay.with_extension("save")
    }

    /// The replay of the unfinished match that was played last.
    pub fn latest_unfinished(storage: &dyn Storage, user_folder: &Path) -> Option<PathBuf> {
        let paths = storage.files_in(&replay_folder(user_folder)).into_iter();
        let saves = paths.filter(|path| path.extension().is_some_and(|it| it == "save"));
        let dated = |replay: PathBuf| Some((storage.info(&replay).ok()??.modified, replay));
        saves
            .map(|save| save.with_extension("replay"))
            .filter_map(dated)
            .max()
            .map(|(_, path)| path)
    }

    pub(super) fn read(storage: &dyn Storage, replay: &Path) -> Result<Self, Error> {
        read_toml(storage, &Self::path(replay))
    }

    pub(super) fn write(&self, storage: &dyn Storage, replay: &Path) -> Result<(), Error> {
        write_toml(storage, &Self::path(replay), self)
    }

    /// Keeps other windows from continuing the match.
    pub(super) fn lock(storage: &dyn Storage, replay: &Path) -> Result<FileLock, Error> {
        let path = Self::path(replay);
        if !storage.exists(&path) {
            return Err(Error::NotFound(path));
        }
        storage.lock(&path).map_err(|error| Error::reading(&path, &error))
    }
}
