use std::ops::{Add, Div, Neg, Sub};

use crate::Fx;

/// An exact product of two [`Fx`], such as a squared length: from -2³¹ to just under 2³¹, in steps of
/// 1/2³². An `Fx` cannot hold the square of anything over 181. Every operation saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FxWide(i64);

impl FxWide {
    /// 0.
    pub const ZERO: Self = Self(0);

    /// `a` times `b`.
    #[inline]
    pub const fn product(a: Fx, b: Fx) -> Self {
        Self(a.to_bits() as i64 * b.to_bits() as i64)
    }

    /// The number of steps of 1/2³².
    #[inline]
    pub const fn to_bits(self) -> i64 {
        self.0
    }

    /// The number as an `Fx`, rounded towards zero.
    #[inline]
    pub const fn to_fx(self) -> Fx {
        Fx::saturating_from_bits(self.0 / (1 << 16))
    }

    /// The square root, rounded down; zero for a negative number.
    #[inline]
    pub fn sqrt(self) -> Fx {
        Fx::saturating_from_bits(self.0.checked_isqrt().unwrap_or(0))
    }
}

impl From<Fx> for FxWide {
    #[inline]
    fn from(number: Fx) -> Self {
        Self::product(number, Fx::ONE)
    }
}

impl Add for FxWide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for FxWide {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for FxWide {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// The quotient is an `Fx`, rounded towards zero.
impl Div for FxWide {
    type Output = Fx;

    #[inline]
    fn div(self, divisor: Self) -> Fx {
        Fx::ratio(self.0, divisor.0)
    }
}
