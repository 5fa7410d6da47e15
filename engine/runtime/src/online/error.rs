//! Why online play could not begin or go on.

use std::path::PathBuf;

use gemlock_net::lobby::{Failure, OrderError};

/// Why online play could not begin or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum OnlineError {
    #[error(transparent)]
    File(#[from] crate::Error),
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
    Spectate(#[from] SpectateError),
    #[error("the match cannot be played: {0}")]
    Session(String),
    #[error("{0}")]
    System(String),
}

/// Why a spectator gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum SpectateError {
    #[error("the player whose invite this is cannot be reached: ask another for theirs")]
    Unreachable,
    #[error("no player can be reached any more")]
    Deserted,
    #[error("the invite is not for the match that runs there")]
    WrongInvite,
    #[error("every player feeds as many spectators as it can: ask for a broadcast")]
    Full,
    #[error("the players have another protocol version: you and they need the same")]
    OtherVersion,
    #[error("what the players send is no replay")]
    Garbled,
}

impl OnlineError {
    /// A failure of the operating system, such as a thread that cannot start.
    pub fn system(cause: impl ToString) -> Self {
        Self::System(cause.to_string())
    }
}

impl From<OnlineError> for crate::Error {
    fn from(error: OnlineError) -> Self {
        Self::new(error)
    }
}
