//! A ruleset's table with one entry for each variant of an enum.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Index;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Choice;

/// serde passes no context down. So an [`Every`] asks for a newtype of this name, and the ruleset's
/// reader adds the rules revision to the table under this key. No file can have the key, since keys
/// are read in lower case.
pub(super) const REVISION_KEY: &str = "$Revision";

/// A table with one entry for every variant of `E` that the match's rules revision has.
///
/// The ruleset of an old replay needs no entry for a variant with a later `#[since(N)]`, and the
/// table then has none. So a rule that goes through [`iter`](Self::iter) or [`keys`](Self::keys)
/// plays old replays as it did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Every<E, T>(Vec<T>, PhantomData<E>);

impl<E: Choice, T> Every<E, T> {
    /// Each variant with its entry, in the enum's order.
    pub fn iter(&self) -> impl Iterator<Item = (E, &T)> {
        E::ALL.iter().copied().zip(&self.0)
    }

    /// The variants that have an entry.
    pub fn keys(&self) -> &'static [E] {
        &E::ALL[..self.0.len()]
    }

    /// A variant's entry, or `None` if the variant is newer than the match. Look up a variant from a
    /// command with this.
    #[inline]
    pub fn get(&self, choice: E) -> Option<&T> {
        self.0.get(choice.index())
    }
}

/// Panics if the variant is newer than the match. No pick and no [`Tag`](crate::Tag) of a checked
/// state is.
impl<E: Choice, T> Index<E> for Every<E, T> {
    type Output = T;

    #[inline]
    fn index(&self, choice: E) -> &T {
        &self.0[choice.index()]
    }
}

impl<E: Choice, T: Serialize> Serialize for Every<E, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(choice, entry)| (choice.name(), entry)))
    }
}

impl<'de, E: Choice, T: Deserialize<'de>> Deserialize<'de> for Every<E, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(REVISION_KEY, Entries(PhantomData))
    }
}

struct Entries<E, T>(PhantomData<(E, T)>);

impl<'de, E: Choice, T: Deserialize<'de>> Visitor<'de> for Entries<E, T> {
    type Value = Every<E, T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a table")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, table: D) -> Result<Self::Value, D::Error> {
        table.deserialize_map(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Self::Value, A::Error> {
        let mut entries: Vec<Option<T>> = E::ALL.iter().map(|_| None).collect();
        let mut revision = u16::MAX;
        while let Some(key) = table.next_key::<Key<E>>()? {
            match key {
                Key::Variant(choice) => entries[choice.index()] = Some(table.next_value()?),
                Key::Revision => revision = table.next_value()?,
            }
        }
        let entries = E::all_in(revision).iter().zip(entries);
        let entries =
            entries.map(|(choice, entry)| entry.ok_or(Error::missing_field(choice.name())));
        Ok(Every(entries.collect::<Result<_, A::Error>>()?, PhantomData))
    }
}

/// It is read as a string, because a key read as an enum would be missing from an error's path.
enum Key<E> {
    Variant(E),
    Revision,
}

impl<'de, E: Choice> Deserialize<'de> for Key<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        if name == REVISION_KEY {
            return Ok(Self::Revision);
        }
        E::from_name(&name).map(Self::Variant).ok_or_else(|| Error::unknown_field(&name, E::NAMES))
    }
}
