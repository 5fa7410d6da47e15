//! A campaign's save file: the match starts from it, and writes its progress back.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gemlock_core::{Game, Setup, World};

use crate::{Access, Error, FileLock, Storage};

/// Keeps a game's [`keepsake`](Game::keepsake) in a file. If someone edits the file during the match,
/// it goes on under a numbered name, so that neither the edit nor the progress is lost.
pub struct SaveFile {
    storage: Arc<dyn Storage>,
    path: PathBuf,
    /// The file's text as we last read or wrote it, or `None` if there is no file.
    contents: Option<String>,
    /// The game's latest keepsake. The file is written only when this changes.
    keepsake: Option<String>,
    /// Whether `path` is a numbered name, because the first file was edited.
    is_diverted: bool,
    /// Why the latest keepsake is not in the file.
    failure: Option<Error>,
    _lock: FileLock,
}

impl SaveFile {
    /// Locks the file, and makes it the setup's `start_data`. One that the game refuses is left as it is.
    pub fn open<G: Game>(
        storage: Arc<dyn Storage>,
        path: &Path,
        setup: &mut Setup,
    ) -> Result<Self, Error> {
        // An atomic write to a symbolic link would replace the link.
        let path = storage.follow_link(path).map_err(|error| Error::reading(path, &error))?;
        let contents = read(&*storage, &path)?;
        let refused = |error: &dyn Display| {
            let advice = "The file is kept. If a newer version of the game or other rules made it, \
                          use those. Else mend it, or move it away to start anew";
            Error::in_file(&path, format_args!("{error}. {advice}"))
        };
        if contents.as_ref().is_some_and(|text| text.trim().is_empty()) {
            return Err(refused(&"it is empty"));
        }
        setup.start_data = contents.clone().unwrap_or_default().into();
        let world = World::<G>::new(setup).map_err(|error| refused(&error))?;
        let lock = storage.lock(&path.with_added_extension("lock"));
        Ok(Self {
            _lock: lock.map_err(|error| Error::reading(&path, &error))?,
            keepsake: world.game().keepsake(world.parts()),
            storage,
            path,
            contents,
            is_diverted: false,
            failure: None,
        })
    }

    /// Writes the world's keepsake if that has changed. A failed write is retried with the next change.
    pub fn update<G: Game>(&mut self, world: &World<G>) {
        if world.crash().is_none()
            && let Some(text) = world.game().keepsake(world.parts())
            && self.keepsake.as_ref() != Some(&text)
        {
            self.failure = self.write(&text).err();
            self.keepsake = Some(text);
        }
    }

    /// What the player should know about where their progress goes.
    pub fn problem(&self) -> Option<String> {
        match &self.failure {
            Some(error) => Some(format!("Your progress is not saved: {error}")),
            None => self.is_diverted.then(|| {
                let path = self.path.display();
                format!("The save was edited meanwhile, so this sitting goes into {path}")
            }),
        }
    }

    /// Retries a failed write for the last time. There may be room on the disk by now.
    pub fn close(mut self) -> Result<(), Error> {
        match self.keepsake.take() {
            Some(text) if self.failure.is_some() => self.write(&text),
            _ => Ok(()),
        }
    }

    fn write(&mut self, text: &str) -> Result<(), Error> {
        if read(&*self.storage, &self.path)? != self.contents {
            let extension = self.path.extension().unwrap_or_default().to_string_lossy();
            self.path = self.storage.claim_name(&self.path, &extension, &|_| true)?;
            self.contents = Some(String::new());
            self.is_diverted = true;
        }
        self.storage.write(&self.path, text.as_bytes(), Access::Private)?;
        self.contents = Some(text.to_owned());
        Ok(())
    }
}

fn read(storage: &dyn Storage, path: &Path) -> Result<Option<String>, Error> {
    match storage.read_text(path, Setup::MAX_START_DATA_BYTES) {
        Err(Error::NotFound(_)) => Ok(None),
        text => text.map(Some),
    }
}
