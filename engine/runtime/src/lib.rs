//! Runs matches without threads, sockets, files or a clock, so that the window, a browser and a server
//! can share the code. Whatever touches the outside world comes in through a trait:
//!
//! | Trait | Provides | Implemented by |
//! |---|---|---|
//! | [`Storage`] | Files | `gemlock_store::Disk`, [`MemoryStorage`] |
//! | [`online::Network`] | Connections to peers and spectators | `gemlock-transport` |
//! | [`online::TicketStore`], [`online::Recorder`] | What an online peer persists | `gemlock-store` |
//! | [`watch::ReplayChannel`] | The bytes of a replay that is still arriving | `gemlock-transport` |
//! | [`Platform`] | All that the screens need | `gemlock_store::NativePlatform`, [`MemoryPlatform`] |
//!
//! A screen plays any match, [`local`] or [`online`], through the trait [`Match`]. A program lists its
//! games in a [`GameTable`]. One that has its own window plays a match through a [`Runner`].

mod document;
mod error;
mod events;
mod games;
pub mod local;
mod match_handle;
mod match_options;
mod motion;
pub mod online;
mod platform;
mod preview;
mod recording;
mod replay_file;
mod runner;
mod storage;
mod task;
pub mod watch;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use document::{ByName, Document, FormatVersion, parse_choice, read_toml};
pub use error::Error;
pub use events::select_events;
pub use games::{GameEntry, GameTable};
pub use match_handle::{Match, MatchControl, MatchPhase, MatchStatus, Presence, Trouble};
pub use match_options::{MatchOptions, RulesText};
pub use motion::Motion;
pub use platform::{MemoryPlatform, Offline, Platform, follow_offline};
pub use preview::Preview;
pub use recording::{Recording, claim_replay_name, claim_replay_path, replay_folder, result_path};
pub use replay_file::ReplayFile;
pub use runner::{News, Runner};
pub use storage::{Access, FileInfo, FileLock, MemoryStorage, Storage};
pub use task::{Background, Job, Task};

/// Locks a mutex even if it is poisoned: a panic in the window must not end the match's thread too.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
