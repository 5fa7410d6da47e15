use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use crate::{Fx, Value};

/// A point or a direction in the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Value, serde::Serialize)]
#[repr(C)]
pub struct Vec2 {
    /// Rightwards.
    pub x: Fx,
    /// Downwards.
    pub y: Fx,
}

impl Vec2 {
    /// The point with these coordinates.
    #[inline]
    pub const fn new(x: Fx, y: Fx) -> Self {
        Self { x, y }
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
