//! How a command ends.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use gemlock_core::{FrameError, SetupError};

use crate::terminal;

/// A command's result. Over several files the greatest counts, so combine them with `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Status {
    /// Exit code 0.
    #[default]
    Fine,
    /// Exit code 3: a replay that is sound, but was cut short.
    CutShort,
    /// Exit code 1: a check failed.
    Failed,
    /// Exit code 2: wrong usage or unreadable input.
    Unusable,
    /// Exit code 125: `git bisect run` should skip this commit.
    Skipped,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Fine => 0,
            Status::Failed => 1,
            Status::Unusable => 2,
            Status::CutShort => 3,
            Status::Skipped => 125,
        })
    }
}

/// Why a command could not do its work at all. It exits with [`Status::Unusable`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// An error that says what was wrong and, if it can, what to do.
    pub fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    /// An error about a file.
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self(format!("{}: {problem}", path.display()))
    }

    /// A file that could not be read.
    pub fn reading(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::in_file(path, "no such file"),
            io::ErrorKind::FileTooLarge | io::ErrorKind::InvalidData => Self::in_file(path, error),
            _ => Self::in_file(path, format_args!("cannot be read: {error}")),
        }
    }

    /// A file that could not be written.
    pub fn writing(path: &Path, error: &io::Error) -> Self {
        Self::in_file(path, format_args!("cannot be written: {error}"))
    }
}

impl From<SetupError> for Error {
    fn from(error: SetupError) -> Self {
        Self::new(error)
    }
}

impl From<FrameError> for Error {
    fn from(error: FrameError) -> Self {
        Self::new(error)
    }
}

/// Prints the error, if there is one, and gives the code for `main` to return.
pub fn exit(result: Result<Status, Error>) -> ExitCode {
    result.inspect_err(|error| terminal::error(error)).unwrap_or(Status::Unusable).into()
}
