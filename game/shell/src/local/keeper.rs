//! The file from which a campaign starts, and into which it goes as it is played.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use gemlock_cli::{Error, read_text};
use gemlock_core::{Game, Setup, World};
use gemlock_transport::write_private;

use super::save::lock;

pub(super) struct Keeper {
    path: PathBuf,
    /// What the file holds, if it exists.
    stored: Option<String>,
    /// The keepsake that this means. A file is written only when that changes.
    kept: Option<String>,
    _lock: File,
}

impl Keeper {
    /// Makes the file the start of a setup. One that the game refuses is left as it is.
    pub(super) fn open<G: Game>(path: PathBuf, setup: &mut Setup) -> Result<Self, Error> {
        let stored = read(&path)?;
        let advice = |error: &dyn std::fmt::Display| {
            Error::in_file(
                &path,
                format_args!("{error}. The file is kept: mend it, or move it away to start anew"),
            )
        };
        if stored.as_ref().is_some_and(|text| text.trim().is_empty()) {
            return Err(advice(&"it is empty"));
        }
        setup.start_data = stored.clone().unwrap_or_default().into();
        let world = World::<G>::new(setup).map_err(|error| advice(&error))?;
        let mut guard = path.clone().into_os_string();
        guard.push(".lock");
        let guard = PathBuf::from(guard);
        let created =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(&guard));
        let _lock = lock(created.map_err(|error| Error::writing(&guard, &error))?, &guard)?;
        Ok(Self { kept: world.game().keepsake(world.parts()), path, stored, _lock })
    }

    /// After an error it tries again with the next change.
    pub(super) fn keep<G: Game>(&mut self, world: &World<G>) -> Option<Result<(), Error>> {
        let text = world.crash().is_none().then(|| world.game().keepsake(world.parts()))??;
        (self.kept.replace(text.clone()).as_ref() != Some(&text)).then(|| {
            if read(&self.path)? != self.stored {
                return Err(Error::in_file(&self.path, "it has been edited meanwhile"));
            }
            write_private(&self.path, text.as_bytes())?;
            self.stored = Some(text);
            Ok(())
        })
    }
}

fn read(path: &Path) -> Result<Option<String>, Error> {
    let exists = path.try_exists().map_err(|error| Error::reading(path, &error))?;
    exists.then(|| read_text(path, Setup::MAX_START_DATA_BYTES)).transpose()
}
