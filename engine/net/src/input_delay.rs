//! Input delay: how many frames a peer's turns run ahead of the frame that it shows.
//!
//! Peers are paced by their turns, so a player's delay shortens their own rollbacks and changes
//! nothing for the others. ggrs never learns of it, since its own `set_input_delay` repeats or drops
//! commands. When the delay grows, one tick makes two turns, and when it shrinks, one makes none.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::timers::{MAX_AUTO_DELAY, TOLERATED_ROLLBACK, frames_in};

/// How long a player's inputs wait before they take effect in rollback. Each player has their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub enum InputDelay {
    /// Follows the ping to the players who share the local player's part of the state, up to 50 ms.
    /// It is 0 if there are none.
    #[default]
    Auto,
    /// This many frames, up to [`MAX_FRAMES`](Self::MAX_FRAMES).
    Frames(u8),
}

/// Text or a number that is no input delay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no input delay: give auto, or 0 to {max} frames", max = InputDelay::MAX_FRAMES)]
pub struct InputDelayError(String);

impl InputDelay {
    /// The longest input delay.
    pub const MAX_FRAMES: u8 = 15;

    /// The delay to use next. `round_trip` is the longest to a peer that can roll our part back.
    pub(crate) fn next(self, current: u32, round_trip: Option<Duration>, tick_rate: u32) -> u32 {
        let round_trip = match (self, round_trip) {
            (Self::Frames(frames), _) => return frames.min(Self::MAX_FRAMES).into(),
            (Self::Auto, None) => return 0,
            (Self::Auto, Some(round_trip)) => round_trip,
        };
        // A ping near a boundary must not make the delay flicker, so it takes more than half a frame.
        let quarters =
            frames_in((round_trip / 2).saturating_sub(TOLERATED_ROLLBACK) * 4, tick_rate);
        let next = if quarters.abs_diff(4 * current) > 2 { (quarters + 2) / 4 } else { current };
        next.min(frames_in(MAX_AUTO_DELAY, tick_rate))
    }
}

impl FromStr for InputDelay {
    type Err = InputDelayError;

    fn from_str(text: &str) -> Result<Self, InputDelayError> {
        match text.trim().parse() {
            Ok(frames @ ..=Self::MAX_FRAMES) => Ok(Self::Frames(frames)),
            _ if text.trim().eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            _ => Err(InputDelayError(text.to_owned())),
        }
    }
}

impl fmt::Display for InputDelay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => formatter.write_str("auto"),
            Self::Frames(frames) => frames.fmt(formatter),
        }
    }
}

/// An input delay in a settings file.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "\"auto\" or a number of frames")]
enum Written {
    Number(i64),
    Text(String),
}

impl TryFrom<Written> for InputDelay {
    type Error = InputDelayError;

    fn try_from(written: Written) -> Result<Self, InputDelayError> {
        match written {
            Written::Number(frames) => frames.to_string().parse(),
            Written::Text(text) => text.parse(),
        }
    }
}

impl From<InputDelay> for Written {
    fn from(delay: InputDelay) -> Self {
        match delay {
            InputDelay::Auto => Self::Text(delay.to_string()),
            InputDelay::Frames(frames) => Self::Number(frames.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn auto(current: u32, round_trip_ms: u64, tick_rate: u32) -> u32 {
        InputDelay::Auto.next(current, Some(Duration::from_millis(round_trip_ms)), tick_rate)
    }

    #[test]
    fn auto_follows_the_ping_up_to_fifty_milliseconds() {
        assert_eq!([1, 60, 90, 120, 150, 400].map(|ms| auto(0, ms, 60)), [0, 0, 1, 2, 3, 3]);
        assert_eq!([60, 400].map(|ms| auto(0, ms, 30)), [0, 1]);
        assert_eq!(InputDelay::Auto.next(3, None, 60), 0);
    }

    #[test]
    fn a_ping_between_two_delays_keeps_either() {
        assert_eq!([1, 2].map(|current| auto(current, 101, 60)), [1, 2]);
    }

    #[test]
    fn it_reads_as_people_type_it() {
        assert_eq!(" AUTO ".parse(), Ok(InputDelay::Auto));
        assert_eq!("15".parse(), Ok(InputDelay::Frames(15)));
        for text in ["16", "-1", "2.5", ""] {
            assert!(text.parse::<InputDelay>().unwrap_err().to_string().contains("0 to 15 frames"));
        }
    }
}
