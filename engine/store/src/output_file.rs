//! The file that a command writes its result to.

use std::path::{Path, PathBuf};

use gemlock_runtime::{Access, Error, Storage};

use crate::Disk;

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
            Ok(existing) if existing.len() > 0 && !is_same_kind(&Disk.read_start(path, 256)?) => {
                refuse(format!(
                    "the file exists and is no {kind} of this kind: delete it, or give another name"
                ))
            }
            _ => Ok(Self(path.to_owned())),
        }
    }

    /// Replaces the file's contents atomically. A symbolic link is written through.
    pub fn write(&self, contents: &[u8]) -> Result<(), Error> {
        Disk.write(&Disk.follow_link(&self.0).unwrap_or(self.0.clone()), contents, Access::Shared)
    }
}
