//! The folder of a broadcast, which a web server reads while it is written.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use gemlock_core::broadcast::File;

use crate::{Disk, Error, Storage};

/// A locked manifest is given up after this many writes in a row, each of which tries for a second.
const MAX_LOCKED_WRITES: u32 = 60;

/// On Windows a manifest cannot be replaced while a server has it open, and every viewer asks for it
/// twice a second. One that stays locked is deferred: the next heartbeat replaces it anyway.
pub(super) struct Site<'a> {
    folder: &'a Path,
    replace: fn(&Path, &[u8]) -> io::Result<()>,
    /// The manifests that are deferred, each with its newest bytes and its number of failed writes.
    postponed: BTreeMap<PathBuf, (Vec<u8>, u32)>,
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Disk.replace(path, bytes, gemlock_runtime::Access::Shared)
}

impl<'a> Site<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, replace, postponed: BTreeMap::new() }
    }

    /// Writes a file atomically, so a server sees all of it or none.
    pub(super) fn write(
        &mut self,
        File { name, bytes, is_manifest, .. }: File,
    ) -> Result<(), Error> {
        let path = self.folder.join(name);
        if is_manifest {
            return self.write_manifest(path, bytes);
        }
        if path.exists() {
            let is_same = Disk.read_start(&path, bytes.len() + 1)? == bytes;
            let problem = "this is of another recording of the same match: give another folder";
            return is_same.then_some(()).ok_or_else(|| Error::in_file(&path, problem));
        }
        (self.replace)(&path, &bytes).map_err(|error| Error::writing(&path, &error))
    }

    /// Writes the deferred manifests. No heartbeat follows the last manifest.
    pub(super) fn finish(mut self) -> Result<(), Error> {
        while let Some((path, (bytes, _))) = self.postponed.first_key_value() {
            self.write_manifest(path.clone(), bytes.clone())?;
        }
        Ok(())
    }

    fn write_manifest(&mut self, path: PathBuf, bytes: Vec<u8>) -> Result<(), Error> {
        let failures = self.postponed.remove(&path).map_or(0, |(_, failures)| failures) + 1;
        match (self.replace)(&path, &bytes) {
            Err(error) if gemlock_store::is_locked(&error) && failures < MAX_LOCKED_WRITES => {
                self.postponed.insert(path, (bytes, failures));
                Ok(())
            }
            written => written.map_err(|error| Error::writing(&path, &error)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use gemlock_core::broadcast::{MANIFEST, Publisher};

    use super::*;

    thread_local! {
        static REFUSALS_LEFT: Cell<u32> = const { Cell::new(0) };
    }

    /// Publishes a manifest into a folder that refuses a given number of writes at first.
    fn publish(refusals: u32) -> Result<Vec<u8>, Error> {
        REFUSALS_LEFT.set(refusals);
        let replace = |path: &Path, bytes: &[u8]| match REFUSALS_LEFT.get() {
            0 => super::replace(path, bytes),
            left => {
                REFUSALS_LEFT.set(left - 1);
                Err(io::ErrorKind::ResourceBusy.into())
            }
        };
        let folder = tempfile::tempdir().unwrap();
        let mut site = Site { replace, ..Site::new(folder.path()) };
        site.write(Publisher::default().manifest()).expect("one refusal ends nothing");
        site.finish().map(|()| std::fs::read(folder.path().join(MANIFEST)).unwrap())
    }

    #[test]
    fn a_locked_manifest_is_written_later_unless_it_stays_locked() {
        assert_eq!(publish(59), Ok(Publisher::default().manifest().bytes));
        assert!(publish(60).unwrap_err().to_string().contains("manifest.json: cannot be written"));
    }
}
