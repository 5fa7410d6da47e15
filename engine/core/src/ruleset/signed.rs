//! Ruleset numbers that may be negative.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bounded::thousandths;
use crate::Fx;
use crate::maths::written;

/// A whole number from `MIN` to `MAX`, which may be negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct SignedInt<const MIN: i32, const MAX: i32>(i32);

impl<const MIN: i32, const MAX: i32> SignedInt<MIN, MAX> {
    /// The number.
    #[inline]
    pub const fn get(self) -> i32 {
        self.0
    }
}

/// The allowed value that is nearest to zero.
impl<const MIN: i32, const MAX: i32> Default for SignedInt<MIN, MAX> {
    fn default() -> Self {
        Self(0.clamp(MIN, MAX))
    }
}

impl<const MIN: i32, const MAX: i32> fmt::Display for SignedInt<MIN, MAX> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for SignedInt<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = written(deserializer)?;
        let whole = signed_thousandths(&written).filter(|value| value % 1000 == 0);
        let whole = whole.and_then(|value| i32::try_from(value / 1000).ok());
        whole.filter(|value| (MIN..=MAX).contains(value)).map(Self).ok_or_else(|| {
            Error::custom(format!("expected a whole number from {MIN} to {MAX}, not {written}"))
        })
    }
}

/// A number with at most three decimal places, which may be negative. It is held exactly, and the
/// limits are in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SignedDecimal<const MIN: i32, const MAX: i32>(i32);

impl<const MIN: i32, const MAX: i32> SignedDecimal<MIN, MAX> {
    /// The number times 1,000.
    #[inline]
    pub const fn thousandths(self) -> i32 {
        self.0
    }

    /// The number in fixed point, rounded towards zero.
    #[inline]
    pub const fn fx(self) -> Fx {
        Fx::saturating_from_bits(((self.0 as i64) << 16) / 1000)
    }
}

/// The allowed value that is nearest to zero.
impl<const MIN: i32, const MAX: i32> Default for SignedDecimal<MIN, MAX> {
    fn default() -> Self {
        Self(0.clamp(MIN, MAX))
    }
}

impl<const MIN: i32, const MAX: i32> fmt::Display for SignedDecimal<MIN, MAX> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        let digits = format!("{sign}{}.{:03}", size / 1000, size % 1000);
        formatter.pad(digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// Serializes as a string, as [`Decimal`](super::Decimal) does.
impl<const MIN: i32, const MAX: i32> Serialize for SignedDecimal<MIN, MAX> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for SignedDecimal<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = written(deserializer)?;
        let value = signed_thousandths(&written).and_then(|value| i32::try_from(value).ok());
        let in_range = value.filter(|value| (MIN..=MAX).contains(value));
        in_range
            .map(Self)
            .ok_or_else(|| super::bounded::decimal_error(Self(MIN), Self(MAX), &written))
    }
}

/// Reads digits with an optional minus sign and an optional point.
fn signed_thousandths(text: &str) -> Option<i64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    i64::try_from(thousandths(digits)?).ok().map(|size| sign * size)
}
