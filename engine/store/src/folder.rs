//! Finds the user's folder, and tells a user's files from what systems and zip programs leave among them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use directories::ProjectDirs;
use gemlock_runtime::Error;
use walkdir::WalkDir;

/// The names of system files and folders, in lower case. Some hold deleted files, some hold metadata
/// under the names of real files, and some cannot be read.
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
pub(crate) fn is_system_entry(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    SYSTEM_NAMES.contains(&&*name) || SYSTEM_PREFIXES.iter().any(|start| name.starts_with(start))
}

/// The path itself or, for a folder, the files under it with that extension, in the order of their
/// names. Each comes with the error, if any, that kept it from being listed. The system's own
/// files are skipped.
pub fn files_under(path: &Path, extension: &str) -> Vec<(PathBuf, Result<(), Error>)> {
    if !path.is_dir() {
        return vec![(path.to_owned(), Ok(()))];
    }
    let is_wanted = |path: &Path| {
        path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
            && path.is_file()
    };
    let mut found = Vec::new();
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|it| it.depth() == 0 || !is_system_entry(it.file_name())) {
        match entry {
            Ok(entry) if is_wanted(entry.path()) => found.push((entry.into_path(), Ok(()))),
            Ok(_) => {}
            Err(error) => {
                found.push((error.path().unwrap_or(path).to_owned(), Err(Error::new(error))))
            }
        }
    }
    if found.is_empty() {
        let problem = format!("the folder has no *.{extension} files; unpack any archives first");
        found.push((path.to_owned(), Err(Error::in_file(path, problem))));
    }
    found
}

static PROGRAM: OnceLock<&str> = OnceLock::new();

/// Gives this program a [`data_folder`] of its own, so that its menus do not offer the saves and
/// replays of other games on the engine. Only the first call counts.
pub fn name_program(name: &'static str) {
    PROGRAM.get_or_init(|| name);
}

/// The user's folder, for replays, settings and saves: `GEMLOCK_HOME`, or the platform's usual folder.
/// It may not exist yet.
pub fn data_folder() -> Result<PathBuf, Error> {
    let chosen =
        std::env::var_os("GEMLOCK_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let usual = || {
        let shared = ProjectDirs::from("", "", "Gemlock")?.data_local_dir().to_owned();
        Some(PROGRAM.get().map(|name| shared.join("programs").join(name)).unwrap_or(shared))
    };
    chosen.or_else(usual).ok_or_else(|| Error::new("you have no home folder: set GEMLOCK_HOME"))
}
