use super::log::LogPosition;
use super::{Attestation, Entry, Replay, Tail};
use crate::{ChainCheck, Checkpoint, Frame, Game, Outcome, SetupError, Simulation, Work, World};

/// The first difference between a replay's recorded results and those that its inputs give, or the
/// reason why it cannot be rebuilt.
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

/// Rebuilds a match from its replay, frame by frame. It records the first mismatch and continues.
///
/// A small file can ask for hours of work, so playback stops permanently once its budget is spent.
/// [`Mismatch::OverBudget`] then replaces any earlier mismatch.
pub struct Playback<'a, G: Game> {
    replay: &'a Replay,
    verifier: Verifier<G>,
    budget: Work,
}

impl<'a, G: Game> Playback<'a, G> {
    /// The match at frame 0, with the [usual budget](Work::BUDGET).
    pub fn new(replay: &'a Replay) -> Result<Self, SetupError> {
        Ok(Self { replay, verifier: Verifier::new(replay)?, budget: Work::BUDGET })
    }

    /// Sets another work budget.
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
        if self.verifier.simulation.work() > budget && frame < self.replay.frames() {
            self.verifier.mismatch = Some(Mismatch::OverBudget { frame, budget });
            return false;
        }
        self.verifier.advance(self.replay, observe)
    }

    /// Plays to the end or to the first mismatch. `progress` is called for every frame.
    pub fn verify(mut self, mut progress: impl FnMut(Frame)) -> Verdict {
        while self.mismatch().is_none() && self.advance() {
            progress(self.checkpoint().frame);
        }
        self.verdict()
    }

    /// The verdict, once playing has stopped.
    pub fn verdict(mut self) -> Verdict {
        self.verifier.verdict(self.replay)
    }

    /// Plays on to a frame, or to the end of the replay if that comes first.
    pub fn advance_to(&mut self, frame: Frame) {
        while self.checkpoint().frame < frame && self.advance() {}
    }

    /// Keeps each step's events from now on, for [`World::events`].
    pub fn listen(&mut self) {
        self.verifier.simulation.listen();
    }

    /// The state.
    pub fn world(&self) -> &World<G> {
        self.verifier.simulation.world()
    }

    /// The frame, its hash and the chains, as rebuilt.
    pub fn checkpoint(&self) -> &Checkpoint {
        self.verifier.simulation.checkpoint()
    }

    /// The first mismatch so far.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.verifier.mismatch
    }
}

/// Steps a replay and checks it against what it recorded. It borrows the replay only for each step,
/// so that the replay may grow.
pub(crate) struct Verifier<G: Game> {
    pub(crate) simulation: Simulation<G>,
    pub(crate) position: LogPosition,
    pub(crate) mismatch: Option<Mismatch>,
    checked: Frame,
}

impl<G: Game> Verifier<G> {
    pub(crate) fn new(replay: &Replay) -> Result<Self, SetupError> {
        let simulation = Simulation::new(replay.setup())?;
        let position = LogPosition::start(replay);
        let mut verifier = Self { simulation, position, mismatch: None, checked: Frame(0) };
        verifier.check_footer(replay);
        Ok(verifier)
    }

    /// Plays one frame, if there is one. `observe` gets the step's entry, and the state that it led
    /// to.
    pub(crate) fn advance(
        &mut self,
        replay: &Replay,
        observe: impl FnOnce(&Entry<'_>, &World<G>),
    ) -> bool {
        let Some(entry) = self.position.read(replay) else { return false };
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
        // In a growing replay, the footer may have arrived after the last frame was played.
        self.check_footer(replay);
        let last = *self.simulation.checkpoint();
        let outcome = self.simulation.world().outcome();
        let attestation = match (replay.tail(), self.mismatch) {
            (Tail::Complete(_), None) => {
                replay.certificate().examine(replay.setup(), &last, &outcome)
            }
            _ => Some(Attestation::default()),
        };
        let mismatch = attestation.map_or(Some(Mismatch::Signature), |_| self.mismatch);
        let attestation = attestation.unwrap_or_default();
        let work = self.simulation.work();
        Verdict { last, outcome, mismatch, attestation, work }
    }

    fn check_chains(&mut self, recorded: ChainCheck) {
        let reached = self.simulation.checkpoint();
        let good = self.checked;
        let bad = reached.frame;
        let rebuilt = reached.chains.check();
        if rebuilt.log != recorded.log {
            self.mismatch.get_or_insert(Mismatch::Log { good, bad });
        } else if rebuilt.state != recorded.state {
            self.mismatch.get_or_insert(Mismatch::State { good, bad });
        }
        self.checked = bad;
    }

    fn check_footer(&mut self, replay: &Replay) {
        let Tail::Complete(footer) = replay.tail() else { return };
        let reached = self.simulation.checkpoint();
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

/// The result of rebuilding a whole replay. The replay's own [`Tail`] says whether it is complete.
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
    /// The work that rebuilding took.
    pub work: Work,
}

/// Rebuilds a match from its input log alone, up to the first mismatch and within the default
/// budget. `progress` is called for every frame.
pub fn verify<G: Game>(
    replay: &Replay,
    progress: impl FnMut(Frame),
) -> Result<Verdict, SetupError> {
    Ok(Playback::<G>::new(replay)?.verify(progress))
}
