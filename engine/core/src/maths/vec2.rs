use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use serde::{Deserialize, Serialize};

use crate::{Angle, Fx, FxWide, Value};

/// A point or a direction in the plane.
///
/// Mirrored vectors give mirrored results in every operation but `*`, which rounds down as it does
/// for [`Fx`]. [`scaled`](Self::scaled) takes its place.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Value, Serialize, Deserialize,
)]
#[serde(deny_unknown_fields)]
#[repr(C)]
pub struct Vec2 {
    /// Rightwards.
    pub x: Fx,
    /// Downwards.
    pub y: Fx,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::from_ints(0, 0);

    /// The point with these coordinates.
    #[inline]
    pub const fn new(x: Fx, y: Fx) -> Self {
        Self { x, y }
    }

    /// The point with these whole coordinates.
    #[inline]
    pub const fn from_ints(x: i32, y: i32) -> Self {
        Self::new(Fx::from_int(x), Fx::from_int(y))
    }

    /// The direction in which it points. That of zero is [`Angle::ZERO`].
    #[inline]
    pub fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// The vector times a number, rounded towards zero.
    #[inline]
    pub fn scaled(self, factor: Fx) -> Self {
        Self::new(self.x.scaled(factor), self.y.scaled(factor))
    }

    /// The point that is `share` of the way to `other`, where 1 is the whole way.
    #[inline]
    pub fn lerp(self, other: Self, share: Fx) -> Self {
        Self::new(self.x.lerp(other.x, share), self.y.lerp(other.y, share))
    }

    /// The vector turned clockwise by a right angle.
    #[inline]
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The vector turned clockwise.
    pub fn rotated(self, angle: Angle) -> Self {
        let (sin, cos) = (angle.sin(), angle.cos());
        Self::new(self.dot(Self::new(cos, -sin)), self.dot(Self::new(sin, cos)))
    }

    /// The dot product, rounded towards zero. It saturates, so for long vectors take
    /// [`dot_wide`](Self::dot_wide).
    #[inline]
    pub fn dot(self, other: Self) -> Fx {
        self.dot_wide(other).to_fx()
    }

    /// The exact dot product.
    #[inline]
    pub fn dot_wide(self, other: Self) -> FxWide {
        FxWide::product(self.x, other.x) + FxWide::product(self.y, other.y)
    }

    /// The cross product, rounded towards zero. It is positive if `other` lies clockwise of the
    /// vector. It saturates, so for long vectors take [`cross_wide`](Self::cross_wide).
    #[inline]
    pub fn cross(self, other: Self) -> Fx {
        self.cross_wide(other).to_fx()
    }

    /// The exact cross product.
    #[inline]
    pub fn cross_wide(self, other: Self) -> FxWide {
        FxWide::product(self.x, other.y) - FxWide::product(self.y, other.x)
    }

    /// The exact squared length.
    #[inline]
    pub fn length_squared(self) -> FxWide {
        self.dot_wide(self)
    }

    /// The distance to `other`, rounded down.
    #[inline]
    pub fn distance(self, other: Self) -> Fx {
        (other - self).length()
    }

    /// The vector, shortened if it is longer than `limit`.
    pub fn clamp_length(self, limit: Fx) -> Self {
        let (squared, limit) = (self.length_squared_bits(), limit.max(Fx::ZERO));
        if squared <= square(limit) {
            return self;
        }
        // The length is rounded up, so that the result is never too long.
        let length = (squared - 1).isqrt().cast_signed() + 1;
        let shorten =
            |axis: Fx| Fx::saturating_from_bits(FxWide::product(axis, limit).to_bits() / length);
        Self::new(shorten(self.x), shorten(self.y))
    }

    /// The nearest floats, for drawing. They must never find their way back into a simulation.
    #[inline]
    #[allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it is for views")]
    pub fn to_f32(self) -> [f32; 2] {
        [self.x.to_f32(), self.y.to_f32()]
    }

    /// The nearest vector, for a view that puts a place in a command. It is rounded here, before it
    /// becomes an input, so every peer sees the same.
    #[allow(clippy::disallowed_types, clippy::float_arithmetic, reason = "it is for views")]
    pub fn from_f32(point: impl Into<[f32; 2]>) -> Self {
        let [x, y] = point.into().map(|axis| Fx::from_bits((axis * 65_536.0).round() as i32));
        Self::new(x, y)
    }

    /// The squared length in steps of 1/2³², which is exact and cannot overflow.
    #[inline]
    pub fn length_squared_bits(self) -> u64 {
        square(self.x) + square(self.y)
    }

    /// The length, rounded down.
    #[inline]
    pub fn length(self) -> Fx {
        i32::try_from(self.length_squared_bits().isqrt()).map_or(Fx::MAX, Fx::from_bits)
    }

    /// Whether `other` is at most `radius` away. Exact, and takes no root.
    #[inline]
    pub fn is_within(self, radius: Fx, other: Self) -> bool {
        (other - self).length_squared_bits() <= square(radius)
    }

    /// The vector of length one that points the same way; zero stays zero.
    pub fn normalised(self) -> Self {
        let length = self.length();
        Self::new(self.x / length, self.y / length)
    }
}

#[inline]
fn square(value: Fx) -> u64 {
    let magnitude = u64::from(value.to_bits().unsigned_abs());
    magnitude * magnitude
}

impl Add for Vec2 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<Fx> for Vec2 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: Fx) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Div<Fx> for Vec2 {
    type Output = Self;

    #[inline]
    fn div(self, divisor: Fx) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
