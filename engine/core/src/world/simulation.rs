//! A match whose inputs are already certain.

use super::Snapshot;
use crate::hash::FrameHasher;
use crate::{Checkpoint, Frame, Game, Input, MatchRecord, Setup, SetupError, Work, World};

/// The work of extending both chains by one frame.
const FRAME_WORK: Work = Work(500);
/// The work that the engine counts for each command. A game may count more.
const COMMAND_WORK: Work = Work(1000);
/// Packing, comparing and hashing this many bytes of an image counts as one operation.
const BYTES_PER_OPERATION: usize = 6;

/// [`Simulation::run`] stopped, because the work so far exceeds [`Work::BUDGET`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the first {frame} frames take more than {} million operations", Work::BUDGET)]
pub struct OverBudget {
    /// The last frame that was simulated.
    pub frame: Frame,
}

/// A [`World`] that hashes every frame and folds both chains. It serves local matches and replays.
pub struct Simulation<G: Game> {
    world: World<G>,
    hasher: FrameHasher,
    /// The frame before the last step, and the frame after it.
    snapshots: [Vec<Snapshot>; 2],

    /// The work that the engine has counted so far, without the game's.
    overhead: Work,
}

impl<G: Game> Simulation<G> {
    /// The match at frame 0.
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self::of(setup, World::new(setup)?))
    }

    /// The match at a later frame, whose image is checked against its hash.
    pub fn at(setup: &Setup, checkpoint: &Checkpoint, image: &[u8]) -> Result<Self, SetupError> {
        let mut simulation = Self::of(setup, World::new(setup)?.at(checkpoint, image)?);
        simulation.hasher.restore(*checkpoint);
        Ok(simulation)
    }

    fn of(setup: &Setup, mut world: World<G>) -> Self {
        let snapshots = [world.snapshots(), world.snapshots()];
        Self {
            hasher: FrameHasher::start(setup, &snapshots[1]),
            world,
            snapshots,
            overhead: Work(0),
        }
    }

    /// Advances one frame, with one input a seat. A panic in the game's step ends the match with a
    /// [`World::crash`], so that the frame can still be recorded.
    pub fn step(&mut self, inputs: &[Input], records: &[MatchRecord]) -> &Checkpoint {
        self.world.step_or_crash(inputs);
        self.snapshots.reverse();
        let [before, after] = &mut self.snapshots;
        self.world.save_all(after);

        self.hasher.confirm(inputs, records, [before, after]);
        let commands = inputs.iter().filter(|input| !input.command.is_empty()).count();
        let hashing = Work(1) * (FrameHasher::hashed_bytes(after) / BYTES_PER_OPERATION);
        self.overhead += FRAME_WORK + COMMAND_WORK * commands + hashing;
        self.hasher.checkpoint()
    }

    /// Plays until a frame is reached or the game is over, within the [work budget](Work::BUDGET).
    /// `step` must call [`step`](Self::step) once, with the next frame's inputs.
    pub fn run<E: From<OverBudget>>(
        &mut self,
        until: Frame,
        mut step: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        while self.world.frame() < until && !self.world.is_over() {
            step(self)?;
            if self.work() > Work::BUDGET {
                return Err(OverBudget { frame: self.world.frame() }.into());
            }
        }
        Ok(())
    }

    /// The work of all steps so far.
    pub fn work(&self) -> Work {
        self.overhead + self.world.work()
    }

    /// The state.
    pub fn world(&self) -> &World<G> {
        &self.world
    }

    /// Keeps each step's events from now on, for [`World::events`].
    pub fn listen(&mut self) {
        self.world.listen();
    }

    /// The frame, its hash and the chains.
    pub fn checkpoint(&self) -> &Checkpoint {
        self.hasher.checkpoint()
    }
}
