//! The only file I/O of this crate. It is called only from within `Interface::control`.

use std::io;
use std::path::{Path, PathBuf};

/// The same limit as `gemlock maze` has.
const MAX_FILE_BYTES: usize = 1 << 20;

pub(super) fn read(path: &Path) -> io::Result<String> {
    gemlock_text::read(path, MAX_FILE_BYTES)
}

/// Replaces a file atomically, and creates its folder.
pub(super) fn write(path: &Path, text: &str) -> io::Result<()> {
    gemlock_text::replace(path, text.as_bytes())
}

/// The files in a folder, sorted. A folder that cannot be read has none.
pub(super) fn list(folder: &Path) -> Vec<PathBuf> {
    gemlock_text::files_in(folder)
}
