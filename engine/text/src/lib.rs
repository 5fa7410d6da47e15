//! Users' text on its way in and out, for the commands, the window and the browser alike.

mod folder;
pub mod name;
mod reading;
mod writing;

use std::fmt::Display;

pub use folder::{files_in, is_system_entry};
pub use reading::{DecodeError, decode, normalize_line_ends, read};
pub use writing::{is_locked, rename, replace, retry_while_locked};

/// Makes users' text safe to show: what could steer a terminal, break the line or turn it round
/// is spelled out.
pub fn escape(text: impl Display) -> String {
    let mut escaped = String::new();
    for letter in text.to_string().chars() {
        match steers(letter) {
            true => escaped.extend(letter.escape_default()),
            false => escaped.push(letter),
        }
    }
    escaped
}

/// Whether [`escape`] spells a letter out.
pub fn steers(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A count and its noun, such as `1 frame` or `54,000 frames`.
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// An error's text with a capital letter, unless it starts with a path.
pub fn sentence(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    let is_path = text.split(' ').next().is_some_and(|word| word.contains(['/', '\\', '.']));
    if is_path { text.to_owned() } else { first.to_uppercase() + rest }
}
