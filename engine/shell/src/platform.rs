//! The screens' [`Platform`] on a desktop: the disk, threads, the system's clock and iroh.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, UNIX_EPOCH};

use gemlock_core::Game;
use gemlock_runtime::online::{Connector, Invite, OnlineClient, OnlineRequest, Played};
use gemlock_runtime::watch::{ReplayStream, Source};
use gemlock_runtime::{Error, Job, Platform, Storage, Task};
use gemlock_store::{Disk, Home};

pub(crate) struct Desktop {
    pub(crate) folder: PathBuf,
}

impl Platform for Desktop {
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
        Ok(gemlock_store::random()?)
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

    fn follow(&self, source: Source) -> Result<ReplayStream, Error> {
        gemlock_transport::follow(source)
    }

    fn unfinished_match(&self) -> Option<Invite> {
        Some(Home::open(&self.folder).ok()?.ticket().ok()??.invite().clone())
    }

    fn forget_unfinished_match(&self) {
        if let Ok(home) = Home::open(&self.folder) {
            home.discard_ticket();
        }
    }

    fn store_result(&self, played: &Played) -> Result<(), Error> {
        gemlock_cli::write_result(played).map(drop)
    }
}

impl Connector for Desktop {
    fn connect<G: Game>(
        user_folder: &Path,
        request: OnlineRequest,
    ) -> Result<Box<dyn OnlineClient<G>>, Error> {
        Ok(Box::new(gemlock_cli::go_online::<G>(user_folder, request)?))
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
