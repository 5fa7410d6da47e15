use std::fs::File;
use std::path::{Path, PathBuf};

use gemlock_core::replay::{Mismatch, Past, Playback, Replay, ReplayError, Tail, Verdict};
use gemlock_core::{Frame, Game, Work};

use crate::terminal::{self, Progress};
use crate::{Error, Status};

/// A replay and its path, which every message about it names.
pub struct ReplayFile {
    path: PathBuf,
    replay: Replay,
    budget: Work,
}

/// The option of the commands that rebuild a replay.
#[derive(Clone, Copy, Debug, clap::Args)]
#[non_exhaustive]
pub struct BudgetArguments {
    /// Give up on a replay after so many million operations, each million about a millisecond
    #[arg(long, value_name = "N|unlimited", default_value_t = Work::BUDGET)]
    pub max_work: Work,
}

impl BudgetArguments {
    /// Reads a replay that may be rebuilt within this budget.
    pub fn open(self, path: &Path) -> Result<ReplayFile, Error> {
        Ok(ReplayFile { budget: self.max_work, ..ReplayFile::open(path)? })
    }
}

/// [`ReplayFile::rebuild`] for one game.
pub(crate) type Rebuild = fn(&ReplayFile, bool) -> Result<Verdict, Error>;

impl ReplayFile {
    /// Reads a replay. Trouble after its header is no error: the frames before it still play.
    pub fn open(path: &Path) -> Result<Self, Error> {
        match File::open(path).map_err(ReplayError::Io).and_then(Replay::read) {
            Ok(replay) => Ok(Self::named(path, replay)),
            Err(ReplayError::Io(error)) => Err(Error::reading(path, &error)),
            Err(error) => Err(Error::in_file(path, error)),
        }
    }

    /// A replay that came from elsewhere, and what messages call it.
    pub(crate) fn named(name: &Path, replay: Replay) -> Self {
        Self { path: name.to_owned(), replay, budget: Work::BUDGET }
    }

    /// Lifts the budget of work, for a replay that this program has just made or that a developer studies.
    pub(crate) fn unlimited(self) -> Self {
        Self { budget: Work::UNLIMITED, ..self }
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

    /// Plays to a frame under a progress bar. It warns of a mismatch on the way and of a file that is
    /// cut short or damaged, and returns the status that the command should then end with.
    pub fn seek<G: Game>(&self, frame: Frame) -> Result<(Playback<'_, G>, Status), Error> {
        let mut playback = self.playback()?;
        let progress = Progress::frames("Seeking", Some(frame), G::TICK_RATE);
        while playback.checkpoint().frame < frame && playback.advance() {
            progress.reach(playback.checkpoint().frame);
        }
        drop(progress);
        self.check_budget(playback.mismatch())?;
        let status = self.warn_of_flaws(playback.mismatch());
        Ok((playback, status))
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

    /// Plays it from the inputs alone, to its end or its first mismatch.
    pub(crate) fn rebuild<G: Game>(&self, with_bar: bool) -> Result<Verdict, Error> {
        let last = Some(self.replay.frames());
        let progress = with_bar.then(|| Progress::frames("Verifying", last, G::TICK_RATE));
        let verdict =
            self.playback::<G>()?.verify(|frame| progress.iter().for_each(|bar| bar.reach(frame)));
        self.check_budget(verdict.mismatch).map(|()| verdict)
    }

    /// The match up to a frame, for another to play on from.
    pub fn past<G: Game>(&self, frame: Frame) -> Result<Past, Error> {
        Past::of::<G>(&self.replay, frame).map_err(|error| Error::in_file(&self.path, error))
    }

    /// The worst that is wrong with it, given what playing it has shown.
    pub(crate) fn flaw(&self, mismatch: Option<Mismatch>) -> Option<(Status, String)> {
        let last = self.replay.frames();
        Some(match (mismatch, self.replay.tail()) {
            (Some(mismatch), _) => (Status::Failed, mismatch.to_string()),
            (None, Tail::Damaged { offset, found }) => (
                Status::Failed,
                format!("damaged after frame {last}: byte {offset} starts {found}"),
            ),
            (None, Tail::CutShort) => (Status::CutShort, format!("cut short after frame {last}")),
            (None, Tail::Complete(_)) => return None,
        })
    }

    /// Warns of the worst that is wrong with it, and returns the status that the command should end with.
    pub fn warn_of_flaws(&self, mismatch: Option<Mismatch>) -> Status {
        let Some((status, problem)) = self.flaw(mismatch) else { return Status::Fine };
        terminal::warn(Error::in_file(&self.path, problem));
        status
    }
}
