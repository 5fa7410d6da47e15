//! A value that lives in a TOML file in the user's folder.

use std::path::{Path, PathBuf};

use gemlock_cli::{Error, read_text};
use gemlock_transport::write_private;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const MAX_BYTES: usize = gemlock_core::ruleset::MAX_BYTES;

/// The key `format` of every such file. It may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) struct Format(u32);

impl Default for Format {
    fn default() -> Self {
        Self(1)
    }
}

impl TryFrom<u32> for Format {
    type Error = &'static str;

    fn try_from(format: u32) -> Result<Self, Self::Error> {
        match format {
            0 => Err("formats start at 1"),
            1 => Ok(Self(format)),
            _ => Err("the file was made by a newer version of Gemlock"),
        }
    }
}

/// Read first, so that a newer file is told from a damaged one.
#[derive(Deserialize)]
struct Version {
    #[serde(default, rename = "format")]
    _format: Format,
}

pub(crate) trait Storable:
    Clone + Default + PartialEq + Serialize + DeserializeOwned
{
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned> Storable for T {}

pub(crate) struct Stored<T: Storable> {
    pub(crate) value: T,
    path: PathBuf,
    /// What the file holds. One that cannot be read is never written over.
    saved: Result<T, Error>,
    /// The value whose write has failed last.
    unwritten: Option<T>,
}

impl<T: Storable> Stored<T> {
    pub(crate) fn open(path: PathBuf) -> Self {
        let saved = if path.exists() { read(&path) } else { Ok(T::default()) };
        Self { value: saved.clone().unwrap_or_default(), path, saved, unwritten: None }
    }

    /// Why changes are not kept, if they are not.
    pub(crate) fn problem(&self) -> Option<String> {
        let error = self.saved.as_ref().err()?;
        Some(format!("{error}\nUntil that is mended, changes to this file are not kept."))
    }

    /// Writes the value if it has changed, unless someone else has changed the file since it was read.
    /// A write that fails is tried again with the next change, and when this is dropped.
    pub(crate) fn save(&mut self) -> Result<(), Error> {
        let Ok(saved) = &self.saved else { return Ok(()) };
        if *saved == self.value || self.unwritten.as_ref() == Some(&self.value) {
            return Ok(());
        }
        if self.path.exists() && read::<T>(&self.path).ok().as_ref() != Some(saved) {
            let problem = "it has been edited meanwhile. Start the game again to use it";
            let error = Error::in_file(&self.path, problem);
            self.saved = Err(error.clone());
            return Err(error);
        }
        self.unwritten = Some(self.value.clone());
        write(&self.path, &self.value)?;
        self.unwritten = None;
        self.saved = Ok(self.value.clone());
        Ok(())
    }
}

impl<T: Storable> Drop for Stored<T> {
    fn drop(&mut self) {
        if self.unwritten.take().is_some() {
            // The player has been told of the first failure.
            let _ = self.save();
        }
    }
}

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let text = gemlock_text::normalize_line_ends(&read_text(path, MAX_BYTES)?);
    gemlock_core::ruleset::check_nesting(&text).map_err(|error| Error::in_file(path, error))?;
    toml::from_str::<Version>(&text).and_then(|_| toml::from_str(&text)).map_err(|error| {
        let before = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
        let line = before.matches('\n').count() + 1;
        let is_new = error.message().starts_with("unknown field");
        let hint = if is_new {
            "; if that is no typing mistake, it needs a newer version of Gemlock"
        } else {
            ""
        };
        Error::in_file(path, format_args!("line {line}: {}{hint}", error.message()))
    })
}

pub(crate) fn write(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).map_err(|error| Error::writing(folder, &error))?;
    let text = toml::to_string(value).map_err(|error| Error::in_file(path, error))?;
    Ok(write_private(path, text.as_bytes())?)
}

/// A choice, stored by its name and read in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Named<C>(pub(crate) C);

impl<C: gemlock_core::Choice> Serialize for Named<C> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}

impl<'de, C: gemlock_core::Choice> serde::Deserialize<'de> for Named<C> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        gemlock_cli::parse_choice(&name).map(Self).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_write_that_fails_once_loses_nothing() {
        let home = tempfile::tempdir().unwrap();
        let (folder, path) = (home.path().join("in"), home.path().join("in/a.toml"));
        for is_changed_again in [true, false] {
            std::fs::write(&folder, "a file is in the folder's way").unwrap();
            let mut stored = Stored::<BTreeMap<String, u32>>::open(path.clone());
            stored.value.insert("a".into(), 1);
            assert!(stored.save().is_err());
            assert_eq!(stored.save(), Ok(()), "the same failure is reported once");
            std::fs::remove_file(&folder).unwrap();
            if is_changed_again {
                stored.value.insert("a".into(), 2);
                stored.save().unwrap();
                assert_eq!(std::fs::read_to_string(&path).unwrap(), "a = 2\n");
            } else {
                drop(stored);
                assert_eq!(std::fs::read_to_string(&path).unwrap(), "a = 1\n");
            }
            std::fs::remove_dir_all(&folder).unwrap();
        }
    }
}
