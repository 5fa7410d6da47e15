//! Plays a replay for a command: with a progress bar, warnings and an exit status.

use std::path::Path;

use gemlock_core::replay::{Mismatch, Playback, Tail, Verdict};
use gemlock_core::{Frame, Game, Work};

use crate::terminal::{self, Progress};
use crate::{Disk, Error, ReplayFile, Status};

/// The option of the commands that rebuild a replay.
#[derive(Clone, Copy, Debug, clap::Args)]
#[non_exhaustive]
pub struct BudgetArguments {
    /// Give up on a replay after this many million operations, each million about a millisecond
    #[arg(long, value_name = "N|unlimited", default_value_t = Work::BUDGET)]
    pub max_work: Work,
}

impl BudgetArguments {
    /// Reads a replay that may be rebuilt within this budget.
    pub fn open(self, path: &Path) -> Result<ReplayFile, Error> {
        Ok(ReplayFile::open(&Disk, path)?.with_budget(self.max_work))
    }
}

/// The methods of a [`ReplayFile`] that print to the terminal.
pub trait PlayInTerminal {
    /// Plays to a frame under a progress bar. It warns of a mismatch on the way and of a file that is
    /// cut short or damaged, and returns the status that the command should then end with.
    fn seek<G: Game>(&self, frame: Frame) -> Result<(Playback<'_, G>, Status), Error>;

    /// Warns of the replay's most serious problem, and returns the status that the command should end with.
    fn warn_of_problems(&self, mismatch: Option<Mismatch>) -> Status;
}

impl PlayInTerminal for ReplayFile {
    fn seek<G: Game>(&self, frame: Frame) -> Result<(Playback<'_, G>, Status), Error> {
        let mut playback = self.playback()?;
        let progress = Progress::frames("Seeking", Some(frame), G::TICK_RATE);
        while playback.checkpoint().frame < frame && playback.advance() {
            progress.reach(playback.checkpoint().frame);
        }
        drop(progress);
        self.check_budget(playback.mismatch())?;
        let status = self.warn_of_problems(playback.mismatch());
        Ok((playback, status))
    }

    fn warn_of_problems(&self, mismatch: Option<Mismatch>) -> Status {
        let Some((status, problem)) = worst_problem(self, mismatch) else { return Status::Fine };
        terminal::warn(Error::in_file(self.path(), problem));
        status
    }
}

/// [`rebuild`] for one game.
pub(crate) type Rebuild = fn(&ReplayFile, bool) -> Result<Verdict, Error>;

/// Plays a replay from its inputs alone, to its end or its first mismatch.
pub(crate) fn rebuild<G: Game>(file: &ReplayFile, with_bar: bool) -> Result<Verdict, Error> {
    let last = Some(file.replay().frames());
    let progress = with_bar.then(|| Progress::frames("Verifying", last, G::TICK_RATE));
    let verdict = file.playback::<G>()?.verify(|frame| {
        if let Some(progress) = &progress {
            progress.reach(frame);
        }
    });
    file.check_budget(verdict.mismatch).map(|()| verdict)
}

/// A replay's most serious problem, given the mismatch that playing it has shown.
pub(crate) fn worst_problem(
    file: &ReplayFile,
    mismatch: Option<Mismatch>,
) -> Option<(Status, String)> {
    let last = file.replay().frames();
    Some(match (mismatch, file.replay().tail()) {
        (Some(mismatch), _) => (Status::Failed, mismatch.to_string()),
        (None, Tail::Damaged { offset, found }) => {
            (Status::Failed, format!("damaged after frame {last}: byte {offset} starts {found}"))
        }
        (None, Tail::CutShort) => (Status::CutShort, format!("cut short after frame {last}")),
        (None, Tail::Complete(_)) => return None,
    })
}
