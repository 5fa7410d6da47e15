//! Decodes, escapes and compares users' text, for the commands, the window and the browser alike.

mod decoding;
pub mod name;

use std::fmt::{Display, Write};

pub use decoding::{DecodeError, decode, normalize_line_ends};

/// Makes users' text safe to show: characters that could control a terminal, break the line or
/// reverse its direction are written as escape sequences.
pub fn escape(text: impl Display) -> String {
    let mut escaped = String::new();
    for character in text.to_string().chars() {
        match needs_escape(character) {
            true => escaped.extend(character.escape_default()),
            false => escaped.push(character),
        }
    }
    escaped
}

/// Makes JSON safe to print. JSON escapes only the ASCII controls, so this escapes the rest, which can
/// occur only inside strings.
pub fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character != '\n' && needs_escape(character) {
            true => drop(write!(escaped, "\\u{:04x}", u32::from(character))),
            false => escaped.push(character),
        }
    }
    escaped
}

/// Whether [`escape`] escapes a character.
pub fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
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
