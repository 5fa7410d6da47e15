//! Matches on one machine.
//!
//! [`LocalMatch`] is the loop: bots, a step and a replay. A [`LocalRunner`] plays one in real time for
//! a screen, from a [`LocalStart`].

mod match_save;
mod runner;
mod save_file;
mod start;

use gemlock_core::{Bot, Checkpoint, Frame, Game, Input, PayloadError, Seat, Simulation, World};

pub use self::match_save::MatchSave;
pub use self::runner::LocalRunner;
pub use self::save_file::SaveFile;
pub use self::start::LocalStart;
use crate::{Error, Recording};

/// A match whose inputs are all known at once, and its replay.
pub struct LocalMatch<G: Game> {
    simulation: Simulation<G>,
    bots: Vec<Option<Box<dyn Bot<G>>>>,
    recording: Recording,
    inputs: Vec<Input>,
    /// The first value of a bot that did not fit in an input, and was left out.
    oversized: Option<(Seat, PayloadError)>,
}

impl<G: Game> LocalMatch<G> {
    /// Plays on from `simulation`, whose frames so far are in `recording`. `bots` is by seat, and may
    /// be shorter than the number of seats.
    pub fn new(
        simulation: Simulation<G>,
        bots: Vec<Option<Box<dyn Bot<G>>>>,
        recording: Recording,
    ) -> Self {
        Self { simulation, bots, recording, inputs: Vec::new(), oversized: None }
    }

    /// Plays and records one frame. `input_of` is asked for each seat without a bot. Returns `false`,
    /// and does nothing, if the match is over.
    pub fn step(&mut self, mut input_of: impl FnMut(Seat) -> Input) -> bool {
        if self.is_over() {
            return false;
        }
        let world = self.simulation.world();
        self.inputs.clear();
        self.inputs.extend(Seat::all(world.players()).map(|seat| {
            match self.bots.get_mut(seat.index()) {
                Some(Some(bot)) => {
                    let (input, error) = bot.checked_input(world);
                    if let Some(error) = error.filter(|_| self.oversized.is_none()) {
                        tracing::warn!(%seat, %error, "a bot's input was left out");
                        self.oversized = Some((seat, error));
                    }
                    input
                }
                _ => input_of(seat),
            }
        }));
        self.recording.push(&self.inputs, &[], self.simulation.step(&self.inputs, &[]));
        true
    }

    /// Whether the game has ended, or has reached the last frame that a replay can hold.
    pub fn is_over(&self) -> bool {
        self.world().is_over() || self.world().frame() >= Frame::LIMIT
    }

    /// The state.
    pub fn world(&self) -> &World<G> {
        self.simulation.world()
    }

    /// The frame, its hash and the chains.
    pub fn checkpoint(&self) -> &Checkpoint {
        self.simulation.checkpoint()
    }

    /// The first seat whose bot gave a value that did not fit in an input, and was left out.
    pub fn oversized(&self) -> Option<(Seat, PayloadError)> {
        self.oversized
    }

    /// The error that has stopped the recording, if one has. The match can go on without it.
    pub fn check_recording(&self) -> Result<(), Error> {
        self.recording.check()
    }

    /// Completes the replay with the standings as they are.
    pub fn finish(self) -> Result<(), Error> {
        let Self { simulation, recording, .. } = self;
        recording.finish(simulation.checkpoint(), &simulation.world().outcome(), None)
    }
}
