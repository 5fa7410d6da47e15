//! A list of who may play, which binds names to keys.

mod header;
mod rows;

use std::collections::BTreeMap;

use gemlock_core::{Key, Setup};
use gemlock_text::name;
use serde::{Deserialize, Serialize};

use self::header::NameColumn;
use self::rows::{PlayerRow, Sheet};
use super::OrderError;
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
        "line {line}: expected a key of 64 hex digits and a name, as `gemlock key` prints them. \
         If this is no player, delete the line or start it with \"# \""
    )]
    NoKey { line: usize },
    #[error("line {line}: the row has several keys, or a quote in it is not closed")]
    SeveralKeys { line: usize },
    #[error(
        "line {line}: the key needs a name beside it, of at most {} bytes, with something visible \
         and no control characters",
        Setup::MAX_NAME_BYTES
    )]
    Name { line: usize },
    #[error(
        "line {line}: it is unclear which column has the player's name: {}. Head the right one \
         \"Player name\", or delete the others",
        .columns.join(", ")
    )]
    NameColumn { line: usize, columns: Vec<String> },
    #[error(
        "line {line}: the row has more cells than the header. If the name has a {separator:?} in \
         it, put it in quotes"
    )]
    ExtraCells { line: usize, separator: char },
    #[error(
        "line {line}: it is unclear whether the # starts a name or a comment. Put a name in \
         quotes, or a space after the # of a comment"
    )]
    NameOrComment { line: usize },
    #[error(
        "line {line}: an email address would become part of the name. Remove it, part the columns \
         by commas under a header, or put the whole name in quotes"
    )]
    EmailInName { line: usize },
    #[error("line {line}: the {what} is already on line {first}")]
    Repeated { line: usize, first: usize, what: &'static str },
    #[error("line {line}: the name looks like the one on line {first}. Change one of them")]
    LookAlike { line: usize, first: usize },
    #[error("the roster lists nobody")]
    Empty,
}

impl Roster {
    /// The largest roster file.
    pub const MAX_BYTES: usize = 256 << 10;

    /// Reads lines of a key and a name, or a spreadsheet's rows. `docs/online.md` lists the forms.
    pub fn parse(text: &str) -> Result<Self, RosterError> {
        let sheet = Sheet::read(text)?;
        let column = NameColumn::of(&sheet)?;
        let mut listed = BTreeMap::<Key, (usize, String)>::new();
        let mut skeletons = BTreeMap::new();
        for entry @ &PlayerRow { line, key, .. } in &sheet.entries {
            let name = check_name(column.name_in(entry)?).ok_or(RosterError::Name { line })?;
            if let Some(&(first, _)) = listed.get(&key) {
                return Err(RosterError::Repeated { line, first, what: "key" });
            }
            for skeleton in name::skeletons(&name).into_iter().enumerate() {
                if let Some(other) = skeletons.insert(skeleton, key) {
                    let (first, other) = listed[&other].clone();
                    return Err(match other.to_lowercase() == name.to_lowercase() {
                        true => RosterError::Repeated { line, first, what: "name" },
                        false => RosterError::LookAlike { line, first },
                    });
                }
            }
            listed.insert(key, (line, name));
        }
        Ok(Self(listed.into_iter().map(|(key, (_, name))| (key, name)).collect()))
    }

    /// The line that lists a key under a name. The name is quoted if it would not read back otherwise.
    pub fn line(key: Key, name: &str) -> Result<String, OrderError> {
        let name = check_name(name).ok_or(OrderError::Name)?;
        let plain = format!("{key} {name}");
        let reads_back = Self::parse(&plain).is_ok_and(|read| read.name_of(key) == Some(&name));
        Ok(if reads_back { plain } else { format!("{key} {}", rows::quote(&name)) })
    }

    /// The name that is bound to a key.
    pub(crate) fn name_of(&self, key: Key) -> Option<&str> {
        self.0.get(&key).map(String::as_str)
    }

    /// Checks that everyone in a match is on the roster under their name, and describes the first
    /// violation. The referee is checked too, since it can decide a duel.
    pub fn problem_with(&self, setup: &Setup) -> Option<String> {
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
