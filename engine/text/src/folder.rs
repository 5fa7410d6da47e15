//! Tells a user's files from what operating systems and zip programs leave among them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// In lower case. Some hold deleted files, some hold metadata under the names of real files, and some
/// cannot be read.
const SYSTEM_NAMES: [&str; 14] = [
    "__macosx",
    ".appledouble",
    ".documentrevisions-v100",
    ".ds_store",
    ".fseventsd",
    ".spotlight-v100",
    ".temporaryitems",
    "$recycle.bin",
    "desktop.ini",
    "system volume information",
    "thumbs.db",
    "lost+found",
    "@eadir",
    "#recycle",
];

/// macOS keeps the metadata of `X` in `._X` on foreign disks and in archives. A trash folder's name
/// may end in a user's number.
const SYSTEM_PREFIXES: [&str; 2] = ["._", ".trash"];

/// Whether a file or folder of this name is the system's own.
pub fn is_system_entry(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    SYSTEM_NAMES.contains(&&*name) || SYSTEM_PREFIXES.iter().any(|start| name.starts_with(start))
}

/// The user's files in a folder, by name. A folder that cannot be read has none.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let own = entries.filter(|entry| !is_system_entry(&entry.file_name()));
    let mut paths: Vec<_> = own.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths
}
