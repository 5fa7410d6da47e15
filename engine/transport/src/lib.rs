//! Gemlock's netcode on real sockets and the real clock, through iroh.
//!
//! [`Online`] hosts or joins a lobby and plays its matches, on threads of its own. A [`Home`] keeps
//! the player's identity, and the [`Ticket`] back into a match after a crash. [`RelayServer`]
//! serves peers that cannot reach each other, and [`spectate`] follows a match from outside.
//! `docs/online.md` is the manual.

mod addresses;
mod congestion;
mod dialer;
mod driver;
mod endpoint;
mod error;
mod gallery;
#[cfg(test)]
mod gallery_tests;
mod home;
mod interrupt;
mod invite;
mod mesh;
mod online;
#[cfg(test)]
mod online_tests;
mod pairing;
mod paste;
mod play;
mod relay;
mod relay_server;
#[cfg(test)]
mod relay_tests;
mod spectator;
#[cfg(test)]
mod tests;
mod ticket;
mod web;
mod wire;

pub use error::Error;
pub use home::Home;
#[doc(hidden)]
pub use home::write_private;
pub use interrupt::on_interrupt;
pub use invite::{Invite, InviteError};
pub use online::{Hosting, LobbyView, Online, Participant, Report};
pub use play::{Played, Recorder};
pub use relay::Relay;
pub use relay_server::{RelayServer, TlsFiles};
pub use spectator::{Sighting, SpectateError, spectate};
pub use ticket::Ticket;
pub use web::{proxy_for, root_certificates};

/// Bytes from the operating system's generator.
fn random<const N: usize>() -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(Error::system)?;
    Ok(bytes)
}

/// A runtime whose tasks run on one thread of their own, whatever the caller's thread does.
fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(1).thread_name("network").enable_all().build().map_err(Error::system)
}
