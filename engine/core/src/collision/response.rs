//! What a collision does to velocities, and the record of who has met whom.

use super::vector::{Normal, Time, Vector, WHOLE};
use super::{Body, Contact};
use crate::{Fx, Handle};

/// The most contacts that a step reports, for each body that the space has room for.
pub(super) const MAX_CONTACTS_A_BODY: usize = 8;

/// The greater bounce of two bodies.
pub(super) fn bounce(a: &Body, b: &Body) -> Time {
    i64::from(a.bounce.max(b.bounce).clamp(Fx::ZERO, Fx::ONE).to_bits()) << 16
}

/// How much of a push each of two bodies takes. Neither is a wall.
#[inline]
pub(super) fn shares(a: &Body, b: &Body) -> [Time; 2] {
    let [a, b] = [a, b].map(|body| i64::from(body.mass.to_bits()));
    if a == b { [WHOLE / 2; 2] } else { [b * WHOLE / (a + b), a * WHOLE / (a + b)] }
}

/// How fast two bodies close along the normal from `b` to `a`.
#[inline]
pub(super) fn closing_speed(a: &Body, b: &Body, normal: Normal) -> i64 {
    let velocity = |body: &Body| if body.is_wall() { Vector::ZERO } else { body.velocity.into() };
    normal.component(velocity(b) - velocity(a)).max(0)
}

/// The change of speed that stops a closing speed, and gives back its bounce.
#[inline]
pub(super) fn rebound(closing: i64, bounce: Time) -> i64 {
    closing + Vector { x: closing, y: 0 }.times(bounce).x
}

/// Adds `change` to the first body's velocity and takes it from the second's, by their masses.
#[inline]
pub(super) fn exchange(a: &mut Body, b: &mut Body, change: Vector) {
    let [own, other] = shares(a, b);
    a.velocity = (Vector::from(a.velocity) + change.times(own)).to_vec2();
    b.velocity = (Vector::from(b.velocity) - change.times(other)).to_vec2();
}

/// The contacts of one step, each with its time.
#[derive(Default)]
pub(super) struct Contacts {
    list: Vec<(Time, Contact)>,
    limit: usize,
}

impl Contacts {
    pub(super) fn new(capacity: usize) -> Self {
        let limit = MAX_CONTACTS_A_BODY * capacity;
        Self { list: Vec::with_capacity(limit), limit }
    }

    /// `normal` points from the second body to the first.
    #[inline]
    pub(super) fn add(
        &mut self,
        time: Time,
        [a, b]: [Handle<Body>; 2],
        normal: Normal,
        speed: i64,
    ) {
        let (normal, speed) = (normal.to_vec2(), Fx::saturating_from_bits(speed));
        if self.list.len() < self.limit {
            self.list.push((time, Contact { a, b, normal, speed }.both_ways()[usize::from(b < a)]));
        }
    }

    /// Removes and returns the first contact of each pair, in the order of time and then of age.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Contact> {
        // The order is total, so it does not depend on how the standard library sorts.
        self.list.sort_unstable_by_key(|(time, it)| {
            (it.a, it.b, *time, it.speed, it.normal.x, it.normal.y)
        });
        self.list.dedup_by_key(|(_, contact)| (contact.a, contact.b));
        self.list.sort_unstable_by_key(|(time, contact)| (*time, contact.a, contact.b));
        self.list.drain(..).map(|(_, contact)| contact)
    }
}
