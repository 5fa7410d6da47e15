//! All that the screens need of the machine that they run on.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use gemlock_core::Game;

use crate::online::{Connector, Invite, OnlineClient, OnlineRequest, Played};
use crate::task::InlineJob;
use crate::watch::{ReplayStream, Source};
use crate::{Error, Job, MemoryStorage, Storage, Task};

/// The files, randomness, time and threads of a machine. Going online needs a generic function, so it
/// has a trait of its own, [`Connector`].
pub trait Platform {
    /// The file system.
    fn storage(&self) -> Arc<dyn Storage>;

    /// The user's folder within it, which may not exist yet.
    fn folder(&self) -> &Path;

    /// The file that a text names, in any form in which file managers copy one.
    fn pasted_path(&self, text: &str) -> PathBuf {
        text.trim().into()
    }

    /// Bytes for a seed or a match's id.
    fn random(&self) -> Result<[u8; 16], Error>;

    /// The time since the Unix epoch.
    fn unix_time(&self) -> Duration;

    /// Starts a task. `name` is for a debugger's list of threads.
    fn spawn(&self, name: &str, task: Box<dyn Task>) -> Result<Box<dyn Job>, Error>;

    /// Whether it can host, join and watch online matches.
    fn has_network(&self) -> bool {
        false
    }

    /// Starts to receive a replay or a live match.
    fn follow(&self, source: Source) -> Result<ReplayStream, Error> {
        follow_offline(&*self.storage(), source)
    }

    /// The invite of an online match that the user has not played to its end.
    fn unfinished_match(&self) -> Option<Invite> {
        None
    }

    /// Discards the ticket to that match.
    fn forget_unfinished_match(&self) {}

    /// Writes a referee's result beside its replay.
    fn store_result(&self, _played: &Played) -> Result<(), Error> {
        Err(offline())
    }
}

/// A platform with its files in memory, no threads and no network. Its calendar stands still, and its
/// randomness follows from a seed, so that a run can be repeated.
pub struct MemoryPlatform {
    storage: Arc<MemoryStorage>,
    randomness: RefCell<blake3::OutputReader>,
}

impl MemoryPlatform {
    /// A platform on these files. The user's folder is `home`.
    pub fn new(storage: Arc<MemoryStorage>, seed: u64) -> Self {
        let randomness = blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof();
        Self { storage, randomness: RefCell::new(randomness) }
    }
}

impl Platform for MemoryPlatform {
    fn storage(&self) -> Arc<dyn Storage> {
        self.storage.clone()
    }

    fn folder(&self) -> &Path {
        Path::new("home")
    }

    fn random(&self) -> Result<[u8; 16], Error> {
        let mut bytes = [0; 16];
        self.randomness.borrow_mut().fill(&mut bytes);
        Ok(bytes)
    }

    fn unix_time(&self) -> Duration {
        Duration::ZERO
    }

    fn spawn(&self, _: &str, task: Box<dyn Task>) -> Result<Box<dyn Job>, Error> {
        Ok(Box::new(InlineJob(Some(task))))
    }
}

/// The [`Connector`] of a program without a network.
pub struct Offline;

impl Connector for Offline {
    fn connect<G: Game>(_: &Path, _: OnlineRequest) -> Result<Box<dyn OnlineClient<G>>, Error> {
        Err(offline())
    }
}

/// [`Platform::follow`] without a network: it reads a file as it is now, and refuses all else.
pub fn follow_offline(storage: &dyn Storage, source: Source) -> Result<ReplayStream, Error> {
    let Source::File(path) = source else { return Err(offline()) };
    ReplayStream::of_file(storage, path)
}

fn offline() -> Error {
    Error::new("this program has no network")
}
