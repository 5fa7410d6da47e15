//! Tells a text file that a newer version wrote from one that is damaged.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::deserialize::{ErrorKind, from_tree};
use super::{Int, Ruleset, RulesetError, check_nesting, parse};

/// A kind of text file with a format version, such as a save or the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileFormat {
    /// What messages call the file, such as `save`.
    pub file: &'static str,
    /// What messages call the program that wrote it, such as `the game`.
    pub program: &'static str,
    /// The newest version that this build reads.
    pub newest: u32,
}

/// A file's format version is above [`FileFormat::newest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {} was made by a newer version of {}", .0.file, .0.program)]
pub struct NewerVersion(FileFormat);

impl FileFormat {
    /// Refuses a version that is newer than this build reads. Call it before reading the rest of
    /// the file, whose errors would be misleading.
    pub fn check(self, version: u32) -> Result<(), NewerVersion> {
        if version > self.newest { Err(NewerVersion(self)) } else { Ok(()) }
    }

    /// Checks the `format` key of a TOML file, and then reads the file with [`parse`].
    pub fn parse<R: Ruleset>(self, text: &str) -> Result<R, RulesetError> {
        #[derive(serde::Serialize, Deserialize)]
        struct Header {
            format: Int<1, { u32::MAX }>,
        }

        impl Ruleset for Header {}

        self.check(parse::<Header>(text)?.format.get())
            .map_err(|newer| super::locate(text, RulesetError::at("format", newer.to_string())))?;
        parse(text)
    }

    /// For a TOML file that failed to deserialize as `T`: the hint to append to the error, if the
    /// cause is a key or word that a newer version may have added.
    pub fn hint_for<T: DeserializeOwned>(self, text: &str) -> Option<String> {
        check_nesting(text).ok()?;
        from_tree::<T>(toml::from_str(text).ok()?, u16::MAX).err()?.newer_version_hint(self.program)
    }
}

impl RulesetError {
    pub(super) fn newer_version_hint(&self, program: &str) -> Option<String> {
        (self.kind == ErrorKind::UnknownName).then(|| {
            format!("; if that is no typing mistake, it needs a newer version of {program}")
        })
    }
}
