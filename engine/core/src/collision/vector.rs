//! The wide integers that collision computes in. No sum of a few [`Vec2`] can overflow them, and
//! every division rounds towards zero, so that mirrored scenes give mirrored results.

use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use crate::{Fx, Vec2};

/// A position or an offset, in steps of 1/65,536.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Vector {
    pub(super) x: i64,
    pub(super) y: i64,
}

/// A direction, whose length is 2³⁰.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Normal(Vector);

/// A share of a motion or of a step, in steps of 1/2³².
pub(super) type Time = i64;
pub(super) const WHOLE: Time = 1 << 32;

impl Vector {
    pub(super) const ZERO: Self = Self { x: 0, y: 0 };

    #[inline]
    pub(super) fn dot(self, other: Self) -> i128 {
        i128::from(self.x) * i128::from(other.x) + i128::from(self.y) * i128::from(other.y)
    }

    #[inline]
    pub(super) fn cross(self, other: Self) -> i128 {
        self.perpendicular().dot(other)
    }

    #[inline]
    pub(super) fn perpendicular(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// The vector or its opposite, by the sign of `sign`. Zero counts as positive.
    #[inline]
    pub(super) fn signed(self, sign: i128) -> Self {
        if sign < 0 { -self } else { self }
    }

    #[inline]
    pub(super) fn times(self, share: Time) -> Self {
        let scale = |axis: i64| (i128::from(axis) * i128::from(share) / i128::from(WHOLE)) as i64;
        Self { x: scale(self.x), y: scale(self.y) }
    }

    /// The larger of the distances along the two axes. It is at most the length.
    #[inline]
    pub(super) fn extent(self) -> i64 {
        self.x.abs().max(self.y.abs())
    }

    #[inline]
    pub(super) fn is_longer_than(self, length: i64) -> bool {
        self.dot(self) > i128::from(length) * i128::from(length)
    }

    pub(super) fn clamp_length(self, limit: i64) -> Self {
        if self.is_longer_than(limit) { self.polar().1.times(limit) } else { self }
    }

    /// The length and the direction. The direction of zero is up.
    #[inline]
    pub(super) fn polar(self) -> (i64, Normal) {
        let extent = self.extent();
        if extent == 0 {
            return (0, Normal(Self { x: 0, y: -Normal::ONE }));
        }
        if self.x == 0 || self.y == 0 {
            let (x, y) = (self.x.signum() * Normal::ONE, self.y.signum() * Normal::ONE);
            return (extent, Normal(Self { x, y }));
        }
        // With 31 bits in the larger coordinate, the direction is precise and the squares fit.
        let (up, down) = (30_u32.saturating_sub(extent.ilog2()), extent.ilog2().saturating_sub(30));
        let scale = |axis: i64| ((axis.abs() << up) >> down) * axis.signum();
        let (x, y) = (scale(self.x), scale(self.y));
        let length = (x * x + y * y).cast_unsigned().isqrt().cast_signed();
        let direction = Self { x: x * Normal::ONE / length, y: y * Normal::ONE / length };
        ((length << down) >> up, Normal(direction))
    }

    #[inline]
    pub(super) fn to_vec2(self) -> Vec2 {
        Vec2::new(Fx::saturating_from_bits(self.x), Fx::saturating_from_bits(self.y))
    }
}

impl Normal {
    pub(super) const ONE: i64 = 1 << 30;

    /// How far a vector reaches in this direction, times [`ONE`](Self::ONE).
    #[inline]
    pub(super) fn exact_component(self, vector: Vector) -> i128 {
        self.0.dot(vector)
    }

    /// How far a vector reaches in this direction.
    #[inline]
    pub(super) fn component(self, vector: Vector) -> i64 {
        (self.exact_component(vector) / i128::from(Self::ONE)) as i64
    }

    /// The vector of a length in this direction.
    #[inline]
    pub(super) fn times(self, length: i64) -> Vector {
        self.0.times(length * (WHOLE / Self::ONE))
    }

    /// Breaks ties between directions in a way that mirroring does not change.
    #[inline]
    pub(super) fn rank(self) -> i64 {
        self.0.y.abs()
    }

    pub(super) fn to_vec2(self) -> Vec2 {
        self.times(Fx::ONE.to_bits().into()).to_vec2()
    }
}

impl From<Vec2> for Vector {
    #[inline]
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x: x.to_bits().into(), y: y.to_bits().into() }
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Neg for Vector {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl AddAssign for Vector {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vector {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
