//! A file system in memory.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::{Access, FileInfo, FileLock, Storage};
use crate::lock;

/// Files that last as long as this value. Folders are implied by the files' paths. It has no clock,
/// so a file's modification time is its place in the order of creation.
#[derive(Default)]
pub struct MemoryStorage(Mutex<Files>);

#[derive(Default)]
struct Files {
    by_path: BTreeMap<PathBuf, MemoryFile>,
    locks: BTreeMap<PathBuf, Weak<()>>,
    created: u64,
}

#[derive(Clone)]
struct MemoryFile {
    bytes: Arc<Mutex<Vec<u8>>>,
    modified: Duration,
}

impl Files {
    fn insert(&mut self, path: &Path, bytes: &[u8]) -> MemoryFile {
        self.created += 1;
        let modified = Duration::from_nanos(self.created);
        let file = MemoryFile { bytes: Arc::new(Mutex::new(bytes.to_vec())), modified };
        self.by_path.insert(path.to_owned(), file.clone());
        file
    }
}

impl Write for MemoryFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.bytes).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Storage for MemoryStorage {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let files = lock(&self.0);
        let file = files.by_path.get(path).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(lock(&file.bytes).clone())))
    }

    fn replace(&self, path: &Path, bytes: &[u8], _: Access) -> io::Result<()> {
        lock(&self.0).insert(path, bytes);
        Ok(())
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn Write + Send>> {
        Ok(Box::new(lock(&self.0).insert(path, &[])))
    }

    fn create_new(&self, path: &Path) -> io::Result<()> {
        let mut files = lock(&self.0);
        if files.by_path.contains_key(path) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        files.insert(path, &[]);
        Ok(())
    }

    fn create_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut files = lock(&self.0);
        let file = files.by_path.remove(from).ok_or(ErrorKind::NotFound)?;
        files.by_path.insert(to.to_owned(), file);
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        lock(&self.0).by_path.remove(path).map(drop).ok_or(ErrorKind::NotFound.into())
    }

    fn info(&self, path: &Path) -> io::Result<Option<FileInfo>> {
        Ok(lock(&self.0).by_path.get(path).map(|file| FileInfo {
            is_file: true,
            size_bytes: lock(&file.bytes).len() as u64,
            modified: file.modified,
        }))
    }

    fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        lock(&self.0).by_path.keys().filter(|path| path.parent() == Some(folder)).cloned().collect()
    }

    fn lock(&self, path: &Path) -> io::Result<FileLock> {
        let mut files = lock(&self.0);
        files.locks.retain(|_, holder| holder.strong_count() > 0);
        if files.locks.contains_key(path) {
            return Err(ErrorKind::WouldBlock.into());
        }
        let holder = Arc::new(());
        files.locks.insert(path.to_owned(), Arc::downgrade(&holder));
        Ok(Box::new(holder))
    }
}
