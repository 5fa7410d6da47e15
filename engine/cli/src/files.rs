//! The user's text files and folders.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use crate::Error;

/// Reads a text file of at most `max_bytes`. It is UTF-8, or UTF-16 if a byte order mark says so.
pub fn read_text(path: &Path, max_bytes: usize) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = |file: File| file.take(max_bytes as u64 + 1).read_to_end(&mut bytes);
    if File::open(path).and_then(read).map_err(|error| Error::reading(path, &error))? > max_bytes {
        return Err(Error::in_file(
            path,
            format_args!("the file is over the limit of {max_bytes} bytes"),
        ));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Where recorded replays and the like are kept: `GEMLOCK_HOME`, or the platform's usual folder.
/// It may not exist yet.
pub fn data_folder() -> Result<PathBuf, Error> {
    let chosen =
        std::env::var_os("GEMLOCK_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let usual = || Some(ProjectDirs::from("", "", "Gemlock")?.data_dir().to_owned());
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
