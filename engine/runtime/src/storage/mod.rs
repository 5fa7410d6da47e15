//! Files, on a disk or in memory.

mod memory;

use std::any::Any;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::memory::MemoryStorage;
use crate::Error;

/// A file system. An implementation supplies the primitives, and the provided methods build on them.
pub trait Storage: Send + Sync {
    /// Opens a file for reading.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// Replaces a file atomically and durably, and creates its folder if need be. A reader sees all of
    /// the old file or all of the new, and a full disk leaves the old one.
    fn replace(&self, path: &Path, bytes: &[u8], access: Access) -> io::Result<()>;

    /// Creates or truncates a file that will grow. Each write is visible to readers at once.
    fn create(&self, path: &Path) -> io::Result<Box<dyn Write + Send>>;

    /// Creates an empty file, and fails with `AlreadyExists` if the path is taken.
    fn create_new(&self, path: &Path) -> io::Result<()>;

    /// Creates a folder and its parents.
    fn create_folder(&self, path: &Path) -> io::Result<()>;

    /// Moves a file, replacing any at the destination. It may still be open for writing.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Deletes a file.
    fn remove(&self, path: &Path) -> io::Result<()>;

    /// What is at a path, or `None` if nothing is.
    fn info(&self, path: &Path) -> io::Result<Option<FileInfo>>;

    /// The user's files in a folder, sorted by name. A folder that cannot be read has none.
    fn files_in(&self, folder: &Path) -> Vec<PathBuf>;

    /// Locks a file exclusively, creating it if need be. Fails with `WouldBlock` if it is locked
    /// already. In a read-only folder without such a file, it succeeds and locks nothing.
    fn lock(&self, path: &Path) -> io::Result<FileLock>;

    /// The target of a symbolic link, or else the path itself.
    fn follow_link(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }

    /// Whether anything is known to be at a path.
    fn exists(&self, path: &Path) -> bool {
        matches!(self.info(path), Ok(Some(_)))
    }

    /// Whether a regular file is at a path.
    fn is_file(&self, path: &Path) -> bool {
        matches!(self.info(path), Ok(Some(info)) if info.is_file)
    }

    /// Reads the first `max_bytes` of a file, or all of a shorter one.
    fn read_start(&self, path: &Path, max_bytes: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let read = self.open(path).and_then(|it| it.take(max_bytes as u64).read_to_end(&mut bytes));
        read.map_err(|error| Error::reading(path, &error))?;
        Ok(bytes)
    }

    /// Reads a text file, and refuses one over `max_bytes`. The text is UTF-8, or UTF-16 if a byte
    /// order mark says so. Line ends are left as they are.
    fn read_text(&self, path: &Path, max_bytes: usize) -> Result<String, Error> {
        let size = self
            .info(path)
            .ok()
            .flatten()
            .filter(|info| info.is_file)
            .map_or(0, |info| info.size_bytes);
        let is_too_large = size > max_bytes as u64;
        let bytes = if is_too_large { Vec::new() } else { self.read_start(path, max_bytes + 1)? };
        if is_too_large || bytes.len() > max_bytes {
            let problem = format_args!("the file is over the limit of {max_bytes} bytes");
            return Err(Error::in_file(path, problem));
        }
        gemlock_text::decode(&bytes).map_err(|error| Error::in_file(path, error))
    }

    /// [`replace`](Self::replace), with an error that names the file.
    fn write(&self, path: &Path, bytes: &[u8], access: Access) -> Result<(), Error> {
        self.replace(path, bytes, access).map_err(|error| Error::writing(path, &error))
    }

    /// Creates the first of `a.ext`, `a.1.ext`, `a.2.ext`… that is free and that `suits` accepts.
    /// Creating the file is the test, so two processes never pick the same name.
    fn claim_name(
        &self,
        wanted: &Path,
        extension: &str,
        suits: &dyn Fn(&Path) -> bool,
    ) -> Result<PathBuf, Error> {
        let (mut path, mut number) = (wanted.to_owned(), 0_u64);
        loop {
            match suits(&path).then(|| self.create_new(&path)) {
                Some(Ok(())) => return Ok(path),
                Some(Err(error)) if error.kind() != io::ErrorKind::AlreadyExists => {
                    return Err(Error::writing(&path, &error));
                }
                _ => number += 1,
            }
            path = wanted.with_extension(format!("{number}.{extension}"));
        }
    }
}

/// Who may read a new file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only its owner.
    Private,
    /// Whoever the system's defaults allow, such as a web server.
    Shared,
}

/// The metadata of a file or folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileInfo {
    /// Whether it is a regular file, and not a folder, pipe or device.
    pub is_file: bool,
    /// Its length.
    pub size_bytes: u64,
    /// When it was last written, since the Unix epoch.
    pub modified: Duration,
}

/// Holds a lock from [`Storage::lock`] until it is dropped.
pub type FileLock = Box<dyn Any + Send>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_editors_save_up_to_the_limit() {
        let (storage, path) = (MemoryStorage::default(), Path::new("a.txt"));
        let read = |bytes: &[u8]| {
            storage.write(path, bytes, Access::Shared).unwrap();
            storage.read_text(path, 6)
        };
        for saved in [
            &b"a\xc3\xa9"[..],
            b"\xef\xbb\xbfa\xc3\xa9",
            b"\xff\xfea\0\xe9\0",
            b"\xfe\xff\0a\0\xe9",
        ] {
            assert_eq!(read(saved).unwrap(), "aé");
        }
        assert!(read(b"1234567").unwrap_err().to_string().ends_with("over the limit of 6 bytes"));
    }
}
