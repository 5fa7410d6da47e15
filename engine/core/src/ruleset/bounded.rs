//! Ruleset values whose limits are part of their types. An error message states the limits.

use std::fmt;
use std::ops::Deref;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Fx;
use crate::maths::written;

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct Int<const MIN: u32, const MAX: u32>(u32);

impl<const MIN: u32, const MAX: u32> Int<MIN, MAX> {
    /// `value`, clamped to the bounds.
    pub fn clamped(value: u32) -> Self {
        Self(value.clamp(MIN, MAX))
    }

    /// The number.
    #[inline]
    pub const fn get(self) -> u32 {
        self.0
    }
}

/// The smallest allowed value.
impl<const MIN: u32, const MAX: u32> Default for Int<MIN, MAX> {
    fn default() -> Self {
        Self(MIN)
    }
}

impl<const MIN: u32, const MAX: u32> fmt::Display for Int<MIN, MAX> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<'de, const MIN: u32, const MAX: u32> Deserialize<'de> for Int<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = written(deserializer)?;
        let whole = thousandths(&written).filter(|value| value.is_multiple_of(1000));
        let whole = whole.and_then(|value| u32::try_from(value / 1000).ok());
        whole.filter(|value| (MIN..=MAX).contains(value)).map(Self).ok_or_else(|| {
            Error::custom(format!("expected a whole number from {MIN} to {MAX}, not {written}"))
        })
    }
}

/// A number with at most three decimal places, held exactly. The limits are in thousandths. For a
/// negative one there is [`SignedDecimal`](super::SignedDecimal).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal<const MIN: u32, const MAX: u32>(u32);

impl<const MIN: u32, const MAX: u32> Decimal<MIN, MAX> {
    /// The number times 1,000.
    #[inline]
    pub const fn thousandths(self) -> u32 {
        self.0
    }

    /// The number in fixed point, rounded down.
    #[inline]
    pub fn fx(self) -> Fx {
        Fx::from_bits(i32::try_from((i64::from(self.0) << 16) / 1000).unwrap_or(i32::MAX))
    }

    /// The number times `whole`, rounded to the nearest integer. For example, it converts seconds
    /// to frames.
    #[inline]
    pub fn times(self, whole: u32) -> u32 {
        u32::try_from((u64::from(self.0) * u64::from(whole) + 500) / 1000).unwrap_or(u32::MAX)
    }
}

/// The smallest allowed value.
impl<const MIN: u32, const MAX: u32> Default for Decimal<MIN, MAX> {
    fn default() -> Self {
        Self(MIN)
    }
}

impl<const MIN: u32, const MAX: u32> fmt::Display for Decimal<MIN, MAX> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = format!("{}.{:03}", self.0 / 1000, self.0 % 1000);
        formatter.pad(digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// Serializes as a string, because serde's only other way to write a decimal is a float.
impl<const MIN: u32, const MAX: u32> Serialize for Decimal<MIN, MAX> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, const MIN: u32, const MAX: u32> Deserialize<'de> for Decimal<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = written(deserializer)?;
        let value = thousandths(&written).and_then(|value| u32::try_from(value).ok());
        let in_range = value.filter(|value| (MIN..=MAX).contains(value));
        in_range.map(Self).ok_or_else(|| decimal_error(Self(MIN), Self(MAX), &written))
    }
}

pub(super) fn decimal_error<E: Error, N: fmt::Display>(min: N, max: N, written: &str) -> E {
    E::custom(format!(
        "expected a number from {min} to {max} with at most three decimals, not {written}"
    ))
}

/// Reads digits with an optional point. `None` for anything else, or for a fourth decimal.
pub(super) fn thousandths(text: &str) -> Option<u64> {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    let decimals = decimals.trim_end_matches('0');
    if decimals.len() > 3 || !decimals.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let decimals: u64 = format!("{decimals:0<3}").parse().ok()?;
    whole.parse::<u64>().ok()?.checked_mul(1000)?.checked_add(decimals)
}

/// A list of `MIN` to `MAX` items.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct List<T, const MIN: usize, const MAX: usize>(Vec<T>);

impl<T, const MIN: usize, const MAX: usize> Deref for List<T, MIN, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const MAX: usize> Default for List<T, 0, MAX> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>, const MIN: usize, const MAX: usize> Deserialize<'de>
    for List<T, MIN, MAX>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(deserializer)?;
        if (MIN..=MAX).contains(&items.len()) {
            return Ok(Self(items));
        }
        let allowed = if MIN == MAX { MIN.to_string() } else { format!("{MIN} to {MAX}") };
        Err(Error::custom(format!("expected a list of {allowed} items, not {}", items.len())))
    }
}
