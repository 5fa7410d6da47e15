//! Formats words, numbers and times for display.

use std::fmt::{self, Display};

use gemlock_core::Frame;
use gemlock_gemtd::TICK_RATE;
pub(crate) use gemlock_viewer::theme::title;

/// A number in at most five characters, rounded down: `9999`, `12.3k`, `456k`, `7.8M`.
pub(crate) fn abbreviated(number: impl Into<u64>) -> impl Display {
    let number: u64 = number.into();
    fmt::from_fn(move |out| {
        if number < 10_000 {
            return write!(out, "{number}");
        }
        let power = number.ilog10() / 3;
        let tenths = number / 10_u64.pow(power * 3 - 1);
        let suffix = ['k', 'M', 'G', 'T', 'P', 'E'][power as usize - 1];
        match tenths {
            ..1000 => write!(out, "{}.{}{suffix}", tenths / 10, tenths % 10),
            _ => write!(out, "{}{suffix}", tenths / 10),
        }
    })
}

/// The time left, rounded up, so that `0:00` means that it is over.
pub(crate) fn countdown(frames: u32) -> String {
    Frame(frames.div_ceil(TICK_RATE)).clock(1)
}

/// A rank from 1 to 8 as `1st`, `2nd` and so on.
pub(crate) fn ordinal(rank: u8) -> String {
    format!("{rank}{}", ["st", "nd", "rd"].get(usize::from(rank).wrapping_sub(1)).unwrap_or(&"th"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_names_and_numbers() {
        assert_eq!(title("star_sapphire"), "Star Sapphire");
        let numbers = [9_999, 10_000, 99_999, 999_999, 1_250_000, u64::MAX];
        let expected = ["9999", "10.0k", "99.9k", "999k", "1.2M", "18.4E"];
        assert_eq!(numbers.map(|number| abbreviated(number).to_string()), expected);
        assert_eq!([0, 1, 30, 1801].map(countdown), ["0:00", "0:01", "0:01", "1:01"]);
        assert_eq!([1, 2, 3, 8].map(ordinal), ["1st", "2nd", "3rd", "8th"]);
    }
}
