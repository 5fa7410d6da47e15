//! Why online play could not begin or go on.

use std::io;
use std::path::{Path, PathBuf};

use gemlock_net::lobby::{Failure, OrderError};

/// Why online play could not begin or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("{}: this is no identity. Restore it, or delete it to get a new key", .0.display())]
    Identity(PathBuf),
    #[error("{}: the ticket is damaged. Join with the match's invite instead", .0.display())]
    Ticket(PathBuf),
    #[error("{}: the ticket was made by a newer version of Gemlock", .0.display())]
    NewerTicket(PathBuf),
    #[error(
        "{}: the ticket is for a match of an older version of Gemlock, and only that can rejoin it",
        .0.display()
    )]
    OlderTicket(PathBuf),
    #[error(
        "another program is online with the identity in {}. Close it or, for a second player on \
         this machine, set GEMLOCK_HOME to another folder", .0.display()
    )]
    InUse(PathBuf),
    #[error("cannot listen on the network: {0}")]
    Bind(String),
    #[error("to use only a relay, the match needs one, and this is a LAN match")]
    NoRelay,
    #[error(
        "the invite names the relay {0}, which would see your address and may be the host's own. \
         If you trust whoever runs it, add --trust-relay {0}"
    )]
    UntrustedRelay(String),
    #[error(
        "the relay cannot be reached: check its URL and your connection. If your network needs a \
         proxy or has its own certificate authority, set HTTPS_PROXY or SSL_CERT_FILE"
    )]
    RelayUnreachable,
    #[error(
        "the host cannot be reached: check that it is still running, and that you are on its \
         network. On Windows the host's firewall must allow Gemlock, which on a Public network it \
         does not at first. On macOS both of you need the Local Network permission, under Privacy \
         & Security"
    )]
    LanUnreachable,
    #[error("the certificate or its key cannot be used: {0}")]
    Certificate(String),
    #[error(transparent)]
    Lobby(#[from] Failure),
    #[error(transparent)]
    Order(#[from] OrderError),
    #[error(transparent)]
    Spectate(#[from] crate::SpectateError),
    #[error("the match cannot be played: {0}")]
    Session(String),
    #[error("{0}")]
    System(String),
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        |cause| Self::File { path: path.to_owned(), cause }
    }

    pub(crate) fn system(cause: impl ToString) -> Self {
        Self::System(cause.to_string())
    }

    /// iroh's errors say what was tried, and only the innermost says what went wrong.
    pub(crate) fn bind(error: &(dyn std::error::Error + 'static)) -> Self {
        let causes = std::iter::successors(Some(error), |error| error.source());
        Self::Bind(causes.last().unwrap_or(error).to_string())
    }
}
