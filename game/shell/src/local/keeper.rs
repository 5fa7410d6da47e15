//! The file from which a campaign starts, and into which it goes as it is played.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use gemlock_cli::{Error, claim_free_name, read_text};
use gemlock_core::{Game, Setup, World};
use gemlock_transport::write_private;

use super::save::lock;

pub(super) struct Keeper {
    path: PathBuf,
    /// What the file holds, if it exists.
    stored: Option<String>,
    /// The keepsake that this means. A file is written only when that changes.
    kept: Option<String>,
    /// Whether someone has edited the file meanwhile, so that `path` is now another.
    is_diverted: bool,
    has_failed: bool,
    /// A folder that cannot be written may have none.
    _lock: Option<File>,
}

impl Keeper {
    /// Makes the file the start of a setup. One that the game refuses is left as it is.
    pub(super) fn open<G: Game>(path: PathBuf, setup: &mut Setup) -> Result<Self, Error> {
        // A link must go on leading to the file.
        let path = if path.is_symlink() {
            path.canonicalize().map_err(|error| Error::reading(&path, &error))?
        } else {
            path
        };
        let stored = read(&path)?;
        let advice = |error: &dyn std::fmt::Display| {
            Error::in_file(
                &path,
                format_args!(
                    "{error}. The file is kept. If a newer version of the game or other rules made it, use \
                     those. Else mend it, or move it away to start anew"
                ),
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
        let guard = created.or_else(|_| File::open(&guard)).ok();
        let _lock = guard.map(|file| lock(file, &path)).transpose()?;
        Ok(Self {
            kept: world.game().keepsake(world.parts()),
            path,
            stored,
            is_diverted: false,
            has_failed: false,
            _lock,
        })
    }

    /// Stores what has changed, and then gives what the player should know. After an error it tries
    /// again with the next change.
    pub(super) fn keep<G: Game>(&mut self, world: &World<G>) -> Option<Option<String>> {
        let text = world.crash().is_none().then(|| world.game().keepsake(world.parts()))??;
        (self.kept.replace(text.clone()).as_ref() != Some(&text)).then(|| match self.store(text) {
            Ok(()) => self.is_diverted.then(|| {
                format!(
                    "The save was edited meanwhile, so this sitting goes into {}",
                    self.path.display()
                )
            }),
            Err(error) => Some(format!("Your progress is not saved: {error}")),
        })
    }

    /// Stores what the last try could not. There may be room by now.
    pub(super) fn retry(&mut self) -> Result<(), Error> {
        let unstored = self.kept.clone().filter(|_| self.has_failed);
        unstored.map_or(Ok(()), |text| self.store(text))
    }

    /// Neither an edit nor the sitting is lost.
    fn store(&mut self, text: String) -> Result<(), Error> {
        self.has_failed = true;
        if read(&self.path)? != self.stored {
            let extension = self.path.extension().unwrap_or_default().to_string_lossy();
            (self.path, self.stored, self.is_diverted) =
                (claim_free_name(&self.path, &extension)?, Some(String::new()), true);
        }
        write_private(&self.path, text.as_bytes())?;
        (self.stored, self.has_failed) = (Some(text), false);
        Ok(())
    }
}

fn read(path: &Path) -> Result<Option<String>, Error> {
    let exists = path.try_exists().map_err(|error| Error::reading(path, &error))?;
    exists.then(|| read_text(path, Setup::MAX_START_DATA_BYTES)).transpose()
}

#[cfg(test)]
mod tests {
    use gemlock_core::Input;
    use gemlock_core::test_games::SharedTally;

    use super::*;

    #[test]
    fn what_could_not_be_stored_is_tried_again() {
        let home = tempfile::tempdir().unwrap();
        let (folder, mut setup) = (home.path().join("game"), SharedTally::setup(1, 100));
        let mut keeper = Keeper::open::<SharedTally>(folder.join("a.txt"), &mut setup).unwrap();
        let mut world = World::<SharedTally>::new(&setup).unwrap();
        fs::create_dir(folder.join("a.txt")).unwrap();
        world.step(&[Input::command(&5_u32)]);
        assert!(keeper.keep(&world).unwrap().unwrap().starts_with("Your progress is not saved"));
        fs::remove_dir(folder.join("a.txt")).unwrap();
        keeper.retry().unwrap();
        assert_eq!(fs::read_to_string(folder.join("a.txt")).unwrap(), "5");
    }

    #[cfg(unix)]
    #[test]
    fn it_writes_through_a_link_and_beside_a_file_that_was_edited() {
        let folder = tempfile::tempdir().unwrap();
        let [link, real, beside] =
            ["link.txt", "real.txt", "real.1.txt"].map(|name| folder.path().join(name));
        fs::write(&real, "0").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        let mut setup = SharedTally::setup(1, 100);
        let (mut keeper, mut world) = (
            Keeper::open::<SharedTally>(link.clone(), &mut setup).unwrap(),
            World::<SharedTally>::new(&setup).unwrap(),
        );
        assert!(
            Keeper::open::<SharedTally>(real.clone(), &mut setup).is_err()
                && keeper.keep(&world).is_none()
        );
        let mut add = |amount: u32| {
            world.step(&[Input::command(&amount)]);
            (keeper.keep(&world).unwrap(), fs::read_to_string(&real).unwrap())
        };
        assert_eq!((add(5), link.is_symlink()), ((None, "5".into()), true));
        fs::write(&real, "mine").unwrap();
        let [_, (news, kept)] = [2, 3].map(add);
        assert!(news.unwrap().ends_with("real.1.txt") && kept == "mine");
        assert_eq!(fs::read_to_string(beside).unwrap(), "10");
    }
}
