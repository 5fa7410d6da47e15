//! Where to draw things between two frames, and after a rollback has moved them.

use std::collections::VecDeque;

use gemlock_core::{Frame, Game, Setup, Vec2, World};

/// A correction is eased out over this long.
const EASING_S: f32 = 0.15;

/// The most corrections that are eased out at once. There is at most one for each frame of the match.
const MAX_CORRECTIONS: usize = 24;

/// A state, with what it takes to draw its motion smoothly.
pub struct Motion<'a, G: Game> {
    /// The newest state, which may be a prediction.
    pub world: &'a World<G>,
    /// The state one frame before. It equals `world` if there is none, as at the start.
    pub previous: &'a World<G>,
    /// How many frames before `world` the moment lies that is shown.
    pub lag: f32,
    pub(crate) corrections: Option<&'a Corrections<G>>,
}

impl<G: Game> Clone for Motion<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for Motion<'_, G> {}

impl<'a, G: Game> Motion<'a, G> {
    /// The motion of a match that does not roll back.
    pub fn new(world: &'a World<G>, previous: &'a World<G>, lag: f32) -> Self {
        Self { world, previous, lag, corrections: None }
    }

    /// Where to draw something. `position` finds it in a state, and is asked about several.
    ///
    /// The result moves evenly at any display rate. When a rollback moves the thing, the result
    /// stays where it was, and glides to the true place within 0.15 s. A move that is longer than
    /// `max_jump`, such as a respawn, is shown at once. It is `None` if the newest state lacks the
    /// thing.
    pub fn smooth(
        &self,
        max_jump: f32,
        position: impl Fn(&World<G>) -> Option<Vec2>,
    ) -> Option<[f32; 2]> {
        let mut shown = position(self.world)?.to_f32();
        let mut lean = |from: &World<G>, to: &World<G>, share: f32| {
            let Some((from, to)) = position(from).zip(position(to)) else { return };
            let [x, y] = (to - from).to_f32();
            if x.hypot(y) <= max_jump {
                shown = [shown[0] + x * share, shown[1] + y * share];
            }
        };
        lean(self.world, self.previous, self.lag);
        for correction in self.corrections.iter().flat_map(|all| &all.recent) {
            let left = 1.0 - correction.age_s / EASING_S;
            lean(&correction.right, &correction.wrong, left * left * (3.0 - 2.0 * left));
        }
        Some(shown)
    }
}

/// One frame as it was shown, and as a rollback has made it.
struct Correction<G: Game> {
    wrong: World<G>,
    right: World<G>,
    age_s: f32,
}

/// The corrections that are being eased out. Whole states are kept, so that a view needs no record of
/// its own for each thing that it draws.
pub(crate) struct Corrections<G: Game> {
    recent: VecDeque<Correction<G>>,
    /// Those that are over, kept for their memory.
    spare: Vec<Correction<G>>,
}

impl<G: Game> Default for Corrections<G> {
    fn default() -> Self {
        Self { recent: VecDeque::new(), spare: Vec::new() }
    }
}

impl<G: Game> Corrections<G> {
    /// Adds a correction if the frame that was shown last has changed since.
    pub(crate) fn note(
        &mut self,
        setup: &Setup,
        shown: &World<G>,
        copy_frame: impl Fn(Frame, &mut World<G>) -> bool,
    ) {
        let mut correction = self.spare.pop().unwrap_or_else(|| {
            let [wrong, right] = [(); 2].map(|()| World::new(setup).expect("it is being played"));
            Correction { wrong, right, age_s: 0.0 }
        });
        let is_due = self.recent.len() < MAX_CORRECTIONS
            && copy_frame(shown.frame(), &mut correction.right)
            && correction.right.image() != shown.image();
        if is_due {
            correction.wrong.follow(shown);
            correction.age_s = 0.0;
            self.recent.push_back(correction);
        } else {
            self.spare.push(correction);
        }
    }

    pub(crate) fn age(&mut self, seconds: f32) {
        self.recent.iter_mut().for_each(|correction| correction.age_s += seconds);
        while let Some(over) = self.recent.pop_front_if(|oldest| oldest.age_s >= EASING_S) {
            self.spare.push(over);
        }
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::test_games::Pinball;
    use gemlock_core::{Held, Input, Stick, Timeline};

    use super::*;
    use crate::Preview;

    fn rival(world: &World<Pinball>) -> Option<Vec2> {
        Some(world.state().puck(1))
    }

    /// Where the rival is drawn at 240 Hz, and where it is. It steers upwards from frame 10, which is
    /// heard of at frame 16. Frames are confirmed as soon as they can be.
    fn drawn(max_jump: f32) -> Vec<(f32, f32)> {
        let setup = Setup::new::<Pinball>("duel", 2, 1).unwrap();
        let mut timeline = Timeline::<Pinball>::new(&setup).unwrap();
        let mut preview = Preview::new(&setup, None).unwrap().smoothed();
        let up = Input { held: Held::pack(&Stick { x: 0, y: -60 }).unwrap(), ..Input::IDLE };
        timeline.listen();
        let render = |rendered: u32| {
            if rendered.is_multiple_of(4) {
                let frame = timeline.head().0;
                if frame == 16 {
                    (10..16).for_each(|late| _ = timeline.amend(Frame(late), &[Input::IDLE, up]));
                }
                timeline.advance(&[Input::IDLE, if frame >= 16 { up } else { Input::IDLE }]);
                while timeline.confirmed().frame.0 <= if frame >= 16 { frame } else { frame.min(9) }
                {
                    timeline.confirm(&[]);
                }
            }
            let copy_frame = |frame, into: &mut _| timeline.copy_frame(frame, into);
            preview.follow(timeline.world(), timeline.last_inputs(), copy_frame);
            preview.advance_time(1.0 / 240.0, 1.0);
            let y = preview.motion().smooth(max_jump, rival).unwrap()[1];
            (y, timeline.world().state().puck(1).y.to_f32())
        };
        (0..140).map(render).collect()
    }

    fn largest_move(places: impl Iterator<Item = f32>) -> f32 {
        let places: Vec<_> = places.collect();
        places.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
    }

    #[test]
    fn a_correction_glides_where_the_state_jumps_and_then_is_gone() {
        let drawn = drawn(3.0);
        assert!(largest_move(drawn.iter().map(|it| it.1)) > 0.55);
        assert!(largest_move(drawn.iter().map(|it| it.0)) < 0.08);
        let (shown, actual) = drawn[139];
        assert!((0.0..0.3).contains(&(shown - actual)), "{shown} {actual}");
    }

    #[test]
    fn a_move_that_is_longer_than_the_limit_is_shown_at_once() {
        assert!(largest_move(drawn(0.3).iter().map(|it| it.0)) > 0.4);
    }
}
