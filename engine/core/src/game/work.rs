//! The cost of simulating. It is counted and not timed, so that a budget runs out at the same frame
//! on every machine.

use std::fmt;
use std::ops::{Add, AddAssign, Mul};
use std::str::FromStr;

/// A count of basic operations. One takes about a nanosecond in a release build.
///
/// Users read and type it in millions, so `1000` is about a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(pub u64);

/// Text that is not a valid amount of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a whole number of million operations, or `unlimited`")]
pub struct WorkError;

const MILLION: u64 = 1_000_000;

impl Work {
    /// The default limit on the work of rebuilding one replay. `docs/replay-format.md` compares it
    /// with real matches.
    pub const BUDGET: Self = Self(60_000 * MILLION);

    /// A budget that nothing exceeds.
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// The number of millions, rounded up.
    pub fn millions(self) -> u64 {
        self.0.div_ceil(MILLION)
    }
}

impl Add for Work {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Work {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<usize> for Work {
    type Output = Self;

    #[inline]
    fn mul(self, times: usize) -> Self {
        Self(self.0.saturating_mul(times as u64))
    }
}

impl fmt::Display for Work {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::UNLIMITED => formatter.write_str("unlimited"),
            _ => self.millions().fmt(formatter),
        }
    }
}

impl FromStr for Work {
    type Err = WorkError;

    fn from_str(text: &str) -> Result<Self, WorkError> {
        if text.eq_ignore_ascii_case("unlimited") {
            return Ok(Self::UNLIMITED);
        }
        let millions: u64 = text.parse().map_err(|_| WorkError)?;
        Ok(Self(millions.saturating_mul(MILLION)))
    }
}
