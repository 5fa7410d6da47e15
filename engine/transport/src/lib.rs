//! Gemlock's netcode on real sockets and the real clock, through iroh.
//!
//! [`Online`] hosts or joins a lobby and plays its matches, on threads of its own. [`follow`] receives
//! a match from outside. With the feature `relay-server`, `RelayServer` serves peers that cannot reach
//! each other. `docs/online.md` is the manual.
//!
//! The protocol's logic is in `gemlock-runtime`, and a player's files are in `gemlock-store`. Their
//! types that [`Online`] takes and gives are re-exported here.

mod congestion;
mod endpoint;
mod follow;
mod mesh;
mod online;
mod relay;
#[cfg(feature = "relay-server")]
mod relay_server;
#[cfg(all(test, feature = "relay-server"))]
mod relay_tests;
mod spectator;
mod web;

pub use follow::follow;
pub use gemlock_runtime::online::{
    Hosting, Invite, InviteError, LobbyView, OnlineError as Error, Played, Recorder, Relay, Report,
    SpectateError, Ticket,
};
pub use gemlock_store::Home;
use gemlock_store::random;
pub use online::{Online, Participant};
#[cfg(feature = "relay-server")]
pub use relay_server::{RelayServer, TlsFiles};

/// Keeps the innermost cause of iroh's error, since the outer ones only name the operation.
fn bind_error(error: &(dyn std::error::Error + 'static)) -> Error {
    let causes = std::iter::successors(Some(error), |error| error.source());
    Error::Bind(causes.last().unwrap_or(error).to_string())
}

/// A runtime whose tasks run on one thread of their own, whatever the caller's thread does.
fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(1).thread_name("network").enable_all().build().map_err(Error::system)
}
