//! The match as this machine plays it from a report's input log.

use super::{ExplainError, StateDump};
use crate::{
    Checkpoint, Cursor, Frame, Game, Hash, ImageError, Input, MatchRecord, Peers, Setup,
    Simulation, World,
};

/// How often the divergent step is repeated, to detect nondeterminism. A hash map with two entries
/// yields the same order this many times only once in 65,000 tries.
const REPEATS: usize = 16;

/// The match as this build plays it, up to the divergent frame.
pub(super) struct Resimulation<G: Game> {
    pub(super) simulation: Simulation<G>,
    /// A copy of the starting state, from which the match can be played again with tracing.
    pub(super) origin: World<G>,
    /// The hashes of the latest frames, oldest first.
    pub(super) hashes: Vec<Hash>,
    /// The peers of the last change of membership that was played, if any was.
    pub(super) members: Option<Peers>,
    /// The image before the last step, and that step's inputs.
    last_step: Option<(Vec<u8>, Vec<Input>)>,
}

impl<G: Game> Resimulation<G> {
    pub(super) fn start(simulation: Simulation<G>) -> Result<Self, ImageError> {
        let world = simulation.world();
        let Checkpoint { frame, hash, .. } = *simulation.checkpoint();
        let origin = world.with_any_image(frame, &world.image())?;
        Ok(Self { simulation, origin, hashes: vec![hash], members: None, last_step: None })
    }

    /// Plays up to `to`, even past the game's end, which a faulty machine may reach too early.
    pub(super) fn play(&mut self, log: &[u8], to: Frame) -> Result<(), ExplainError> {
        let world = self.simulation.world();
        let mut cursor =
            Cursor::at(world.frame(), log, world.players()).ok_or(ExplainError::InvalidLog)?;
        while cursor.frame < to {
            cursor.read(log).ok_or(ExplainError::InvalidLog)?;
            for record in &cursor.records {
                if let MatchRecord::Membership { peers, .. } = record {
                    self.members = Some(peers.iter().copied().collect());
                }
            }
            if cursor.frame == to {
                self.last_step = Some((self.simulation.world().image(), cursor.inputs.clone()));
            }
            self.hashes.push(self.simulation.step(&cursor.inputs, &cursor.records).hash);
            if self.hashes.len() > 2 * StateDump::MAX_EARLIER + 1 {
                self.hashes.drain(..StateDump::MAX_EARLIER);
            }
        }
        Ok(())
    }

    /// Whether new instances of the game, with empty caches, all give the same result for the last
    /// step.
    pub(super) fn is_deterministic(&self, setup: &Setup) -> Result<bool, ExplainError> {
        let Checkpoint { frame, hash, .. } = *self.simulation.checkpoint();
        if self.last_step.is_none() && frame != Frame(0) {
            return Ok(true);
        }
        for _ in 0..REPEATS {
            let mut world = World::<G>::new(setup)?;
            if let Some((image, inputs)) = &self.last_step {
                world.load(Frame(frame.0 - 1), image)?;
                world.step_or_crash(inputs);
            }
            if world.hash() != hash {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
