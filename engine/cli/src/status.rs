//! How a command ends.

use std::process::ExitCode;

use crate::{Error, terminal};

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

/// Prints the error, if there is one, and gives the code for `main` to return. An error
/// exits with [`Status::Unusable`].
pub fn exit(result: Result<Status, Error>) -> ExitCode {
    let status = result.unwrap_or_else(|error| {
        tracing::error!("{}", terminal::escape(&error));
        terminal::error(error);
        Status::Unusable
    });
    status.into()
}
