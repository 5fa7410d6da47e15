//! The error that commands and screens report to the user.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use gemlock_core::{FrameError, SetupError};

/// Why a command or a screen could not do its work. The message is meant for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum Error {
    #[error("{}: no such file", .0.display())]
    NotFound(PathBuf),
    #[error("{}: cannot be read: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("{}: cannot be written: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: String },
    #[error("{}: it is open in another window", .0.display())]
    InUse(PathBuf),
    #[error("{}: {problem}", path.display())]
    InFile { path: PathBuf, problem: String },
    #[error("this build has no game {name:?}, only {}", known.join(", "))]
    UnknownGame { name: String, known: Vec<&'static str> },
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Frame(#[from] FrameError),
    #[error("{0}")]
    Other(String),
}

impl Error {
    /// An error that says what was wrong and, if it can, what to do.
    pub fn new(message: impl Display) -> Self {
        Self::Other(message.to_string())
    }

    /// A problem with a file's contents or kind.
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::InFile { path: path.to_owned(), problem: problem.to_string() }
    }

    /// A file that could not be read or locked.
    pub fn reading(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
                Self::NotFound(path.to_owned())
            }
            io::ErrorKind::WouldBlock => Self::InUse(path.to_owned()),
            _ => Self::Unreadable { path: path.to_owned(), cause: error.to_string() },
        }
    }

    /// A file that could not be written.
    pub fn writing(path: &Path, error: &io::Error) -> Self {
        Self::Unwritable { path: path.to_owned(), cause: error.to_string() }
    }
}
