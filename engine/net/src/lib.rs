//! Gemlock's netcode. It has no sockets and no clock: time and packets go in, and work is polled out.
//!
//! A [`Session`] is one peer of a match. The [`Simulator`] runs several over a seeded, imperfect
//! network, faster than real time. `docs/netcode.md` describes the protocol.

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

mod absence;
mod adaptor;
mod agenda;
mod archive;
mod controls;
mod driver;
mod epoch;
mod finality;
mod link;
pub mod lobby;
mod message;
mod notice;
mod pacing;
mod packet;
mod play;
mod session;
mod simulator;
mod stage;
mod stream;
#[cfg(test)]
mod tests;
mod timers;
mod vote;
mod wait;

pub use agenda::PAUSES_PER_PLAYER;
pub use archive::FinalFrame;
pub use controls::{MAX_QUEUED_COMMANDS, QueueFull};
pub use driver::{Driver, Output};
pub use epoch::{Claim, Reason};
pub use finality::Desync;
pub use gemlock_core::desync::Cause;
pub use notice::{End, Notice, Trouble};
pub use packet::{MAX_PACKET_BYTES, PacketError};
pub use session::{ClaimError, MAX_PARCEL_BYTES, Options, PauseError, Session, SessionError};
pub use simulator::{
    Corruption, Fault, FaultError, FaultKind, Measurements, Profile, Simulator, simulated_identity,
};
pub use stage::SyncMode;
pub use timers::{
    ABSENCE_TIME, DEADLOCK_TIME, FORFEIT_TIME, PATIENCE, PAUSE_TIME, REFEREE_PAUSE_TIME,
};
pub use wait::{Wait, WaitKind};
