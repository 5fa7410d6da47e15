//! The match as this machine plays it from a report's input log.

use super::{JudgeError, Testimony};
use crate::{
    Checkpoint, Cursor, Frame, Game, Hash, ImageError, Input, MatchRecord, Peers, Setup,
    Simulation, World, hash_image,
};

/// How often the step in question is repeated, to see whether it always gives the same. Two entries
/// of a hash map come in the same order so many times once in 65,000.
const REPEATS: usize = 16;

/// The match as this build plays it, up to the frame in question.
pub(super) struct Rebuilt<G: Game> {
    pub(super) simulation: Simulation<G>,
    /// Where it can be played from again.
    pub(super) origin: World<G>,
    /// Of the latest frames, oldest first.
    pub(super) hashes: Vec<Hash>,
    /// The peers of the last change of membership that was played, if any was.
    pub(super) members: Option<Peers>,
    /// The image before the last step, and that step's inputs.
    last_step: Option<(Vec<u8>, Vec<Input>)>,
}

impl<G: Game> Rebuilt<G> {
    pub(super) fn start(simulation: Simulation<G>) -> Result<Self, ImageError> {
        let (world, &Checkpoint { frame, hash, .. }) =
            (simulation.world(), simulation.checkpoint());
        let origin = world.with_any_image(frame, &world.image())?;
        Ok(Self { simulation, origin, hashes: vec![hash], members: None, last_step: None })
    }

    /// It goes on past the game's end, which a faulty machine may reach too early.
    pub(super) fn play(&mut self, log: &[u8], to: Frame) -> Result<(), JudgeError> {
        let world = self.simulation.world();
        let mut cursor =
            Cursor::at(world.frame(), log, world.players()).ok_or(JudgeError::FalseLog)?;
        while cursor.frame < to {
            cursor.read(log).ok_or(JudgeError::FalseLog)?;
            for record in &cursor.records {
                if let MatchRecord::Membership { peers, .. } = record {
                    self.members = Some(peers.iter().copied().collect());
                }
            }
            if cursor.frame == to {
                self.last_step = Some((self.simulation.world().image(), cursor.inputs.clone()));
            }
            self.hashes.push(self.simulation.step(&cursor.inputs, &cursor.records).hash);
            if self.hashes.len() > 2 * Testimony::MAX_EARLIER + 1 {
                self.hashes.drain(..Testimony::MAX_EARLIER);
            }
        }
        Ok(())
    }

    /// Whether new copies of the game, with empty caches, all take the last step alike.
    pub(super) fn is_steady(&self, setup: &Setup) -> Result<bool, JudgeError> {
        let Checkpoint { frame, hash, .. } = *self.simulation.checkpoint();
        let is_repeatable = self.last_step.is_some() || frame == Frame(0);
        for _ in (0..REPEATS).filter(|_| is_repeatable) {
            let mut world = World::<G>::new(setup)?;
            if let Some((image, inputs)) = &self.last_step {
                world.load(Frame(frame.0 - 1), image)?;
                world.step_or_crash(inputs);
            }
            if hash_image(&world.image()) != hash {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
