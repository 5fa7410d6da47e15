//! Puts files in place, also while another program looks at them.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, thread};

/// The waits between the tries at a locked file. They add up to about a second.
const BACKOFF_MS: [u64; 10] = [1, 2, 5, 10, 20, 50, 100, 200, 300, 300];

/// Windows' `ERROR_ACCESS_DENIED`, `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
const LOCKED_ON_WINDOWS: [i32; 3] = [5, 32, 33];

/// Writes a file, and its folder. A reader sees all of the old one or all of the new, and a full
/// disk leaves the old one. Unlike a temporary file, it gets the usual permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_extension(format!("{}.draft", std::process::id()));
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = fs::write(&draft, bytes).and_then(|()| rename(&draft, path));
    written.inspect_err(|_| _ = fs::remove_file(&draft))
}

/// [`fs::rename`] under [`retry_while_locked`].
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_locked(|| fs::rename(from, to))
}

/// Repeats an operation on a file for up to a second, while the file is locked. Windows refuses to
/// rename or remove one that a web server, a virus scanner or an indexer has open.
pub fn retry_while_locked<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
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
    error.kind() == io::ErrorKind::ResourceBusy
        || cfg!(windows)
            && error.raw_os_error().is_some_and(|code| LOCKED_ON_WINDOWS.contains(&code))
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{NotFound, ResourceBusy};

    use super::*;

    /// The result and the number of tries, if the first so many fail.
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
        replace(&path, b"old").unwrap();
        let reader =
            fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(&path).unwrap();
        assert!(is_locked(&replace(&path, b"new").unwrap_err()));
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(50));
            drop(reader);
        });
        replace(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        fs::remove_file(&path).unwrap();
    }
}
