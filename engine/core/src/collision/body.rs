//! What a space holds, and what it reports of it.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::Collider;
use crate::{Fx, Handle, Value, Vec2};

/// A thing that moves, or a wall. A game may change any field between steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Value, Serialize)]
#[repr(C)]
pub struct Body {
    /// Where its centre is.
    pub at: Vec2,
    /// How far it moves in a step. Collisions change it, and nothing else does.
    pub velocity: Vec2,
    /// Its shape. Collisions never turn it.
    pub collider: Collider,
    /// Of two bodies that meet, the lighter gives way more. A body without mass is a wall, which no
    /// step moves.
    pub mass: Fx,
    /// How much of its speed it gets back from a collision: from 0 to slide, to 1 to lose none. The
    /// greater of two bodies' values counts.
    pub bounce: Fx,
    /// The layers that it is in, a bit for each.
    pub layers: u32,
    /// The layers that it passes through. Two bodies collide unless either ignores the other.
    pub ignores: u32,
    /// The game's own number for it, such as its owner's seat.
    pub tag: u32,
}

impl Body {
    /// A body at rest, with a mass of 1 and no bounce, that collides with everything.
    pub fn new(at: Vec2, collider: Collider) -> Self {
        Self { mass: Fx::ONE, ..Self::wall(at, collider) }
    }

    /// A wall.
    pub fn wall(at: Vec2, collider: Collider) -> Self {
        Self { at, collider, ..Self::default() }
    }

    /// A wall with round ends, of all the points within `radius` of a line. That may be zero.
    pub fn wall_between(from: Vec2, to: Vec2, radius: Fx) -> Self {
        let [from, to] = [from, to].map(|end| end.scaled(Fx::HALF));
        Self::wall(from + to, Collider::capsule(to - from, radius))
    }

    /// Whether it has no mass.
    #[inline]
    pub fn is_wall(&self) -> bool {
        self.mass <= Fx::ZERO
    }

    #[inline]
    pub(super) fn collides_with(&self, other: &Self) -> bool {
        (self.layers & other.ignores) | (other.layers & self.ignores) == 0
    }
}

/// Two bodies that have met in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contact {
    /// The older body.
    pub a: Handle<Body>,
    /// The newer body.
    pub b: Handle<Body>,
    /// The direction from `b` to `a`, where they touch.
    pub normal: Vec2,
    /// How fast they were closing along the normal. It is zero if they merely overlap.
    pub speed: Fx,
}

impl Contact {
    /// The contact as it is, and with `a` and `b` swapped. A rule about one kind of body looks for it
    /// in `a` of both.
    pub fn both_ways(self) -> [Self; 2] {
        [self, Self { a: self.b, b: self.a, normal: -self.normal, ..self }]
    }
}

/// The first body that a cast meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The body.
    pub body: Handle<Body>,
    /// How much of the way was free, from 0 to 1.
    pub fraction: Fx,
    /// Where the ray ends, or where the centre of the shape stops.
    pub at: Vec2,
    /// The direction away from the body there.
    pub normal: Vec2,
}
