//! A replay together with the path that messages call it by.

use std::path::{Path, PathBuf};

use gemlock_core::replay::{InputPrefix, Mismatch, Playback, Replay, ReplayError};
use gemlock_core::{Frame, Game, Work};

use crate::{Error, Storage};

/// A replay, its path, and the most work that playing it may take.
pub struct ReplayFile {
    path: PathBuf,
    replay: Replay,
    budget: Work,
}

impl ReplayFile {
    /// Reads a replay. Damage after its header is no error: the frames before it still play.
    pub fn open(storage: &dyn Storage, path: &Path) -> Result<Self, Error> {
        match storage.open(path).map_err(ReplayError::Io).and_then(Replay::read) {
            Ok(replay) => Ok(Self::named(path, replay)),
            Err(ReplayError::Io(error)) => Err(Error::reading(path, &error)),
            Err(error) => Err(Error::in_file(path, error)),
        }
    }

    /// A replay that did not come from a file, and what messages call it.
    pub fn named(name: &Path, replay: Replay) -> Self {
        Self { path: name.to_owned(), replay, budget: Work::BUDGET }
    }

    /// The same replay with another budget of work than [`Work::BUDGET`].
    #[must_use]
    pub fn with_budget(self, budget: Work) -> Self {
        Self { budget, ..self }
    }

    /// The most work that playing it may take.
    pub fn budget(&self) -> Work {
        self.budget
    }

    /// Where it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its contents.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The frame that a `--frame` option names, or the last one without it.
    pub fn frame(&self, option: Option<&str>) -> Result<Frame, Error> {
        let (last, tick_rate) = (self.replay.frames(), self.replay.setup().tick_rate);
        let frame = option.map_or(Ok(last), |text| Frame::parse(text, tick_rate))?;
        if frame > last {
            let clock = last.clock(tick_rate);
            let problem = format_args!("there is no frame {frame}: the last is {last}, at {clock}");
            return Err(Error::in_file(&self.path, problem));
        }
        Ok(frame)
    }

    /// The match at frame 0. Once it stops, pass its mismatch to [`check_budget`](Self::check_budget).
    pub fn playback<G: Game>(&self) -> Result<Playback<'_, G>, Error> {
        let playback =
            Playback::new(&self.replay).map_err(|error| Error::in_file(&self.path, error))?;
        Ok(playback.with_budget(self.budget))
    }

    /// Refuses a replay whose playback has spent its budget.
    pub fn check_budget(&self, mismatch: Option<Mismatch>) -> Result<(), Error> {
        let Some(spent @ Mismatch::OverBudget { .. }) = mismatch else { return Ok(()) };
        let problem = format_args!(
            "{spent} of {}. To go on, give the `replay` command a larger --max-work, or \
             --max-work unlimited",
            self.replay.frames()
        );
        Err(Error::in_file(&self.path, problem))
    }

    /// The inputs up to a frame, for a new match to resume from.
    pub fn input_prefix<G: Game>(&self, frame: Frame) -> Result<InputPrefix, Error> {
        InputPrefix::of::<G>(&self.replay, frame).map_err(|error| Error::in_file(&self.path, error))
    }
}
