//! Draws the replay viewer's clean view offscreen, and pipes the frames to ffmpeg.

mod encoder;

use std::ops::RangeInclusive;
use std::path::Path;

use gemlock_cli::terminal::Progress;
use gemlock_cli::{Disk, Error, OutputFile, PlayInTerminal, ReplayFile, Status, Storage};
use gemlock_core::replay::Tail;
use gemlock_core::{Ending, Frame, Game};
use gemlock_renderer::{Color, Scene};
use gemlock_viewer::{Still, StillRenderer, Theatre};

use self::encoder::Encoder;
use crate::render::{parse_size, seat};
use crate::{Focus, Interface};

/// A video that reaches the end of a finished match stays on its last frame this long.
const RESULT_S: u32 = 3;

/// The options of a video export.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Video")]
pub(super) struct VideoOptions {
    /// auto, all, a seat, or two seats such as 0,3
    #[arg(long, value_name = "CAMERA", default_value = "auto")]
    camera: String,
    /// The width and height in pixels, both even
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// Pictures a second
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=120))]
    fps: u32,
    /// How fast the match runs, from 0.25 to 64
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    speed: f64,
}

impl VideoOptions {
    /// Writes the video, and returns its number of frames. The file appears only once it is complete.
    pub(super) fn write<I: Interface>(
        &self,
        file: &ReplayFile,
        frames: RangeInclusive<Frame>,
        out: &Path,
        extension: &str,
    ) -> Result<(u64, Status), Error> {
        if self.size.iter().any(|side| side % 2 == 1) || !(0.25..=64.0).contains(&self.speed) {
            return Err(Error::new(
                "a video's width and height must be even, and its speed from 0.25 to 64",
            ));
        }
        // An exported video cannot be told from any other, so no file is ever replaced.
        if out.is_file() {
            return Err(Error::in_file(out, "the file exists: delete it, or give another name"));
        }
        OutputFile::new(out, extension, |_| false)?;
        let theatre = Theatre::<I>::new(file.replay().clone(), Path::new(""));
        let mut theatre = theatre.map_err(|error| Error::in_file(file.path(), error))?;
        match self.focus(file)? {
            Some(focus) => theatre.look_at(focus),
            None => theatre.set_automatic(true),
        }
        let folder = std::path::absolute(out).map_err(Error::new)?.with_file_name("");
        let temp_folder =
            tempfile::tempdir_in(folder).map_err(|error| Error::writing(out, &error))?;
        let temp_file = temp_folder.path().join(format!("draft.{extension}"));
        let mut encoder = Encoder::start(self.size, self.fps, extension, &temp_file)?;

        // The frames of the match that pass in one frame of the video.
        let stride = self.speed * f64::from(I::Game::TICK_RATE) / f64::from(self.fps);
        let count = ((f64::from(*frames.end() - *frames.start()) / stride).ceil() as u64).max(1);
        let positions = (0..count).map(|index| f64::from(frames.start().0) + index as f64 * stride);
        let shows_result = *frames.end() >= file.replay().frames()
            && matches!(file.replay().tail(), Tail::Complete(footer) if footer.outcome.ending == Ending::Finished);
        let held = if shows_result { RESULT_S * self.fps } else { 0 };
        let positions = positions.chain((0..held).map(|_| f64::from(frames.end().0)));
        let count = count + u64::from(held);
        let progress = Progress::items("Filming", count);
        self.render_frames(&mut theatre, positions, |pixels| {
            progress.step();
            encoder.write(pixels)
        })?;
        encoder.finish()?;
        drop(progress);
        Disk.rename(&temp_file, out).map_err(|error| Error::writing(out, &error))?;
        Ok((count, file.warn_of_problems(theatre.mismatch())))
    }

    /// `None` for the automatic camera.
    fn focus(&self, file: &ReplayFile) -> Result<Option<Focus>, Error> {
        let seats: Result<Vec<usize>, _> =
            self.camera.split(',').map(|number| number.trim().parse()).collect();
        Ok(match (self.camera.trim().to_lowercase().as_str(), seats.as_deref()) {
            ("auto", _) => None,
            ("all", _) => Some(Focus::All),
            (_, Ok(&[one])) => Some(Focus::Seat(seat(file, one)?)),
            (_, Ok(&[left, right])) if left != right => {
                Some(Focus::Pair(seat(file, left)?, seat(file, right)?))
            }
            _ => return Err(Error::new("--camera is auto, all, a seat, or two seats such as 0,3")),
        })
    }

    fn render_frames<I: Interface>(
        &self,
        theatre: &mut Theatre<I>,
        positions: impl Iterator<Item = f64>,
        mut on_frame: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut gpu = StillRenderer::new().map_err(Error::new)?;
        let [width, height] = self.size;
        let mut still = Still::new(Scene::new(width, height, Color::BLACK));
        for (index, position) in positions.enumerate() {
            let time = index as f64 / f64::from(self.fps);
            still.lay_out(time, |ui| theatre.film(ui, position));
            still.scene.reset(width, height, Color::BLACK);
            still.scene.set_bloom(true);
            theatre.draw(time, &mut still.scene);
            on_frame(gpu.capture(&mut still).map_err(Error::new)?.rgba())?;
        }
        Ok(())
    }
}
