//! Writes a scene to a PNG file, and never over a file of another kind.

use std::path::Path;

use gemlock_cli::{Error, OutputFile};
use gemlock_renderer::{Offscreen, Scene};

/// A path where a picture may be written.
#[derive(Debug)]
pub struct PictureFile(OutputFile);

impl PictureFile {
    /// Checks a path before any work is done for it. It must end in `.png`, lie in a folder that
    /// exists, and hold nothing yet, or an earlier picture.
    pub fn new(path: &Path) -> Result<Self, Error> {
        OutputFile::new(path, "png", |start| start.starts_with(b"\x89PNG\r\n\x1a\n")).map(Self)
    }

    /// Draws the scene with no display, and writes it. If drawing fails, the file is not touched.
    pub fn save(&self, scene: &Scene) -> Result<(), Error> {
        let png = Offscreen::new().and_then(|mut gpu| gpu.capture(scene)?.to_png());
        self.0.write(&png.map_err(Error::new)?)
    }
}
