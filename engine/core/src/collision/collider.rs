//! The shapes that collide.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::obstacle::Obstacle;
use super::vector::Vector;
use crate::{Angle, Fx, Value, Vec2};

/// A circle, a capsule or a box around a centre, at any angle.
///
/// Each is all the points within a radius of a rectangle. A capsule's rectangle has no height, and a
/// circle's no width either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Value, Serialize)]
#[repr(C)]
pub struct Collider {
    half_axes: [Vec2; 2],
    radius: Fx,
}

/// How two shapes lie to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Separation {
    /// The gap between them. If they overlap it is negative: the least move that parts them.
    pub distance: Fx,
    /// The direction in which the first moves away from the second.
    pub normal: Vec2,
}

impl Collider {
    /// A shape without a size.
    pub const POINT: Self = Self::circle(Fx::ZERO);

    /// A disc.
    pub const fn circle(radius: Fx) -> Self {
        Self::capsule(Vec2::ZERO, radius)
    }

    /// The points within `radius` of the line from `-half_axis` to `half_axis`.
    pub const fn capsule(half_axis: Vec2, radius: Fx) -> Self {
        Self { half_axes: [half_axis, Vec2::ZERO], radius }
    }

    /// An upright box of this width and height.
    pub const fn rect(size: Vec2) -> Self {
        let (x, y) = (Fx::from_bits(size.x.to_bits() / 2), Fx::from_bits(size.y.to_bits() / 2));
        Self { half_axes: [Vec2::new(x, Fx::ZERO), Vec2::new(Fx::ZERO, y)], radius: Fx::ZERO }
    }

    /// The shape grown by `margin` on all sides, which rounds a box's corners.
    #[must_use]
    pub fn inflated(self, margin: Fx) -> Self {
        Self { radius: self.radius + margin, ..self }
    }

    /// The shape turned clockwise. Each turn rounds, so a shape that spins is turned from its upright
    /// form in every frame.
    #[must_use]
    pub fn rotated(self, angle: Angle) -> Self {
        Self { half_axes: self.half_axes.map(|axis| axis.rotated(angle)), ..self }
    }

    /// The vectors from the centre to the middles of two neighbouring sides of its rectangle.
    pub fn half_axes(&self) -> [Vec2; 2] {
        self.half_axes
    }

    /// How far it reaches beyond its rectangle.
    #[inline]
    pub fn radius(&self) -> Fx {
        self.radius.max(Fx::ZERO)
    }

    /// How this shape at `at` lies to another at `other_at`.
    pub fn separation(&self, at: Vec2, other: &Self, other_at: Vec2) -> Separation {
        let offset = Vector::from(at) - other_at.into();
        let (gap, normal) = Obstacle::between(self, other).separation(offset);
        Separation { distance: Fx::saturating_from_bits(gap), normal: normal.to_vec2() }
    }

    /// How far it reaches from its centre along each axis.
    #[inline]
    pub(super) fn half_size(&self) -> Vector {
        let ([a, b], radius) = (self.half_axes.map(Vector::from), self.raw_radius());
        Vector { x: a.x.abs() + b.x.abs() + radius, y: a.y.abs() + b.y.abs() + radius }
    }

    /// The radius of a circle that fits inside it.
    #[inline]
    pub(super) fn inner_radius(&self) -> i64 {
        let [a, b] = self.half_axes.map(Vector::from);
        a.extent().min(b.extent()) + self.raw_radius()
    }

    #[inline]
    pub(super) fn raw_radius(&self) -> i64 {
        self.radius().to_bits().into()
    }
}
