use std::collections::BTreeMap;
use std::ops::Index;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A table whose keys the ruleset's author chooses. The state and commands refer to an entry by its
/// index in alphabetical order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named<T>(Vec<(String, T)>);

const MAX_ENTRIES: usize = 100;

impl<T> Named<T> {
    /// Each entry with its index and its name.
    pub fn iter(&self) -> impl Iterator<Item = (u8, &str, &T)> {
        (0..).zip(&self.0).map(|(index, (name, entry))| (index, name.as_str(), entry))
    }

    /// The entry at an index.
    pub(crate) fn get(&self, index: u8) -> Option<&T> {
        self.0.get(usize::from(index)).map(|(_, entry)| entry)
    }

    /// The name at an index.
    pub fn name(&self, index: u8) -> &str {
        &self.0[usize::from(index)].0
    }

    /// The index of a name.
    pub(crate) fn position(&self, name: &str) -> Option<u8> {
        self.0.binary_search_by(|(known, _)| known.as_str().cmp(name)).ok().map(|index| index as u8)
    }
}

impl<T> Index<u8> for Named<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u8) -> &T {
        &self.0[usize::from(index)].1
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(_, name, entry)| (name, entry)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = BTreeMap::<String, T>::deserialize(deserializer)?;
        if entries.len() > MAX_ENTRIES {
            let found = entries.len();
            return Err(Error::custom(format!(
                "expected at most {MAX_ENTRIES} entries, not {found}"
            )));
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if let Some(name) =
            entries.keys().find(|name| name.is_empty() || !name.chars().all(is_plain))
        {
            return Err(Error::custom(format!("expected a name of a-z, 0-9 and _, not {name:?}")));
        }
        Ok(Self(entries.into_iter().collect()))
    }
}
