//! A screen's own copy of a match, stepped ahead by the commands that the match has yet to play.

use gemlock_core::{Command, Frame, Game, Input, Seat, Setup, SetupError, World};
use gemlock_net::SubmitError;

use crate::Match;

/// The most commands that are shown before the match has played them.
const MAX_PENDING: u32 = 8;

/// How far the shown time trails the newest frame on average. This hides a frame that comes late.
const USUAL_LAG_FRAMES: f64 = 0.8;
const MAX_LAG_FRAMES: f64 = 2.0;

/// The state that a screen draws, and the moment in it that is shown.
pub struct Preview<G: Game> {
    setup: Setup,
    world: World<G>,
    seat: Option<Seat>,
    match_frame: Frame,
    /// What every seat is predicted to do after `match_frame`.
    inputs: Vec<Input>,
    /// The local player's commands that the match has yet to play.
    pending: u32,
    /// The shown time, in frames.
    shown: f64,
}

impl<G: Game> Preview<G> {
    /// The match at frame 0, for the player in `seat` or for a referee.
    pub fn new(setup: &Setup, seat: Option<Seat>) -> Result<Self, SetupError> {
        let (setup, world) = (setup.clone(), World::new(setup)?);
        let inputs = vec![Input::IDLE; world.players()];
        Ok(Self { setup, world, seat, inputs, match_frame: Frame(0), pending: 0, shown: 0.0 })
    }

    /// What is played.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The local player's seat.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// The match's state, with the pending commands applied.
    pub fn world(&self) -> &World<G> {
        &self.world
    }

    /// The frame that the match itself has reached.
    pub fn match_frame(&self) -> Frame {
        self.match_frame
    }

    /// Submits a command to the match, and shows its effect at once.
    pub fn submit(&mut self, to: &dyn Match<G>, command: &G::Command) -> Result<(), SubmitError> {
        to.submit(command)?;
        self.apply(Command::pack(command)?);
        Ok(())
    }

    /// Copies the match's state. `inputs` are those that led to it.
    pub(crate) fn follow(&mut self, world: &World<G>, inputs: &[Input]) {
        self.inputs.copy_from_slice(inputs);
        Input::predict_all(&mut self.inputs);
        self.world.follow(world);
        self.match_frame = world.frame();
        self.pending = 0;
    }

    pub(crate) fn apply(&mut self, command: Command) {
        self.pending += 1;
        if let Some(seat) = self.seat
            && self.pending <= MAX_PENDING
            && !self.world.is_over()
        {
            self.inputs[seat.index()].command = command;
            self.world.step_or_crash(&self.inputs);
        }
    }

    /// Whether so many commands are pending that those which can wait should.
    pub fn is_busy(&self) -> bool {
        self.pending >= MAX_PENDING / 2
    }

    /// Advances the shown time at an even pace, and eases it towards the match's.
    pub fn advance_time(&mut self, seconds: f32, speed: f32) {
        let (frame, seconds) = (f64::from(self.match_frame.0), f64::from(seconds));
        self.shown += seconds * f64::from(G::TICK_RATE) * f64::from(speed.max(1e-3));
        self.shown += (frame - USUAL_LAG_FRAMES - self.shown) * (2.0 * seconds).min(1.0);
        self.shown =
            if speed > 0.0 { self.shown.clamp(frame - MAX_LAG_FRAMES, frame) } else { frame };
    }

    /// How many frames the shown time lies before [`world`](Self::world).
    pub fn lag(&self) -> f32 {
        (f64::from(self.world.frame().0) - self.shown) as f32
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::test_games::SharedTally;

    use super::*;

    #[test]
    fn the_preview_of_a_click_keeps_what_everyone_holds() {
        let setup = SharedTally::setup(3, 9000);
        let holding =
            Input { held: gemlock_core::Held::pack(&2_u8).unwrap(), ..Input::command(&7_u32) };
        let last = [holding, holding, Input::ABSENT];
        let mut world = World::<SharedTally>::new(&setup).unwrap();
        world.step(&last);
        let mut preview = Preview::new(&setup, Some(Seat(0))).unwrap();
        preview.follow(&world, &last);
        preview.apply(holding.command);
        world.step(&[holding, holding.predict_next(), Input::ABSENT]);
        assert_eq!(preview.world().image(), world.image());
    }

    #[test]
    fn the_shown_time_moves_evenly_at_any_display_rate() {
        let setup = SharedTally::setup(1, 9000);
        let mut world = World::<SharedTally>::new(&setup).unwrap();
        let (mut preview, mut moments) = (Preview::new(&setup, None).unwrap(), Vec::new());
        for rendered in 0..720 {
            while world.frame().0 < rendered * 30 / 144 {
                world.step(&[Input::IDLE]);
            }
            preview.follow(&world, &[Input::IDLE]);
            preview.advance_time(1.0 / 144.0, 1.0);
            moments.push(world.frame().0 as f32 - preview.lag());
        }
        for pair in moments[288..].windows(2) {
            assert!(((pair[1] - pair[0]) * 144.0 / 30.0 - 1.0).abs() < 0.05, "{pair:?}");
        }
    }
}
