//! Encodes a video's frames with ffmpeg.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use gemlock_cli::{Error, terminal};

/// One of ffmpeg's encoders, and its options for a constant quality at which small text stays sharp.
struct Codec {
    encoder: &'static str,
    quality: &'static str,
}

const H264: Codec = Codec { encoder: "libx264", quality: "-crf 18" };
const VP9: Codec = Codec { encoder: "libvpx-vp9", quality: "-crf 24 -b:v 0 -cpu-used 4 -row-mt 1" };

impl Codec {
    /// Builds of ffmpeg that avoid patents or the GPL have VP9 but no libx264. Left to choose, they
    /// would write MPEG-4 Part 2 at 200 kb/s.
    fn choose(container: &str) -> Result<Self, Error> {
        let listing = Command::new("ffmpeg").args(["-loglevel", "error", "-encoders"]).output();
        let listing = listing.map_err(cannot_start)?;
        if !listing.status.success() {
            return Err(failed(&listing.stderr));
        }
        let listing = String::from_utf8_lossy(&listing.stdout);
        let has = |codec: Self| {
            listing.lines().any(|line| line.split_whitespace().nth(1) == Some(codec.encoder))
        };
        match (container, has(H264), has(VP9)) {
            ("webm", _, true) => Ok(VP9),
            ("webm", _, false) => Err(Error::new(
                "this ffmpeg lacks libvpx-vp9, which a .webm needs. Install a full build from https://ffmpeg.org",
            )),
            (_, true, _) => Ok(H264),
            (_, false, true) => {
                terminal::warn(
                    "this ffmpeg lacks libx264, so the video is VP9 and not H.264. Some players and editors cannot open that",
                );
                Ok(VP9)
            }
            (_, false, false) => Err(Error::new(
                "this ffmpeg has neither libx264 nor libvpx-vp9. Install a full build from https://ffmpeg.org",
            )),
        }
    }
}

/// A run of ffmpeg, which ends when this is dropped.
pub(super) struct Encoder {
    child: Child,
    complaints: std::fs::File,
}

impl Encoder {
    /// `container` is `mp4`, `mkv` or `webm`. `out` is absolute, so ffmpeg takes it for neither an
    /// option nor a protocol.
    pub(super) fn start(
        [width, height]: [u32; 2],
        fps: u32,
        container: &str,
        out: &Path,
    ) -> Result<Self, Error> {
        let Codec { encoder, quality } = Codec::choose(container)?;
        let complaints = tempfile::tempfile().map_err(Error::new)?;
        let options = format!(
            "-loglevel error -f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {fps} -i - \
             -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 \
             -c:v {encoder} {quality}"
        );
        let mut command = Command::new("ffmpeg");
        command.args(options.split(' '));
        if container == "mp4" {
            // With the index first, a video plays while it is still downloading.
            command.args(["-movflags", "+faststart"]);
        }
        command.arg(out).stdin(Stdio::piped()).stdout(Stdio::null());
        let child = command.stderr(complaints.try_clone().map_err(Error::new)?).spawn();
        Ok(Self { child: child.map_err(cannot_start)?, complaints })
    }

    pub(super) fn write(&mut self, pixels: &[u8]) -> Result<(), Error> {
        let written = self.child.stdin.as_mut().expect("it is piped").write_all(pixels);
        written.map_err(|_| self.failure())
    }

    pub(super) fn finish(mut self) -> Result<(), Error> {
        if self.child.wait().is_ok_and(|status| status.success()) {
            Ok(())
        } else {
            Err(self.failure())
        }
    }

    fn failure(&mut self) -> Error {
        let mut said = Vec::new();
        let _ = self.child.wait().and_then(|_| self.complaints.rewind());
        let _ = (&self.complaints).take(2048).read_to_end(&mut said);
        failed(&said)
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn cannot_start(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(
            "a video needs ffmpeg, which is not on the PATH. Install it from https://ffmpeg.org, or with \
             `apt-get install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`",
        ),
        _ => Error::new(format_args!("ffmpeg cannot be started: {error}")),
    }
}

fn failed(stderr: &[u8]) -> Error {
    let said = String::from_utf8_lossy(stderr);
    Error::new(format_args!("ffmpeg has failed: {}", said.trim().replace('\n', "; ")))
}
