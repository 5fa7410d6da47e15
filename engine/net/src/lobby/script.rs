//! The inputs of the self-test, which every member plays to check that its build matches the host's.
//!
//! The host's bots record them. They are sent with the plan, so that builds with different bots can
//! still play together.

use gemlock_core::{BotLevel, Cursor, Frame, Game, Input, InputLog, Seat, Setup, Simulation};
use serde::{Deserialize, Serialize};

use super::plan::PlanError;

/// The self-test stops at this frame, unless the game ends earlier.
const LAST_FRAME: Frame = Frame(1200);

/// The self-test also stops once its inputs take this many bytes.
const MAX_BYTES: usize = 192 << 10;

/// The number of frames, and the bytes of their [`InputLog`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Script(Frame, Vec<u8>);

impl Script {
    /// Lets the game's bots play the start of a match, and keeps their inputs.
    pub(super) fn record<G: Game>(setup: &Setup) -> Result<Self, PlanError> {
        let mut simulation = Simulation::<G>::new(setup)?;
        let bot = |seat| simulation.world().game().bot(seat, BotLevel::Normal, 0);
        let mut bots: Vec<_> = Seat::all(setup.players.len()).map(bot).collect();
        let mut log = InputLog::new(bots.len());
        simulation.run::<PlanError>(LAST_FRAME, |simulation| {
            let world = simulation.world();
            let inputs: Vec<_> = (bots.iter_mut())
                .map(|bot| bot.as_mut().map_or(Input::IDLE, |bot| bot.input(world)))
                .collect();
            if log.bytes().len() < MAX_BYTES {
                log.push(&inputs, &[]);
            }
            simulation.step(&inputs, &[]);
            Ok(())
        })?;
        Ok(Self(log.length(), log.bytes().to_vec()))
    }

    /// Plays the script from frame 0, and returns the match where it stopped.
    pub(super) fn play<G: Game>(&self, setup: &Setup) -> Result<Simulation<G>, PlanError> {
        let mut simulation = Simulation::<G>::new(setup)?;
        let mut cursor = Cursor::new(setup.players.len());
        simulation.run::<PlanError>(self.0, |simulation| {
            cursor.read(&self.1).ok_or(PlanError::MalformedScript)?;
            simulation.step(&cursor.inputs, &[]);
            Ok(())
        })?;
        Ok(simulation)
    }

    pub(super) fn is_bounded(&self) -> bool {
        self.0 <= LAST_FRAME
    }
}
