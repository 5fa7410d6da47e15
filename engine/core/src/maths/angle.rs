use std::fmt;
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::trigonometry::{self, HALF_TURN, QUARTER_TURN, TURN};
use crate::{Fx, Shape, Value, Vec2};

/// A direction or a turn, in steps of 1/65,536 degree. It wraps, and stays above -180° and up to
/// 180°. Zero points right, and angles grow clockwise, since `y` points down.
///
/// The unit is the degree so that whole turns and their usual fractions are exact. Mirrored angles
/// give exactly mirrored results.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[serde(from = "Fx", into = "Fx")]
#[repr(transparent)]
pub struct Angle(i32);

impl Angle {
    /// Rightwards.
    pub const ZERO: Self = Self(0);
    /// Downwards, or a right angle.
    pub const QUARTER_TURN: Self = Self::degrees(90);
    /// Leftwards.
    pub const HALF_TURN: Self = Self::degrees(180);

    /// A whole number of degrees.
    #[inline]
    pub const fn degrees(degrees: i32) -> Self {
        Self::wrapping((degrees as i64) << 16)
    }

    /// Any number of degrees.
    #[inline]
    pub const fn from_degrees(degrees: Fx) -> Self {
        Self::wrapping(degrees.to_bits() as i64)
    }

    /// `numerator / denominator` of a whole turn, rounded towards zero. It is zero if the
    /// denominator is.
    #[inline]
    pub const fn turns(numerator: i32, denominator: i32) -> Self {
        match (TURN * numerator as i64).checked_div(denominator as i64) {
            Some(steps) => Self::wrapping(steps),
            None => Self::ZERO,
        }
    }

    /// The direction of the point (`x`, `y`), to the nearest step. That of the origin is zero.
    pub fn atan2(y: Fx, x: Fx) -> Self {
        Self::wrapping(trigonometry::atan2(y.to_bits(), x.to_bits()))
    }

    /// The degrees, above -180 and up to 180.
    #[inline]
    pub const fn to_degrees(self) -> Fx {
        Fx::from_bits(self.0)
    }

    /// The sine, to the nearest step of an [`Fx`].
    pub fn sin(self) -> Fx {
        Fx::from_bits(trigonometry::sin(self.steps()))
    }

    /// The cosine, to the nearest step of an [`Fx`].
    pub fn cos(self) -> Fx {
        Fx::from_bits(trigonometry::sin(self.steps() + QUARTER_TURN))
    }

    /// The vector of length one that points this way.
    pub fn direction(self) -> Vec2 {
        Vec2::new(self.cos(), self.sin())
    }

    /// The angle times a number, rounded towards zero.
    #[inline]
    pub fn scaled(self, factor: Fx) -> Self {
        Self::wrapping(self.steps() * i64::from(factor.to_bits()) / (1 << 16))
    }

    /// The direction that is `share` of the shorter way to `other`, where 1 is the whole way.
    #[inline]
    pub fn lerp(self, other: Self, share: Fx) -> Self {
        self + (other - self).scaled(share)
    }

    /// The direction after turning the shorter way to `goal`, by at most `limit`.
    #[inline]
    pub fn turned_towards(self, goal: Self, limit: Self) -> Self {
        let limit = limit.steps().abs();
        Self::wrapping(self.steps() + (goal - self).steps().clamp(-limit, limit))
    }

    /// The nearest float in radians, for drawing. It must never find its way back into a simulation.
    #[inline]
    #[allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it is for views")]
    pub fn to_radians(self) -> f32 {
        self.to_degrees().to_f32().to_radians()
    }

    const fn steps(self) -> i64 {
        self.0 as i64
    }

    const fn wrapping(steps: i64) -> Self {
        Self((HALF_TURN - (HALF_TURN - steps).rem_euclid(TURN)) as i32)
    }
}

/// Takes the number as degrees.
impl From<Fx> for Angle {
    fn from(degrees: Fx) -> Self {
        Self::from_degrees(degrees)
    }
}

/// Gives the degrees.
impl From<Angle> for Fx {
    fn from(angle: Angle) -> Self {
        angle.to_degrees()
    }
}

impl Add for Angle {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::wrapping(self.steps() + other.steps())
    }
}

/// The shorter turn from `other` to `self`.
impl Sub for Angle {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::wrapping(self.steps() - other.steps())
    }
}

impl Neg for Angle {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl AddAssign for Angle {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Angle {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Debug for Angle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}°", self.to_degrees())
    }
}

impl Value for Angle {
    const SHAPE: Shape = Shape::Fixed;
}
