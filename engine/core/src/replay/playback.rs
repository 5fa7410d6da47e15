use super::{Attestation, Log, Replay, Tail};
use crate::{ChainCheck, Checkpoint, Frame, Game, Outcome, SetupError, Simulation, World};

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
}

/// Rebuilds a match from its replay, frame by frame. It notes the first mismatch and goes on.
pub struct Playback<'a, G: Game> {
    replay: &'a Replay,
    log: Log<'a>,
    simulation: Simulation<G>,
    checked: Frame,
    mismatch: Option<Mismatch>,
}

impl<'a, G: Game> Playback<'a, G> {
    /// The match at frame 0.
    pub fn new(replay: &'a Replay) -> Result<Self, SetupError> {
        let simulation = Simulation::new(replay.setup())?;
        let mut playback =
            Self { replay, log: replay.log(), simulation, checked: Frame(0), mismatch: None };
        playback.check_footer();
        Ok(playback)
    }

    /// Plays one frame. Returns `false`, and does nothing, at the end of the replay.
    pub fn advance(&mut self) -> bool {
        let Some(entry) = self.log.next_entry() else { return false };
        if self.simulation.world().is_over() {
            self.mismatch.get_or_insert(Mismatch::PastTheEnd(entry.frame));
        }
        self.simulation.step(entry.inputs, entry.records);
        if let Some(crash) = self.simulation.world().crash() {
            self.mismatch.get_or_insert(Mismatch::Crash(crash.frame));
        }
        if let Some(recorded) = entry.check {
            self.check_chains(recorded);
        }
        self.check_footer();
        true
    }

    /// Plays on to a frame, or to the end of the replay if that comes first.
    pub fn advance_to(&mut self, frame: Frame) {
        while self.checkpoint().frame < frame && self.advance() {}
    }

    /// Keeps each step's events from now on, for [`World::events`].
    pub fn listen(&mut self) {
        self.simulation.listen();
    }

    /// The state.
    pub fn world(&self) -> &World<G> {
        self.simulation.world()
    }

    /// The frame, its hash and the chains, as rebuilt.
    pub fn checkpoint(&self) -> &Checkpoint {
        self.simulation.checkpoint()
    }

    /// The first mismatch so far.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.mismatch
    }

    fn check_chains(&mut self, recorded: ChainCheck) {
        let (good, bad) = (self.checked, self.checkpoint().frame);
        let rebuilt = self.checkpoint().chains.check();
        if rebuilt.log != recorded.log {
            self.mismatch.get_or_insert(Mismatch::Log { good, bad });
        } else if rebuilt.state != recorded.state {
            self.mismatch.get_or_insert(Mismatch::State { good, bad });
        }
        self.checked = bad;
    }

    fn check_footer(&mut self) {
        let Tail::Complete(footer) = self.replay.tail() else { return };
        if self.checkpoint().frame != footer.last.frame {
            return;
        }
        if *self.checkpoint() != footer.last {
            self.mismatch.get_or_insert(Mismatch::Footer);
        } else if self.world().outcome() != footer.outcome {
            self.mismatch.get_or_insert(Mismatch::Outcome);
        }
    }
}

/// What rebuilding a whole replay gave. The replay's own [`Tail`] says whether it is complete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The last frame, its hash and the chains, as rebuilt.
    pub last: Checkpoint,
    /// The result, as rebuilt.
    pub outcome: Outcome,
    /// The first difference from what was recorded.
    pub mismatch: Option<Mismatch>,
    /// Who signed the result. Nobody did if the replay is incomplete or has a mismatch.
    pub attestation: Attestation,
}

/// Rebuilds a match from its input log alone. `progress` hears of every frame.
pub fn verify<G: Game>(
    replay: &Replay,
    mut progress: impl FnMut(Frame),
) -> Result<Verdict, SetupError> {
    let mut playback = Playback::<G>::new(replay)?;
    while playback.advance() {
        progress(playback.checkpoint().frame);
    }
    let (last, outcome) = (*playback.checkpoint(), playback.world().outcome());
    let attestation = match (replay.tail(), playback.mismatch) {
        (Tail::Complete(_), None) => replay.certificate().examine(replay.setup(), &last, &outcome),
        _ => Some(Attestation::default()),
    };
    let mismatch = attestation.map_or(Some(Mismatch::Signature), |_| playback.mismatch);
    Ok(Verdict { last, outcome, mismatch, attestation: attestation.unwrap_or_default() })
}
