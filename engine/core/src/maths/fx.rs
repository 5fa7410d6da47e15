use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use fixed::types::I16F16;

use crate::{Shape, Value};

/// A fixed-point number from -32,768 to just under 32,768, in steps of 1/65,536.
///
/// Every operation saturates, division by zero included. The operators of the `fixed` crate panic
/// on overflow in debug builds and wrap in release builds, which would desync a match between the
/// two.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Fx(I16F16);

impl Fx {
    /// 0.
    pub const ZERO: Self = Self(I16F16::ZERO);
    /// 0.5.
    pub const HALF: Self = Self::from_bits(1 << 15);
    /// 1.
    pub const ONE: Self = Self(I16F16::ONE);
    /// The largest value.
    pub const MAX: Self = Self(I16F16::MAX);
    /// The most negative value.
    pub const MIN: Self = Self(I16F16::MIN);

    /// The number that is `bits` steps of 1/65,536.
    #[inline]
    pub const fn from_bits(bits: i32) -> Self {
        Self(I16F16::from_bits(bits))
    }

    /// The number of steps of 1/65,536.
    #[inline]
    pub const fn to_bits(self) -> i32 {
        self.0.to_bits()
    }

    /// A whole number.
    #[inline]
    pub const fn from_int(whole: i32) -> Self {
        Self::from_bits(whole.saturating_mul(1 << 16))
    }

    /// `numerator / denominator`, rounded towards zero.
    #[inline]
    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        let wide = i128::from(numerator) << 16;
        let bits = wide.checked_div(denominator.into()).unwrap_or(wide.signum() << 32);
        Self::from_bits(bits.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    /// `percent` hundredths of the number, rounded towards zero.
    #[inline]
    pub fn percent(self, percent: u32) -> Self {
        let bits = i64::from(self.to_bits()) * i64::from(percent) / 100;
        Self::from_bits(bits.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    /// The greatest whole number that is not above it.
    #[inline]
    pub const fn floor(self) -> i32 {
        self.to_bits() >> 16
    }

    /// The nearest whole number. Halves round up.
    #[inline]
    pub fn round(self) -> i32 {
        (self + Self::HALF).floor()
    }

    /// The absolute value.
    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The square root, rounded down; zero for a negative number.
    #[inline]
    pub fn sqrt(self) -> Self {
        Self(self.0.checked_sqrt().unwrap_or_default())
    }

    /// The nearest float, for drawing. It must never find its way back into a simulation.
    #[inline]
    #[allow(clippy::disallowed_types, reason = "it is for views, and cannot be converted back")]
    pub fn to_f32(self) -> f32 {
        self.0.to_num()
    }
}

macro_rules! saturating_operator {
    ($trait:ident, $method:ident, $saturating:ident) => {
        impl $trait for Fx {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$saturating(other.0))
            }
        }
    };
}

saturating_operator!(Add, add, saturating_add);
saturating_operator!(Sub, sub, saturating_sub);
saturating_operator!(Mul, mul, saturating_mul);

impl Div for Fx {
    type Output = Self;

    #[inline]
    fn div(self, divisor: Self) -> Self {
        Self::ratio(self.to_bits().into(), divisor.to_bits().into())
    }
}

impl Neg for Fx {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl AddAssign for Fx {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fx {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Prints the exact decimal value, unless a precision asks for fewer digits.
impl fmt::Display for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if formatter.precision().is_some() {
            return self.0.fmt(formatter);
        }
        // Sixteen binary places end within sixteen decimal places.
        let digits = format!("{:.16}", self.0);
        formatter.pad(digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Serializes as the raw bits.
impl serde::Serialize for Fx {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i32(self.to_bits())
    }
}

impl Value for Fx {
    const SHAPE: Shape = Shape::Fixed;
}
