use super::log::Bookmark;
use super::{Attestation, Entry, Replay, Tail};
use crate::{ChainCheck, Checkpoint, Frame, Game, Outcome, SetupError, Simulation, Work, World};

/// The first way in which a replay's inputs fail to give what it recorded, or any sound match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum Mismatch {
    #[error("the setup or the inputs were altered: the log chain holds at frame {good}, not {bad}")]
    Log { good: Frame, bad: Frame },
    #[error("the same inputs give another state: the state chain holds at frame {good}, not {bad}")]
    State { good: Frame, bad: Frame },
    #[error("the game panics in the step to frame {0}")]
    Crash(Frame),
    #[error("the game ends at frame {0}, but the replay goes on")]
    PastTheEnd(Frame),
    #[error("the footer's hashes are not those of the last frame")]
    Footer,
    #[error("the footer's result is not the one that the match gives")]
    Outcome,
    #[error("a signature is false: it is not of this match, or not by its player")]
    Signature,
    #[error(
        "rebuilding it takes more than the budget of {budget} million operations, and stopped at \
         frame {frame}"
    )]
    OverBudget { frame: Frame, budget: Work },
}

/// Rebuilds a match from its replay, frame by frame. It notes the first mismatch and goes on.
///
/// A small file can ask for hours of work, so it stops for good once its budget is spent. Its mismatch
/// is then [`Mismatch::OverBudget`], whatever it was before.
pub struct Playback<'a, G: Game> {
    replay: &'a Replay,
    rebuilder: Rebuilder<G>,
    budget: Work,
}

impl<'a, G: Game> Playback<'a, G> {
    /// The match at frame 0, with the [usual budget](Work::BUDGET).
    pub fn new(replay: &'a Replay) -> Result<Self, SetupError> {
        Ok(Self { replay, rebuilder: Rebuilder::new(replay)?, budget: Work::BUDGET })
    }

    /// The same with another budget.
    pub fn with_budget(self, budget: Work) -> Self {
        Self { budget, ..self }
    }

    /// Plays one frame. Returns `false`, and does nothing, at the end of the replay or of the budget.
    pub fn advance(&mut self) -> bool {
        self.advance_observing(|_, _| ())
    }

    /// Like [`advance`](Self::advance). `observe` gets the step's entry, and the state that it led to.
    pub fn advance_observing(&mut self, observe: impl FnOnce(&Entry<'_>, &World<G>)) -> bool {
        let (frame, budget) = (self.checkpoint().frame, self.budget);
        if self.rebuilder.simulation.work() > budget && frame < self.replay.frames() {
            self.rebuilder.mismatch = Some(Mismatch::OverBudget { frame, budget });
            return false;
        }
        self.rebuilder.advance(self.replay, observe)
    }

    /// Plays on to the end or to the first mismatch. `progress` hears of every frame.
    pub fn verify(mut self, mut progress: impl FnMut(Frame)) -> Verdict {
        while self.mismatch().is_none() && self.advance() {
            progress(self.checkpoint().frame);
        }
        self.verdict()
    }

    /// The verdict, once playing has stopped.
    pub fn verdict(mut self) -> Verdict {
        self.rebuilder.verdict(self.replay)
    }

    /// Plays on to a frame, or to the end of the replay if that comes first.
    pub fn advance_to(&mut self, frame: Frame) {
        while self.checkpoint().frame < frame && self.advance() {}
    }

    /// Keeps each step's events from now on, for [`World::events`].
    pub fn listen(&mut self) {
        self.rebuilder.simulation.listen();
    }

    /// The state.
    pub fn world(&self) -> &World<G> {
        self.rebuilder.simulation.world()
    }

    /// The frame, its hash and the chains, as rebuilt.
    pub fn checkpoint(&self) -> &Checkpoint {
        self.rebuilder.simulation.checkpoint()
    }

    /// The first mismatch so far.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.rebuilder.mismatch
    }
}

/// A playback that borrows its replay only for each step, so that the replay may grow.
pub(super) struct Rebuilder<G: Game> {
    pub(super) simulation: Simulation<G>,
    pub(super) bookmark: Bookmark,
    pub(super) mismatch: Option<Mismatch>,
    checked: Frame,
}

impl<G: Game> Rebuilder<G> {
    pub(super) fn new(replay: &Replay) -> Result<Self, SetupError> {
        let (simulation, bookmark) = (Simulation::new(replay.setup())?, Bookmark::start(replay));
        let mut rebuilder = Self { simulation, bookmark, mismatch: None, checked: Frame(0) };
        rebuilder.check_footer(replay);
        Ok(rebuilder)
    }

    /// `observe` gets the step's entry, and the state that it led to.
    pub(super) fn advance(
        &mut self,
        replay: &Replay,
        observe: impl FnOnce(&Entry<'_>, &World<G>),
    ) -> bool {
        let Some(entry) = self.bookmark.read(replay) else { return false };
        if self.simulation.world().is_over() {
            self.mismatch.get_or_insert(Mismatch::PastTheEnd(entry.frame));
        }
        self.simulation.step(entry.inputs, entry.records);
        observe(&entry, self.simulation.world());
        if let Some(crash) = self.simulation.world().crash() {
            self.mismatch.get_or_insert(Mismatch::Crash(crash.frame));
        }
        if let Some(recorded) = entry.check {
            self.check_chains(recorded);
        }
        self.check_footer(replay);
        true
    }

    /// The verdict, once every frame has been played.
    pub(super) fn verdict(&mut self, replay: &Replay) -> Verdict {
        // A footer may have come after its last frame was played.
        self.check_footer(replay);
        let (last, outcome) = (*self.simulation.checkpoint(), self.simulation.world().outcome());
        let attestation = match (replay.tail(), self.mismatch) {
            (Tail::Complete(_), None) => {
                replay.certificate().examine(replay.setup(), &last, &outcome)
            }
            _ => Some(Attestation::default()),
        };
        let mismatch = attestation.map_or(Some(Mismatch::Signature), |_| self.mismatch);
        let (attestation, work) = (attestation.unwrap_or_default(), self.simulation.work());
        Verdict { last, outcome, mismatch, attestation, work }
    }

    fn check_chains(&mut self, recorded: ChainCheck) {
        let reached = self.simulation.checkpoint();
        let (good, bad, rebuilt) = (self.checked, reached.frame, reached.chains.check());
        if rebuilt.log != recorded.log {
            self.mismatch.get_or_insert(Mismatch::Log { good, bad });
        } else if rebuilt.state != recorded.state {
            self.mismatch.get_or_insert(Mismatch::State { good, bad });
        }
        self.checked = bad;
    }

    fn check_footer(&mut self, replay: &Replay) {
        let (Tail::Complete(footer), reached) = (replay.tail(), self.simulation.checkpoint())
        else {
            return;
        };
        if reached.frame != footer.last.frame {
            return;
        }
        if *reached != footer.last {
            self.mismatch.get_or_insert(Mismatch::Footer);
        } else if self.simulation.world().outcome() != footer.outcome {
            self.mismatch.get_or_insert(Mismatch::Outcome);
        }
    }
}

/// What rebuilding a whole replay gave. The replay's own [`Tail`] says whether it is complete.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The last frame that was rebuilt, its hash and the chains.
    pub last: Checkpoint,
    /// The result, as rebuilt.
    pub outcome: Outcome,
    /// The first difference from what was recorded.
    pub mismatch: Option<Mismatch>,
    /// Who signed the result. Nobody did if the replay is incomplete or has a mismatch.
    pub attestation: Attestation,
    /// What rebuilding took.
    pub work: Work,
}

/// Rebuilds a match from its input log alone, up to the first mismatch and within the usual budget.
/// `progress` hears of every frame.
pub fn verify<G: Game>(
    replay: &Replay,
    progress: impl FnMut(Frame),
) -> Result<Verdict, SetupError> {
    Ok(Playback::<G>::new(replay)?.verify(progress))
}
