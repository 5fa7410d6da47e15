//! `Space::step` with a crowd of circles among walls, at two sizes with the same density.

use std::hint::black_box;
use std::time::Instant;

use gemlock_core::{Body, Collider, Fx, Rng, Space, Vec2};

use crate::median;
use crate::scorecard::Scorecard;

const CIRCLES: usize = 1000;
const WALLS: usize = 200;
/// The side of the square field. The circles, which are 1 wide, cover 8% of it and the walls 7%.
const SIDE: i32 = 100;
const STEPS: usize = 600;

/// The space, and each circle's own speed, which is 3 to 15 widths a second at 60 Hz.
struct Crowd {
    space: Space,
    speeds: Vec<Fx>,
}

impl Crowd {
    fn new(scale: usize) -> Self {
        let (circles, walls) = (CIRCLES * scale, WALLS * scale);
        let (mut space, mut rng) = (Space::new(circles + walls), Rng::new(1, 0));
        let half = Fx::from_int(scale as i32).sqrt().scaled(Fx::from_int(SIDE / 2));
        let corners = [(-half, -half), (half, -half), (half, half), (-half, half), (-half, -half)];
        for side in corners.map(|(x, y)| Vec2::new(x, y)).windows(2) {
            space.insert(Body::wall_between(side[0], side[1], Fx::HALF));
        }
        let place = |rng: &mut Rng| Vec2::new(rng.between(-half, half), rng.between(-half, half));
        while space.len() < walls {
            let reach = Vec2::new(rng.between(Fx::ONE, Fx::from_int(3)), Fx::HALF);
            let collider = match rng.chance(50) {
                true => Collider::rect(reach + reach),
                false => Collider::capsule(Vec2::new(reach.x, Fx::ZERO), Fx::ratio(1, 4)),
            };
            space.insert(Body::wall(place(&mut rng), collider.rotated(rng.angle())));
        }
        let mut speeds = Vec::new();
        while speeds.len() < circles {
            let speed = rng.between(Fx::ratio(1, 20), Fx::ratio(1, 4));
            let circle = Body::new(place(&mut rng), Collider::circle(Fx::HALF));
            let velocity = rng.angle().direction().scaled(speed);
            space.insert(Body { velocity, bounce: Fx::ONE, ..circle });
            speeds.push(speed);
        }
        Self { space, speeds }
    }

    /// Returns the microseconds that a step takes, and its contacts.
    fn step(&mut self) -> (f64, f64) {
        // As a game would, it steers every circle in every frame, so none comes to rest.
        let circles = self.space.iter_mut().filter(|(_, body)| !body.is_wall());
        for ((_, body), &speed) in circles.zip(&self.speeds) {
            body.velocity = body.velocity.angle().direction().scaled(speed);
        }
        let mut contacts = 0_u32;
        let start = Instant::now();
        black_box(self.space.step(|_, _| contacts += 1));
        (start.elapsed().as_secs_f64() * 1e6, contacts.into())
    }
}

pub(crate) fn report(card: &mut Scorecard) {
    let mut crowds = [1, 10].map(Crowd::new);
    let mut samples = [Vec::new(), Vec::new()];
    // They take turns, so that a change in the machine's speed falls on both. The first turn pushes
    // apart what has been placed on top of each other.
    for turn in 0..=STEPS / 60 {
        for (crowd, samples) in crowds.iter_mut().zip(&mut samples) {
            let steps: Vec<_> = (0..60).map(|_| crowd.step()).collect();
            samples.extend(steps.into_iter().filter(|_| turn > 0));
        }
    }
    let [(small, contacts), (large, _)] = samples.map(|samples| {
        let (times, contacts) = samples.into_iter().unzip();
        (median(times), median(contacts))
    });
    card.print_line(format_args!("\nCollision: {CIRCLES} moving circles among {WALLS} walls"));
    card.figure("collision_step_us", "A step, µs", small, ..=250.0);
    card.figure("collision_contacts", "Contacts in a step", contacts, ..);
    card.figure("collision_growth", "Ten times as many, times as long", large / small, ..=12.0);
}
