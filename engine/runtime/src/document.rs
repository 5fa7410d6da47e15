//! Values that are kept as TOML files in the user's folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gemlock_core::Choice;
use gemlock_core::ruleset::{self, FileFormat};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Access, Error, Storage};

const fn file_format(newest: u32) -> FileFormat {
    FileFormat { file: "file", program: "Gemlock", newest }
}

/// The key `format` of every such file. It may be left out. Any version up to `NEWEST` is read, and
/// `NEWEST` is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct FormatVersion<const NEWEST: u32 = 1>(());

impl<const NEWEST: u32> From<FormatVersion<NEWEST>> for u32 {
    fn from(_: FormatVersion<NEWEST>) -> Self {
        NEWEST
    }
}

impl<const NEWEST: u32> TryFrom<u32> for FormatVersion<NEWEST> {
    type Error = String;

    fn try_from(format: u32) -> Result<Self, Self::Error> {
        match format {
            0 => Err("formats start at 1".into()),
            _ => file_format(NEWEST).check(format).map(Self).map_err(|newer| newer.to_string()),
        }
    }
}

/// Parsed before the rest of a file, so that a newer one is told from a damaged one.
#[derive(Deserialize)]
struct Header<const NEWEST: u32> {
    #[serde(default, rename = "format")]
    _format: FormatVersion<NEWEST>,
}

/// A value and its file. The file is never overwritten if it cannot be read, or if someone else has
/// edited it. `NEWEST` is that of its [`FormatVersion`].
pub struct Document<T: Clone + PartialEq + Serialize + DeserializeOwned, const NEWEST: u32 = 1> {
    /// The present value. It is the default if the file is missing or cannot be read.
    pub value: T,
    storage: Arc<dyn Storage>,
    path: PathBuf,
    /// What the file holds.
    saved: Result<T, Error>,
    /// The value whose write failed last.
    unwritten: Option<T>,
}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned, const NEWEST: u32> Document<T, NEWEST> {
    /// Reads the file, if there is one.
    pub fn open(storage: Arc<dyn Storage>, path: PathBuf) -> Self
    where
        T: Default,
    {
        let saved = if storage.exists(&path) {
            read_up_to::<T, NEWEST>(&*storage, &path)
        } else {
            Ok(T::default())
        };
        Self { value: saved.clone().unwrap_or_default(), storage, path, saved, unwritten: None }
    }

    /// Why changes are not saved, if they are not.
    pub fn problem(&self) -> Option<String> {
        let error = self.saved.as_ref().err()?;
        Some(format!("{error}\nUntil that is mended, changes to this file are not kept."))
    }

    /// Writes the value if it has changed. A failed write is reported once, and retried with the next
    /// change and on drop.
    pub fn save(&mut self) -> Result<(), Error> {
        let (Ok(saved), storage) = (&self.saved, &*self.storage) else { return Ok(()) };
        if *saved == self.value || self.unwritten.as_ref() == Some(&self.value) {
            return Ok(());
        }
        if storage.exists(&self.path)
            && read_up_to::<T, NEWEST>(storage, &self.path).ok().as_ref() != Some(saved)
        {
            let problem = "it has been edited meanwhile. Start the game again to use it";
            let error = Error::in_file(&self.path, problem);
            self.saved = Err(error.clone());
            return Err(error);
        }
        self.unwritten = Some(self.value.clone());
        write_toml(storage, &self.path, &self.value)?;
        self.unwritten = None;
        self.saved = Ok(self.value.clone());
        Ok(())
    }
}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned, const NEWEST: u32> Drop
    for Document<T, NEWEST>
{
    fn drop(&mut self) {
        if self.unwritten.take().is_some() {
            // The first failure has been reported.
            let _ = self.save();
        }
    }
}

/// Reads a TOML file whose [`FormatVersion`] is 1. An error names the line.
pub fn read_toml<T: DeserializeOwned>(storage: &dyn Storage, path: &Path) -> Result<T, Error> {
    read_up_to::<T, 1>(storage, path)
}

fn read_up_to<T: DeserializeOwned, const NEWEST: u32>(
    storage: &dyn Storage,
    path: &Path,
) -> Result<T, Error> {
    let text = gemlock_text::normalize_line_ends(&storage.read_text(path, ruleset::MAX_BYTES)?);
    ruleset::check_nesting(&text).map_err(|error| Error::in_file(path, error))?;
    toml::from_str::<Header<NEWEST>>(&text).and_then(|_| toml::from_str(&text)).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let line = text[..text.floor_char_boundary(span.start)].matches('\n').count() + 1;
        let hint = file_format(NEWEST).hint_for::<T>(&text).unwrap_or_default();
        Error::in_file(path, format_args!("line {line}: {}{hint}", error.message()))
    })
}

pub(crate) fn write_toml(
    storage: &dyn Storage,
    path: &Path,
    value: &impl Serialize,
) -> Result<(), Error> {
    let text = toml::to_string(value).map_err(|error| Error::in_file(path, error))?;
    storage.write(path, text.as_bytes(), Access::Private)
}

/// A [`Choice`] that is stored by its name, and read in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByName<C>(pub C);

impl<C: Choice> Serialize for ByName<C> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}

impl<'de, C: Choice> Deserialize<'de> for ByName<C> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        parse_choice(&name).map(Self).map_err(serde::de::Error::custom)
    }
}

/// Reads one of a [`Choice`]'s names in any letter case. It serves as a clap `value_parser`.
pub fn parse_choice<C: Choice>(text: &str) -> Result<C, String> {
    C::from_name(text.trim()).ok_or_else(|| format!("expected one of {}", C::NAMES.join(", ")))
}
