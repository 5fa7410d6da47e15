//! A screen's own copy of a match, stepped ahead by the commands that the match has yet to play.

use gemlock_core::{Command, Frame, Game, Input, Seat, Setup, SetupError, World};
use gemlock_net::SubmitError;

use crate::motion::Corrections;
use crate::{Match, Motion};

/// The most commands that are shown before the match has played them.
const MAX_PENDING: u32 = 8;

/// How far the shown time trails the newest frame on average. This hides a frame that comes late.
const USUAL_LAG_FRAMES: f64 = 0.8;
const MAX_LAG_FRAMES: f64 = 2.0;

/// The state that a screen draws, and the moment in it that is shown.
pub struct Preview<G: Game> {
    setup: Setup,
    world: World<G>,
    /// The state one frame before `world`, or else equal to it.
    previous: World<G>,
    /// They are kept in place of showing pending commands.
    corrections: Option<Corrections<G>>,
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
        Ok(Self {
            setup: setup.clone(),
            world: World::new(setup)?,
            previous: World::new(setup)?,
            corrections: None,
            seat,
            inputs: vec![Input::IDLE; setup.players.len()],
            match_frame: Frame(0),
            pending: 0,
            shown: 0.0,
        })
    }

    /// Suits an action game: it keeps the corrections of rollbacks for [`Motion::smooth`], and shows
    /// a command only when the match plays it. A dash that was shown early would stand still until
    /// then.
    #[must_use]
    pub fn smoothed(self) -> Self {
        Self { corrections: Some(Corrections::default()), ..self }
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

    /// The state, with what it takes to draw it between frames.
    pub fn motion(&self) -> Motion<'_, G> {
        let motion = Motion::new(&self.world, &self.previous, self.lag());
        Motion { corrections: self.corrections.as_ref(), ..motion }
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

    /// Copies the match's state. `inputs` are those that led to it. `copy_frame` copies an earlier
    /// state as the match now has it, and returns whether it could.
    pub(crate) fn follow(
        &mut self,
        world: &World<G>,
        inputs: &[Input],
        copy_frame: impl Fn(Frame, &mut World<G>) -> bool,
    ) {
        if let Some(corrections) = &mut self.corrections {
            corrections.note(&self.setup, &self.world, &copy_frame);
        }
        if !copy_frame(Frame(world.frame() - Frame(1)), &mut self.previous) {
            self.previous.follow(world);
        }
        self.inputs.copy_from_slice(inputs);
        Input::predict_all(&mut self.inputs);
        self.world.follow(world);
        self.match_frame = world.frame();
        self.pending = 0;
    }

    pub(crate) fn apply(&mut self, command: Command) {
        self.pending += 1;
        if let Some(seat) = self.seat
            && self.corrections.is_none()
            && self.pending <= MAX_PENDING
            && !self.world.is_over()
        {
            self.inputs[seat.index()].command = command;
            self.previous.follow(&self.world);
            self.world.step_or_crash(&self.inputs);
        }
    }

    /// Whether so many commands are pending that those which can wait should.
    pub fn is_busy(&self) -> bool {
        self.pending >= MAX_PENDING / 2
    }

    /// Advances the shown time at an even pace, and eases it towards the match's.
    pub fn advance_time(&mut self, seconds: f32, speed: f32) {
        if let Some(corrections) = &mut self.corrections {
            corrections.age(seconds);
        }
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
        preview.follow(&world, &last, |_, _| false);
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
            preview.follow(&world, &[Input::IDLE], |_, _| false);
            preview.advance_time(1.0 / 144.0, 1.0);
            moments.push(world.frame().0 as f32 - preview.lag());
        }
        for pair in moments[288..].windows(2) {
            assert!(((pair[1] - pair[0]) * 144.0 / 30.0 - 1.0).abs() < 0.05, "{pair:?}");
        }
    }
}
