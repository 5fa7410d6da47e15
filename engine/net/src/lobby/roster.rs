//! A list of who may play, which binds names to keys.

use std::collections::BTreeMap;

use gemlock_core::{Key, Setup};
use serde::{Deserialize, Serialize};

use super::table::check_name;

/// The keys that may take part in a match, each with its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster(BTreeMap<Key, String>);

/// A mistake in a roster.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum RosterError {
    #[error(
        "line {line}: expected a key of 64 hex digits and a name, as `gemlock key` prints them"
    )]
    NoKey { line: usize },
    #[error(
        "line {line}: the key needs a name beside it, of 1 to {} bytes with no control characters",
        Setup::MAX_NAME_BYTES
    )]
    Name { line: usize },
    #[error("line {line}: the {what} is already on line {first}")]
    Repeated { line: usize, first: usize, what: &'static str },
    #[error("the roster lists nobody")]
    Empty,
}

impl Roster {
    /// The largest roster file.
    pub const MAX_BYTES: usize = 256 << 10;

    /// Reads one key and one name a line, in either order. Blank lines, lines that start with `#`
    /// and a header of the words `key` and `name` are passed over.
    pub fn parse(text: &str) -> Result<Self, RosterError> {
        let (mut names, mut lines) = (BTreeMap::new(), BTreeMap::new());
        for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let text = text.trim_matches(is_separator);
            let words = || text.split(|letter| is_separator(letter) || letter == '"');
            let is_heading = |word: &str| ["", "key", "name"].contains(&&*word.to_lowercase());
            if text.starts_with('#') || words().all(is_heading) {
                continue;
            }
            let (key, name) = split(text).ok_or(RosterError::NoKey { line })?;
            let name = check_name(&name).ok_or(RosterError::Name { line })?;
            for (what, value) in [("key", key.to_string()), ("name", name.to_lowercase())] {
                if let Some(first) = lines.insert((what, value), line) {
                    return Err(RosterError::Repeated { line, first, what });
                }
            }
            names.insert(key, name.to_owned());
        }
        if names.is_empty() { Err(RosterError::Empty) } else { Ok(Self(names)) }
    }

    /// The name that is bound to a key.
    pub(crate) fn name_of(&self, key: Key) -> Option<&str> {
        self.0.get(&key).map(String::as_str)
    }

    /// What is wrong with a match in which only those on the roster should have had a part. The
    /// referee counts, since it can decide a duel.
    pub fn object_to(&self, setup: &Setup) -> Option<String> {
        setup.players.iter().chain(&setup.referee).find_map(|player| {
            let name = &player.name;
            match player.key.map(|key| (key, self.name_of(key))) {
                None => Some(format!("{name} has no key, so is not on the roster")),
                Some((key, None)) => Some(format!("{name}'s key {key} is not on the roster")),
                Some((_, Some(listed))) => {
                    (listed != name).then(|| format!("{name} has the roster's key of {listed}"))
                }
            }
        })
    }
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;:=|".contains(letter)
}

/// The key at one end of a line, and the rest.
fn split(line: &str) -> Option<(Key, String)> {
    let (first, after) = line.split_once(is_separator).unwrap_or((line, ""));
    let (before, last) = line.rsplit_once(is_separator).unwrap_or(("", line));
    [(first, after), (last, before)].into_iter().find_map(|(key, name)| {
        let key = unquote(key).to_ascii_lowercase().parse().ok()?;
        Some((key, unquote(name.trim_matches(is_separator))))
    })
}

/// Undoes the quoting of a spreadsheet's cell.
fn unquote(cell: &str) -> String {
    let inner = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    inner.map_or_else(|| cell.to_owned(), |inner| inner.replace("\"\"", "\""))
}
