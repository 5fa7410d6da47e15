//! A bot whose thumbs behave as a person's do: both sticks glide, tremble and never rest.

use gemlock_core::{Bot, Fx, Rng, Seat, Vec2, World};

use super::{Command, Fighter, Gamepad, Shooter};

/// It fires at a rival who is this close, and walks up to one who is not.
const RANGE: Fx = Fx::from_int(9);

pub(super) struct Gunner {
    seat: Seat,
    rng: Rng,
    gamepad: Gamepad,
    /// Which way it circles its rival: 1 or -1.
    side: i32,
}

impl Gunner {
    pub(super) fn new(seat: Seat, seed: u64) -> Self {
        Self {
            seat,
            rng: Rng::new(seed, 1 + u64::from(seat.0)),
            gamepad: Gamepad::default(),
            side: 1,
        }
    }

    /// Moves a stick an eighth of the way towards a direction, with a tremor of up to 2 in 127. The
    /// result always differs from where the stick was.
    fn nudge(&mut self, stick: [i8; 2], direction: Vec2) -> [i8; 2] {
        let goal = direction.normalised() * Fx::from_int(110);
        loop {
            let mut axis = |now: i8, goal: Fx| {
                let glide = (goal.round() - i32::from(now)) / 8;
                (i32::from(now) + glide + self.rng.below(5).cast_signed() - 2).clamp(-127, 127)
                    as i8
            };
            let next = [axis(stick[0], goal.x), axis(stick[1], goal.y)];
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

    fn held(&mut self, world: &World<Shooter>) -> Gamepad {
        let fighters = &world.parts()[0].fighters;
        let own = fighters[self.seat.index()].at;
        let rivals = Seat::all(world.players()).filter(|&seat| seat != self.seat);
        let living = rivals.map(|seat| &fighters[seat.index()]).filter(|rival| rival.health > 0);
        let ways = living.map(|rival: &Fighter| rival.at - own);
        let to_rival = ways.min_by_key(|way| way.length_squared_bits()).unwrap_or_default();
        if self.rng.chance(2) {
            self.side = -self.side;
        }
        let fire = to_rival.length() <= RANGE;
        let around = Vec2::new(-to_rival.y, to_rival.x) * Fx::from_int(self.side);
        let walk = self.nudge(self.gamepad.walk, if fire { around } else { around + to_rival });
        self.gamepad = Gamepad { walk, aim: self.nudge(self.gamepad.aim, to_rival), fire };
        self.gamepad
    }
}
