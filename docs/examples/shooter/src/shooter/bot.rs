//! A bot whose thumbs behave as a person's do: both sticks glide, tremble and never rest.

use gemlock_kit::prelude::*;

use super::{Command, Shooter, Thumbs};

/// It fires at a rival who is this close and in sight, and walks up to one who is not.
const RANGE: Fx = Fx::from_int(9);

pub(super) struct Gunner {
    seat: Seat,
    rng: Rng,
    thumbs: Thumbs,
    /// Which way it circles its rival.
    side: Angle,
}

impl Gunner {
    pub(super) fn new(seat: Seat, seed: u64) -> Self {
        let rng = Rng::new(seed, 1 + u64::from(seat.0));
        Self { seat, rng, thumbs: Thumbs::default(), side: Angle::QUARTER_TURN }
    }

    /// Moves a stick an eighth of the way towards a direction, with a tremor of up to 2 in 127. The
    /// result always differs from where the stick was.
    fn nudge(&mut self, stick: Stick, direction: Vec2) -> Stick {
        let goal = Stick::towards(direction.normalised().scaled(Fx::ratio(7, 8)));
        loop {
            let mut axis = |now: i8, goal: i8| {
                let (now, tremor) = (i32::from(now), self.rng.below(5).cast_signed() - 2);
                (now + (i32::from(goal) - now) / 8 + tremor).clamp(-127, 127) as i8
            };
            let next = Stick { x: axis(stick.x, goal.x), y: axis(stick.y, goal.y) };
            if next != stick {
                return next;
            }
        }
    }
}

impl Bot<Shooter> for Gunner {
    fn command(&mut self, _: &World<Shooter>) -> Option<Command> {
        (self.rng.below(180) == 0).then_some(Command::Dash)
    }

    fn held(&mut self, world: &World<Shooter>) -> Thumbs {
        let (game, arena) = (world.game(), world.state());
        let own = arena.place_of(self.seat).unwrap_or_default();
        let rivals = game.seats().filter(|&seat| !game.lineup.are_allies(seat, self.seat));
        let ways = rivals.filter_map(|seat| Some(arena.place_of(seat)? - own));
        let to_rival = ways.min_by_key(|way| way.length_squared()).unwrap_or_default();
        if self.rng.chance(2) {
            self.side = -self.side;
        }
        let cover = arena.space.cast_ray(own, own + to_rival, |_, body| body.is_wall());
        let fire = to_rival != Vec2::ZERO && to_rival.length() <= RANGE && cover.is_none();
        let around = to_rival.rotated(self.side);
        let walk = self.nudge(self.thumbs.walk, if fire { around } else { around + to_rival });
        self.thumbs = Thumbs { walk, aim: self.nudge(self.thumbs.aim, to_rival), fire };
        self.thumbs
    }
}
