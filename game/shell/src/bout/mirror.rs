//! The window's own copy of a match, which is ahead by the player's latest commands.

use gemlock_core::{Command, Frame, Game, Input, Seat, Setup, SetupError, World};

/// So many commands show before the match has played them.
const MAX_PREVIEW: u32 = 8;

/// How far the picture trails the newest frame on average. It covers a frame that comes a bit late.
const USUAL_LAG_FRAMES: f64 = 0.8;
const MAX_LAG_FRAMES: f64 = 2.0;

pub(super) struct Mirror<G: Game> {
    pub(super) world: World<G>,
    seat: Option<Seat>,
    /// The match's own frame.
    pub(super) frame: Frame,
    /// The commands that the match has yet to play.
    pub(super) unseen: u32,
    /// The moment in the picture, in frames.
    shown: f64,
}

impl<G: Game> Mirror<G> {
    pub(super) fn new(setup: &Setup, seat: Option<Seat>) -> Result<Self, SetupError> {
        Ok(Self { world: World::new(setup)?, seat, frame: Frame(0), unseen: 0, shown: 0.0 })
    }

    pub(super) fn follow(&mut self, world: &World<G>) {
        self.world.follow(world);
        (self.frame, self.unseen) = (world.frame(), 0);
    }

    pub(super) fn preview(&mut self, command: Command) {
        self.unseen += 1;
        if let Some(seat) =
            self.seat.filter(|_| self.unseen <= MAX_PREVIEW && !self.world.is_over())
        {
            let mut inputs = vec![Input::IDLE; self.world.players()];
            inputs[seat.index()].command = command;
            self.world.step_or_crash(&inputs);
        }
    }

    /// Whether few more commands could be shown at once.
    pub(super) fn is_busy(&self) -> bool {
        self.unseen >= MAX_PREVIEW / 2
    }

    /// Moves the picture on at an even pace, which is drawn gently to the match's.
    pub(super) fn pass(&mut self, seconds: f32, speed: f32) {
        let (frame, seconds) = (f64::from(self.frame.0), f64::from(seconds));
        self.shown += seconds * f64::from(G::TICK_RATE) * f64::from(speed.max(1e-3));
        self.shown += (frame - USUAL_LAG_FRAMES - self.shown) * (2.0 * seconds).min(1.0);
        self.shown =
            if speed > 0.0 { self.shown.clamp(frame - MAX_LAG_FRAMES, frame) } else { frame };
    }

    pub(super) fn lag(&self) -> f32 {
        (f64::from(self.world.frame().0) - self.shown) as f32
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::test_games::SharedTally;

    use super::*;

    #[test]
    fn the_picture_moves_evenly_at_any_display_rate() {
        let setup = SharedTally::setup(1, 9000);
        let mut world = World::<SharedTally>::new(&setup).unwrap();
        let (mut mirror, mut moments) = (Mirror::new(&setup, None).unwrap(), Vec::new());
        for picture in 0..720 {
            while world.frame().0 < picture * 30 / 144 {
                world.step(&[Input::IDLE]);
            }
            mirror.follow(&world);
            mirror.pass(1.0 / 144.0, 1.0);
            moments.push(world.frame().0 as f32 - mirror.lag());
        }
        for pair in moments[288..].windows(2) {
            assert!(((pair[1] - pair[0]) * 144.0 / 30.0 - 1.0).abs() < 0.05, "{pair:?}");
        }
    }
}
