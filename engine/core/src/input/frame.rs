//! Frame numbers, and their text form.

use std::fmt;
use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::Value;

/// Frame N is the state after N steps. The inputs of frame N are those that lead to frame N + 1.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Value,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
pub struct Frame(pub u32);

/// Text that is neither a frame number nor a time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a frame: give a number such as 22500, or a time such as 12:30 or 1:02:30")]
pub struct FrameError(String);

impl Frame {
    /// The last frame that a match can reach: 38 hours at 60 frames a second.
    pub const LIMIT: Self = Self(1 << 23);

    /// Reads a frame number (`22500`) or a time (`12:30`, `1:02:30`).
    pub fn parse(text: &str, tick_rate: u32) -> Result<Self, FrameError> {
        let numbers: Result<Vec<u32>, _> = text.trim().split(':').map(str::parse).collect();
        let at = |hours: u32, minutes: u32, seconds: u32| {
            let minutes = hours.checked_mul(60)?.checked_add(minutes)?;
            minutes.checked_mul(60)?.checked_add(seconds)?.checked_mul(tick_rate)
        };
        let frame = match numbers.as_deref() {
            Ok(&[frame]) => Some(frame),
            Ok(&[minutes, seconds @ ..60]) => at(0, minutes, seconds),
            Ok(&[hours, minutes @ ..60, seconds @ ..60]) => at(hours, minutes, seconds),
            _ => None,
        };
        frame.map(Self).ok_or_else(|| FrameError(text.to_owned()))
    }

    /// The time on the match clock, as `12:30` or `1:02:30`.
    pub fn clock(self, tick_rate: u32) -> String {
        let seconds = self.0 / tick_rate.max(1);
        match seconds / 3600 {
            0 => format!("{}:{:02}", seconds / 60, seconds % 60),
            hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
        }
    }
}

/// Adds a number of frames. Saturates.
impl Add<u32> for Frame {
    type Output = Self;

    #[inline]
    fn add(self, frames: u32) -> Self {
        Self(self.0.saturating_add(frames))
    }
}

/// The number of frames since `earlier`, or zero if that is not earlier.
impl Sub for Frame {
    type Output = u32;

    #[inline]
    fn sub(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
