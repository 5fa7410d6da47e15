//! The [`Platform`] of a desktop: the disk, threads and the system's clock.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, UNIX_EPOCH};

use gemlock_runtime::online::{Invite, Played};
use gemlock_runtime::watch::{ReplayStream, Source};
use gemlock_runtime::{Error, Job, Platform, Storage, Task, follow_offline};

use crate::{Disk, Home};

/// The disk, threads and the system's clock. It has a network only if it is given one.
pub struct NativePlatform {
    /// The user's folder.
    pub folder: PathBuf,
    /// What it does online.
    pub network: Option<NetworkServices>,
}

/// The parts of a [`Platform`] that the crates above this one provide.
#[derive(Clone, Copy)]
pub struct NetworkServices {
    /// [`Platform::follow`].
    pub follow: fn(Source) -> Result<ReplayStream, Error>,
    /// [`Platform::store_result`].
    pub store_result: fn(&Played) -> Result<(), Error>,
}

impl Platform for NativePlatform {
    fn storage(&self) -> Arc<dyn Storage> {
        Arc::new(Disk)
    }

    fn folder(&self) -> &Path {
        &self.folder
    }

    /// File managers copy a file as its path, as its path in quotes, or as a `file:` URL.
    fn pasted_path(&self, text: &str) -> PathBuf {
        let text = text.trim();
        let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
        let text = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text);
        let from_url = url::Url::parse(text).ok().filter(|url| url.scheme() == "file");
        let from_home = || Some(std::env::home_dir()?.join(text.strip_prefix("~/")?));
        from_url.and_then(|url| url.to_file_path().ok()).or_else(from_home).unwrap_or(text.into())
    }

    fn random(&self) -> Result<[u8; 16], Error> {
        Ok(crate::random()?)
    }

    fn unix_time(&self) -> Duration {
        UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn spawn(&self, name: &str, mut task: Box<dyn Task>) -> Result<Box<dyn Job>, Error> {
        let run = move || {
            let started = Instant::now();
            while let Some(wait) = task.poll(started.elapsed()) {
                thread::sleep(wait);
            }
        };
        let thread = thread::Builder::new().name(name.into()).spawn(run).map_err(Error::new)?;
        Ok(Box::new(ThreadJob(thread)))
    }

    fn has_network(&self) -> bool {
        self.network.is_some()
    }

    fn follow(&self, source: Source) -> Result<ReplayStream, Error> {
        match self.network {
            Some(network) => (network.follow)(source),
            None => follow_offline(&Disk, source),
        }
    }

    fn unfinished_match(&self) -> Option<Invite> {
        self.network?;
        Some(Home::open(&self.folder).ok()?.ticket().ok()??.invite().clone())
    }

    fn forget_unfinished_match(&self) {
        if let Ok(home) = Home::open(&self.folder) {
            home.discard_ticket();
        }
    }

    fn store_result(&self, played: &Played) -> Result<(), Error> {
        self.network.map_or(Ok(()), |network| (network.store_result)(played))
    }
}

struct ThreadJob(JoinHandle<()>);

impl Job for ThreadJob {
    fn is_running(&mut self, _: Duration) -> bool {
        !self.0.is_finished()
    }

    fn join(self: Box<Self>) {
        // The task's owner notices a panic by the result that is missing.
        let _ = self.0.join();
    }
}
