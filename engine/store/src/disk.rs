//! The real file system.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use gemlock_runtime::{Access, FileInfo, FileLock, Storage};
use tempfile::TempPath;

use crate::folder::is_system_entry;

/// The waits between the tries at a locked file. They add up to about a second.
const BACKOFF_MS: [u64; 10] = [1, 2, 5, 10, 20, 50, 100, 200, 300, 300];

/// Windows' `ERROR_ACCESS_DENIED`, `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
const LOCKED_ON_WINDOWS: [i32; 3] = [5, 32, 33];

/// The real file system. Relative paths start at the current folder.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Storage for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn replace(&self, path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
        // On Windows, tempfile's `persist` fails if anyone is reading the old file. The standard
        // rename fails less often.
        let draft = write_temporary(path, bytes, access)?.keep()?;
        self.rename(&draft, path).inspect_err(|_| _ = fs::remove_file(&draft))?;
        sync_folder_of(path)
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn Write + Send>> {
        Ok(Box::new(File::create(path)?))
    }

    fn create_new(&self, path: &Path) -> io::Result<()> {
        File::create_new(path).map(drop)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        retry_while_locked(|| fs::rename(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        retry_while_locked(|| fs::remove_file(path))
    }

    fn info(&self, path: &Path) -> io::Result<Option<FileInfo>> {
        let metadata = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            metadata => metadata?,
        };
        let modified = metadata.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
        let (is_file, size_bytes) = (metadata.is_file(), metadata.len());
        Ok(Some(FileInfo { is_file, size_bytes, modified: modified.unwrap_or_default() }))
    }

    fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let own = entries.filter(|entry| !is_system_entry(&entry.file_name()));
        let mut paths: Vec<_> =
            own.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
        paths.sort();
        paths
    }

    fn lock(&self, path: &Path) -> io::Result<FileLock> {
        // Over NFS, only a file that is open for writing can be locked exclusively.
        let create = || File::options().write(true).create(true).truncate(false).open(path);
        let file = fs::create_dir_all(folder_of(path)).and_then(|()| create());
        let Ok(file) = file.or_else(|_| File::open(path)) else { return Ok(Box::new(())) };
        file.try_lock()?;
        Ok(Box::new(file))
    }

    fn follow_link(&self, path: &Path) -> io::Result<PathBuf> {
        if path.is_symlink() { path.canonicalize() } else { Ok(path.to_owned()) }
    }
}

/// Like [`Storage::replace`] with [`Access::Private`], but leaves a file that already exists as it is.
pub(crate) fn write_once(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let write = || Ok(write_temporary(path, bytes, Access::Private)?.persist_noclobber(path)?);
    match retry_while_locked(write) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => sync_folder_of(path),
    }
}

/// Writes and syncs a temporary file beside `path`.
fn write_temporary(path: &Path, bytes: &[u8], access: Access) -> io::Result<TempPath> {
    let mut options = File::options();
    options.write(true).create_new(true);
    if access == Access::Private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    fs::create_dir_all(folder_of(path))?;
    let mut draft = tempfile::Builder::new().make_in(folder_of(path), |path| options.open(path))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path())
}

/// Makes a rename survive a power cut. Windows cannot open a folder for this, and some network and
/// virtual file systems cannot sync one.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(folder_of(path)).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Repeats an operation on a file for up to a second, while the file is locked. Windows refuses to
/// rename or remove one that a web server, a virus scanner or an indexer has open.
fn retry_while_locked<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for wait_ms in BACKOFF_MS {
        match operation() {
            Err(error) if is_locked(&error) => thread::sleep(Duration::from_millis(wait_ms)),
            result => return result,
        }
    }
    operation()
}

/// Whether another program has the file locked. Other systems say "busy" of one on a Windows share.
pub fn is_locked(error: &io::Error) -> bool {
    error.kind() == ErrorKind::ResourceBusy
        || cfg!(windows)
            && error.raw_os_error().is_some_and(|code| LOCKED_ON_WINDOWS.contains(&code))
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{NotFound, ResourceBusy};

    use super::*;

    /// The result and the number of tries, if a given number of them fail at first.
    fn retried(kind: io::ErrorKind, failures: u32) -> (Result<(), io::ErrorKind>, u32) {
        let mut tries = 0;
        let result = retry_while_locked(|| {
            tries += 1;
            if tries > failures { Ok(()) } else { Err(kind.into()) }
        });
        (result.map_err(|error| error.kind()), tries)
    }

    #[test]
    fn only_a_locked_file_is_tried_again_and_not_for_ever() {
        assert_eq!(retried(ResourceBusy, 3), (Ok(()), 4));
        assert_eq!(retried(ResourceBusy, 99), (Err(ResourceBusy), 11));
        assert_eq!(retried(NotFound, 3), (Err(NotFound), 1));
    }

    #[cfg(windows)]
    #[test]
    fn a_file_is_replaced_once_its_reader_lets_go() {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_SHARE_READ: u32 = 1;

        let path = std::env::temp_dir().join(format!("gemlock-{}.json", std::process::id()));
        Disk.replace(&path, b"old", Access::Shared).unwrap();
        let reader =
            fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(&path).unwrap();
        assert!(is_locked(&Disk.replace(&path, b"new", Access::Shared).unwrap_err()));
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(50));
            drop(reader);
        });
        Disk.replace(&path, b"new", Access::Shared).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        fs::remove_file(&path).unwrap();
    }
}
