//! Replay files: a setup and its confirmed inputs, append-only and checked to the last byte.
//!
//! [`ReplayWriter`] records, [`Replay`] reads without knowing the game, [`Playback`] rebuilds the
//! match frame by frame, and [`verify`] does that to the end. A [`SeekableReplay`] jumps to any frame, and an
//! [`InputPrefix`] lets a new match continue from one. `docs/replay-format.md` has the format.

mod block;
mod certificate;
mod chunk;
mod header;
mod log;
mod playback;
mod prefix;
mod reader;
mod seekable;
#[cfg(test)]
mod tests;
mod writer;

pub use certificate::{Attestation, Certificate, Charter, MAX_EPOCHS};
#[doc(hidden)]
pub use certificate::{EpochId, Statement};
pub(crate) use log::LogPosition;
pub use log::{Entry, Log};
pub(crate) use playback::Verifier;
pub use playback::{Mismatch, Playback, Verdict, verify};
pub use prefix::{InputPrefix, PrefixError};
pub use reader::{Footer, Replay, ReplayError, Tail};
pub use seekable::SeekableReplay;
pub use writer::ReplayWriter;

/// The version of the format that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u16 = 2;

/// The largest replay that is read or written.
pub const MAX_BYTES: usize = 64 << 20;
