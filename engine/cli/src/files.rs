//! The user's text files and folders.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use gemlock_text::is_system_entry;
use walkdir::WalkDir;

use crate::Error;

/// Reads a text file of at most `max_bytes`. It is UTF-8, or UTF-16 if a byte order mark says so.
pub fn read_text(path: &Path, max_bytes: usize) -> Result<String, Error> {
    gemlock_text::read(path, max_bytes).map_err(|error| Error::reading(path, &error))
}

/// Reads at most so many bytes of a file.
pub(crate) fn read_start(path: &Path, max_bytes: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = |file: File| file.take(max_bytes as u64).read_to_end(&mut bytes);
    File::open(path).and_then(read).map_err(|error| Error::reading(path, &error))?;
    Ok(bytes)
}

/// The path itself or, for a folder, the files under it with that extension, in the order of their
/// names. Each comes with what kept it from being listed. The system's own files are passed over.
pub(crate) fn under(path: &Path, extension: &str) -> Vec<(PathBuf, Result<(), Error>)> {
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

/// A path where a result may be written, and never over a file of another kind.
#[derive(Debug)]
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Checks a path before any work is done for it. It must have the extension, lie in a folder that
    /// exists, and hold nothing yet or a file that starts as `is_same_kind` expects.
    pub fn new(
        path: &Path,
        extension: &str,
        is_same_kind: impl Fn(&[u8]) -> bool,
    ) -> Result<Self, Error> {
        let (kind, refuse) =
            (extension.to_uppercase(), |problem: String| Err(Error::in_file(path, problem)));
        if !path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) {
            return refuse(format!("the result is {kind}: give a name that ends in .{extension}"));
        }
        if path.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir()) {
            return refuse("cannot be written: its folder does not exist".into());
        }
        match std::fs::metadata(path) {
            Ok(existing) if !existing.is_file() => {
                refuse("this is no regular file: give a file name".into())
            }
            Ok(existing) if existing.len() > 0 && !is_same_kind(&read_start(path, 256)?) => {
                refuse(format!(
                    "the file exists and is no {kind} of this kind: delete it, or give another name"
                ))
            }
            _ => Ok(Self(path.to_owned())),
        }
    }

    /// Replaces the file's contents.
    pub fn write(&self, contents: &[u8]) -> Result<(), Error> {
        std::fs::write(&self.0, contents).map_err(|error| Error::writing(&self.0, &error))
    }
}

/// Where recorded replays and the like are kept: `GEMLOCK_HOME`, or the platform's usual folder.
/// It may not exist yet.
pub fn data_folder() -> Result<PathBuf, Error> {
    let chosen =
        std::env::var_os("GEMLOCK_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let usual = || Some(ProjectDirs::from("", "", "Gemlock")?.data_local_dir().to_owned());
    chosen.or_else(usual).ok_or_else(|| Error::new("you have no home folder: set GEMLOCK_HOME"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_editors_save_up_to_the_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |bytes: &[u8]| {
            std::fs::write(&file, bytes).unwrap();
            read_text(file.path(), 6)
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
