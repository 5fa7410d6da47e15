//! Gemlock's netcode. It has no sockets and no clock: time and packets go in, and work is polled out.
//!
//! A [`Session`] is one peer of a match. The [`Simulator`] runs several over a seeded, imperfect
//! network, faster than real time. `docs/netcode.md` describes the protocol.

#![deny(clippy::float_arithmetic)]

mod adaptor;
mod controls;
mod finality;
mod link;
mod log;
mod pacing;
mod packet;
mod session;
mod simulator;
mod stage;
#[cfg(test)]
mod tests;

pub use controls::{MAX_QUEUED_COMMANDS, QueueFull};
pub use finality::{Cause, Desync};
pub use packet::{MAX_PACKET_BYTES, PacketError};
pub use session::{End, FinalFrame, Options, Session};
pub use simulator::{Measurements, Profile, Simulator};
pub use stage::SyncMode;
