//! Users' text on its way in and out, for the commands, the window and the browser alike.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// Reads a text file of at most `max_bytes`. It is UTF-8, or UTF-16 if a byte order mark says so.
pub fn read(path: &Path, max_bytes: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        let problem = format!("the file is over the limit of {max_bytes} bytes");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, problem));
    }
    Ok(decode(&bytes))
}

/// Writes a file, and its folder. A reader sees all of the old one or all of the new, and a full
/// disk leaves the old one. Unlike a temporary file, it gets the usual permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_extension(format!("{}.draft", std::process::id()));
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
    written.inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Bytes as text, as [`read`] takes them.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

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
