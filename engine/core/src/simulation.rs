//! A match whose inputs are already certain.

use crate::ledger::Ledger;
use crate::{Checkpoint, Game, Input, MatchRecord, Setup, SetupError, World};

/// A [`World`] that hashes every frame and folds both chains. It serves local matches and replays.
pub struct Simulation<G: Game> {
    world: World<G>,
    ledger: Ledger,
}

impl<G: Game> Simulation<G> {
    /// The match at frame 0.
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        let world = World::new(setup)?;
        Ok(Self { ledger: Ledger::start(setup, &world), world })
    }

    /// The match at a later frame, whose image is checked against its hash.
    pub fn at(setup: &Setup, checkpoint: &Checkpoint, image: &[u8]) -> Result<Self, SetupError> {
        let Self { world, mut ledger } = Self::new(setup)?;
        ledger.restore(*checkpoint);
        Ok(Self { world: world.at(checkpoint, image)?, ledger })
    }

    /// Advances one frame, with one input a seat. A panic in the game's step ends the match with a
    /// [`World::crash`], so that the frame can still be recorded.
    pub fn step(&mut self, inputs: &[Input], records: &[MatchRecord]) -> &Checkpoint {
        self.world.step_or_crash(inputs);
        self.ledger.confirm(inputs, records, |image| self.world.write_image(image));
        self.ledger.checkpoint()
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
        self.ledger.checkpoint()
    }
}
