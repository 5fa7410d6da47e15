//! The inputs of the self-test, which every member plays to check that its build matches the host's.
//!
//! The host's bots record them. They are sent with the plan, so that builds with different bots can
//! still play together.

use gemlock_core::{
    BotLevel, Command, Frame, Game, Held, Input, MAX_SEATS, Seat, Setup, Simulation,
};
use serde::{Deserialize, Serialize};

use super::plan::PlanError;

/// The self-test stops at this frame, unless the game ends earlier.
const LAST_FRAME: Frame = Frame(1200);

/// The inputs that the previous frame does not predict, in frame order. This layout is part of the
/// protocol, which is why it is not an [`InputLog`](gemlock_core::InputLog).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Script(Vec<ScriptedInput>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ScriptedInput {
    frame: Frame,
    seat: Seat,
    held: Held,
    command: Command,
}

impl Script {
    /// Lets the game's bots play the start of a match, and keeps their inputs.
    pub(super) fn record<G: Game>(setup: &Setup) -> Result<Self, PlanError> {
        let mut simulation = Simulation::<G>::new(setup)?;
        let bot = |seat| simulation.world().game().bot(seat, BotLevel::Normal, 0);
        let mut bots: Vec<_> = Seat::all(setup.players.len()).map(bot).collect();
        let mut previous = vec![Input::IDLE; bots.len()];
        let mut script = Vec::new();
        simulation.run::<PlanError>(LAST_FRAME, |simulation| {
            let world = simulation.world();
            let inputs: Vec<_> = (bots.iter_mut())
                .map(|bot| bot.as_mut().map_or(Input::IDLE, |bot| bot.input(world)))
                .collect();
            for (seat, Input { held, command, .. }) in Input::mispredicted(&previous, &inputs) {
                script.push(ScriptedInput { frame: world.frame(), seat, held, command });
            }
            simulation.step(&inputs, &[]);
            previous = inputs;
            Ok(())
        })?;
        Ok(Self(script))
    }

    /// Plays the script from frame 0, and returns the match where it stopped.
    pub(super) fn play<G: Game>(&self, setup: &Setup) -> Result<Simulation<G>, PlanError> {
        let mut simulation = Simulation::<G>::new(setup)?;
        let mut inputs = vec![Input::IDLE; setup.players.len()];
        let mut script = self.0.iter().peekable();
        simulation.run::<PlanError>(LAST_FRAME, |simulation| {
            Input::predict_all(&mut inputs);
            while let Some(next) = script.next_if(|next| next.frame == simulation.world().frame()) {
                let input = inputs.get_mut(next.seat.index()).ok_or(PlanError::MalformedScript)?;
                *input = Input { present: true, held: next.held, command: next.command };
            }
            simulation.step(&inputs, &[]);
            Ok(())
        })?;
        Ok(simulation)
    }

    pub(super) fn is_bounded(&self) -> bool {
        self.0.len() <= LAST_FRAME.0 as usize * MAX_SEATS
    }
}
