//! A game that uses every shape, cast and trigonometric function, for a golden replay that pins their
//! results on every platform. Its rules must never change.

use crate::ruleset::NoRules;
use crate::{
    Angle, Body, Bot, BotLevel, Collider, Fx, Handle, Mode, Rng, Seat, Setup, SimpleGame, Space,
    Standing, State, Step, Stick, Vec2, World, commands,
};

const CAPACITY: usize = 64;

/// The whole state.
#[derive(State)]
pub struct Table {
    space: Space,
    rng: Rng,
    pucks: [Handle<Body>; 2],
    rotor: Handle<Body>,
    beam: Angle,
    /// A checksum of all contacts, casts and searches so far.
    findings: u64,
}

/// Throws a body from the player's puck.
#[commands]
pub struct Throw {
    heading: Angle,
    speed: Fx,
    size: Vec2,
}

/// The game. It never ends.
pub struct Pinball {
    seed: u64,
}

impl Table {
    /// Where a seat's puck is.
    pub fn puck(&self, seat: usize) -> Vec2 {
        self.space[self.pucks[seat]].at
    }

    fn note(&mut self, Vec2 { x, y }: Vec2) {
        for number in [x, y] {
            let bits = number.to_bits().cast_unsigned();
            self.findings = self.findings.wrapping_mul(31).wrapping_add(bits.into());
        }
    }

    fn any_collider(&mut self, size: Vec2) -> Collider {
        let collider = match self.rng.below(4) {
            0 => Collider::circle(size.x),
            1 => Collider::capsule(Vec2::new(size.x, Fx::ZERO), size.y),
            2 => Collider::rect(size + size),
            _ => Collider::rect(size).inflated(size.y),
        };
        collider.rotated(self.rng.angle())
    }

    fn throw(&mut self, from: Vec2, Throw { heading, speed, size }: Throw) {
        if self.space.len() == CAPACITY {
            let oldest =
                self.space.iter().find(|(_, body)| body.tag == 1).map(|(handle, _)| handle);
            self.space.remove(oldest.unwrap_or_default());
        }
        let body = Body {
            velocity: heading.direction().scaled(speed),
            mass: self.rng.between(Fx::HALF, Fx::from_int(4)),
            bounce: Fx::ratio(self.rng.below(3).into(), 2),
            tag: 1,
            ..Body::new(from + heading.direction(), self.any_collider(size.clamp_length(Fx::ONE)))
        };
        self.space.insert(body);
    }

    fn look_around(&mut self, from: Vec2, goal: Vec2) {
        self.beam = self.beam.turned_towards((goal - from).angle(), Angle::degrees(7));
        let to = from + Vec2::from_ints(40, 0).rotated(self.beam);
        let probe = self.any_collider(Vec2::new(Fx::ONE, Fx::HALF));
        let hits = [
            self.space.cast_ray(from, to, |_, _| true),
            self.space.cast_shape(&probe, from, to, |_, body| body.is_wall()),
        ];
        for hit in hits.into_iter().flatten() {
            self.note(hit.at.lerp(hit.normal, hit.fraction));
        }
        let near = self.space.overlapping(probe.inflated(Fx::ONE), goal);
        let pull = near.fold(Vec2::ZERO, |sum, (_, body)| sum.perpendicular() + body.at);
        self.note(Vec2::new(pull.cross(goal), pull.length_squared().sqrt()));
    }
}

impl SimpleGame for Pinball {
    const NAME: &'static str = "pinball";
    const MODES: &'static [Mode] = &[Mode { name: "duel", min_players: 2, max_players: 2 }];

    type Rules = NoRules;
    type State = Table;
    type Held = Stick;
    type Command = Throw;
    type Event = ();

    fn new(setup: &Setup, _: NoRules) -> Result<Self, String> {
        Ok(Self { seed: setup.seed })
    }

    fn start(&self) -> Table {
        let mut space = Space::new(CAPACITY);
        let corner = |number| Vec2::from_ints(12, 0).rotated(Angle::turns(number, 7));
        for side in 0..7 {
            space.insert(Body::wall_between(corner(side), corner(side + 1), Fx::ZERO));
        }
        let mut insert = |body| space.insert(body).expect("there is room");
        let pucks =
            [-4, 4].map(|x| insert(Body::new(Vec2::from_ints(x, 0), Collider::circle(Fx::ONE))));
        let rotor = insert(Body::wall(Vec2::from_ints(0, 5), Collider::POINT));
        Table { space, rng: Rng::new(self.seed, 0), pucks, rotor, beam: Angle::ZERO, findings: 0 }
    }

    fn step(&self, table: &mut Table, step: &mut Step<'_, Self>) {
        let turned = Angle::turns(step.frame().0.cast_signed(), 500);
        table.space[table.rotor].collider = Collider::rect(Vec2::from_ints(5, 1)).rotated(turned);
        for &seat in step.seats() {
            let puck = &mut table.space[table.pucks[seat.index()]];
            puck.velocity =
                puck.velocity.lerp(step.held(seat).tilt().scaled(Fx::HALF), Fx::ratio(1, 9));
            let at = puck.at;
            if let Some(throw) = step.command(seat) {
                table.throw(at, throw);
            }
        }
        let mut felt = Vec2::ZERO;
        let work =
            table.space.step(|_, it| felt = felt.perpendicular() + it.normal.scaled(it.speed));
        step.count_work(work);
        table.note(felt);
        let [from, goal] = table.pucks.map(|puck| table.space[puck].at);
        table.look_around(from, goal);
    }

    fn is_over(&self, _: &Table) -> bool {
        false
    }

    fn standings(&self, table: &Table) -> Vec<Standing> {
        Standing::by_score([table.findings % 1000, 500])
    }

    fn bot(&self, seat: Seat, _: BotLevel, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(Thrower(Rng::new(seed, 1 + u64::from(seat.0)), Stick::default())))
    }
}

struct Thrower(Rng, Stick);

impl Bot<Pinball> for Thrower {
    fn command(&mut self, _: &World<Pinball>) -> Option<Throw> {
        let rng = &mut self.0;
        let size = Vec2::new(rng.between(Fx::ZERO, Fx::ONE), rng.between(Fx::ZERO, Fx::HALF));
        let top_speed = Fx::from_int(1 << rng.below(7)).percent(20);
        let throw = Throw { heading: rng.angle(), speed: rng.between(Fx::ZERO, top_speed), size };
        rng.chance(5).then_some(throw)
    }

    fn held(&mut self, _: &World<Pinball>) -> Stick {
        if self.0.chance(3) {
            self.1 = Stick::towards(self.0.angle().direction());
        }
        self.1
    }
}
