//! Gemlock's netcode. It has no sockets and no clock: time and packets go in, and work is polled
//! out.
//!
//! A [`Session`] is one peer of a match. The [`Simulator`] runs several over a seeded, imperfect
//! network, faster than real time. `docs/netcode.md` and `docs/membership.md` describe the
//! protocol.
//!
//! `session` coordinates the components in `protocol`. Below both lie the layers that know nothing
//! of a session: `packet` and `link` for the wire, `frame_sync` and `finality` for frames, and
//! `epoch` and `paxos` for membership.

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

mod absence;
mod adaptor;
mod cadence;
mod driver;
mod epoch;
mod final_log;
mod finality;
mod frame_sync;
mod input_delay;
mod input_queue;
mod link;
pub mod lobby;
mod local_turns;
mod message;
mod notice;
mod options;
mod pacing;
mod packet;
mod paxos;
mod prediction;
mod protocol;
mod rate_limit;
mod schedule;
mod session;
mod silence;
mod simulator;
mod stats;
#[cfg(test)]
mod tests;
mod timers;
mod turn;
mod wait;

pub use driver::{Driver, Output};
pub use epoch::{Claim, Reason};
pub use final_log::FinalFrame;
pub use finality::Desync;
pub use gemlock_core::desync::Cause;
pub use input_delay::{InputDelay, InputDelayError};
pub use input_queue::{MAX_QUEUED_COMMANDS, SubmitError};
pub use notice::{End, Notice, Trouble};
pub use options::Options;
pub use packet::{MAX_PACKET_BYTES, PacketError};
pub use prediction::SyncMode;
pub use protocol::claims::ClaimError;
pub use protocol::pauses::PauseError;
pub use protocol::recovery::MAX_PARCEL_BYTES;
#[doc(hidden)]
pub use rate_limit::RateLimit;
pub use schedule::PAUSES_PER_PLAYER;
pub use session::{Session, SessionError};
pub use simulator::{
    Conditions, ConditionsError, Corruption, Fault, FaultError, FaultKind, Measurements, Profile,
    Simulator, simulated_identity,
};
pub use stats::NetStats;
pub use timers::{
    ABANDON_TIMEOUT, ABSENCE_TIME, DEADLOCK_TIME, FORFEIT_TIME, PAUSE_TIME, REFEREE_PAUSE_TIME,
};
pub use wait::{Wait, WaitKind};
