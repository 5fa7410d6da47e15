use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};
use fixed::types::I16F16;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{FxWide, Shape, Value};

/// A fixed-point number from -32,768 to just under 32,768, in steps of 1/65,536.
///
/// Every operation saturates, division by zero included. The operators of the `fixed` crate panic
/// on overflow in debug builds and wrap in release builds, which would desync a match between the
/// two.
///
/// `*` rounds down, so `-a * b` can differ from `-(a * b)` by one step. Where left and right must
/// be treated alike, multiply with [`scaled`](Self::scaled).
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

    /// The number that is `bits` steps of 1/65,536, or the nearest one that there is.
    #[inline]
    pub(crate) const fn saturating_from_bits(bits: i64) -> Self {
        let fits = bits as i32 as i64 == bits;
        Self::from_bits(if fits {
            bits as i32
        } else if bits < 0 {
            i32::MIN
        } else {
            i32::MAX
        })
    }

    /// `numerator / denominator`, rounded towards zero.
    #[inline]
    pub const fn ratio(numerator: i64, denominator: i64) -> Self {
        let wide = (numerator as i128) << 16;
        let bits = if denominator == 0 { wide.signum() << 32 } else { wide / denominator as i128 };
        let fits = bits as i32 as i128 == bits;
        Self::from_bits(if fits {
            bits as i32
        } else if bits < 0 {
            i32::MIN
        } else {
            i32::MAX
        })
    }

    /// The product, rounded towards zero. Unlike `*`, it gives opposite numbers opposite results.
    #[inline]
    pub fn scaled(self, factor: Self) -> Self {
        FxWide::product(self, factor).to_fx()
    }

    /// The exact square.
    #[inline]
    pub fn squared(self) -> FxWide {
        FxWide::product(self, self)
    }

    /// The number that is `share` of the way to `other`, where 1 is the whole way. It is rounded
    /// towards `self`.
    #[inline]
    pub fn lerp(self, other: Self, share: Self) -> Self {
        let (from, to) = (i64::from(self.to_bits()), i64::from(other.to_bits()));
        Self::saturating_from_bits(
            from + (to - from).saturating_mul(share.to_bits().into()) / 65_536,
        )
    }

    /// `percent` hundredths of the number, rounded towards zero.
    #[inline]
    pub fn percent(self, percent: u32) -> Self {
        Self::saturating_from_bits(i64::from(self.to_bits()) * i64::from(percent) / 100)
    }

    /// The greatest whole number that is not above it.
    #[inline]
    pub const fn floor(self) -> i32 {
        self.to_bits() >> 16
    }

    /// The whole part, rounded towards zero.
    #[inline]
    pub const fn trunc(self) -> i32 {
        self.to_bits() / (1 << 16)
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

/// Text that is not a number within the range of [`Fx`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a number from -32768 to just under 32768, not {0}")]
pub struct FxError(String);

/// Reads a decimal number, and rounds it to the nearest step.
impl FromStr for Fx {
    type Err = FxError;

    fn from_str(text: &str) -> Result<Self, FxError> {
        text.trim().parse().map(Self).map_err(|_| FxError(text.to_owned()))
    }
}

/// In JSON and TOML it is the exact decimal as a string, and when packed it is the raw bits.
impl Serialize for Fx {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.collect_str(self),
            false => serializer.serialize_i32(self.to_bits()),
        }
    }
}

/// JSON and TOML may also give it as a plain number.
impl<'de> Deserialize<'de> for Fx {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => super::written(deserializer)?.parse().map_err(serde::de::Error::custom),
            false => i32::deserialize(deserializer).map(Self::from_bits),
        }
    }
}

impl Value for Fx {
    const SHAPE: Shape = Shape::Fixed;
}
