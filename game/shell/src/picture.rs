//! Writes a scene to a PNG file, and never over a file of another kind.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use gemlock_cli::Error;
use gemlock_renderer::{Offscreen, Scene};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// A path where a picture may be written.
#[derive(Debug)]
pub struct PictureFile(PathBuf);

impl PictureFile {
    /// Checks a path before any work is done for it. It must end in `.png`, lie in a folder that
    /// exists, and hold nothing yet, or an earlier picture.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let refuse = |problem| Err(Error::in_file(path, problem));
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return refuse("the picture is a PNG: give a name that ends in .png");
        }
        if path.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir()) {
            return refuse("cannot be written: its folder does not exist");
        }
        if let Ok(existing) = fs::metadata(path) {
            if !existing.is_file() {
                return refuse("this is no regular file: give a file name for the picture");
            }
            let mut start = Vec::new();
            File::open(path)
                .and_then(|file| file.take(PNG_SIGNATURE.len() as u64).read_to_end(&mut start))
                .map_err(|error| Error::reading(path, &error))?;
            if !PNG_SIGNATURE.starts_with(&start) {
                return refuse("the file exists and is no PNG: delete it, or give another name");
            }
        }
        Ok(Self(path.to_owned()))
    }

    /// Draws the scene with no display, and writes it. If drawing fails, the file is not touched.
    pub fn save(&self, scene: &Scene) -> Result<(), Error> {
        let png = Offscreen::new().and_then(|mut gpu| gpu.capture(scene)?.to_png());
        fs::write(&self.0, png.map_err(Error::new)?)
            .map_err(|error| Error::writing(&self.0, &error))
    }
}
