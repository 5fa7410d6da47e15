//! Follows a growing file, a broadcast or a live match, on a thread of its own.

mod http;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::net::SocketAddr;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use gemlock_core::broadcast::{FeedStatus, Follower};
use gemlock_core::replay::MAX_BYTES;
use gemlock_runtime::watch::{Received, ReplayChannel, ReplayStream, Source};
use gemlock_runtime::{Error, ReplayFile};
use gemlock_store::Disk;

use self::http::HttpClient;
use crate::Invite;
use crate::spectator::{SpectatorEvent, spectate};

const FILE_POLL_INTERVAL: Duration = Duration::from_millis(200);
/// This much of a growing file's start must stay the same. It holds the match's id.
const KNOWN_BYTES: usize = 256;
/// The thread waits while this many pieces have not been received.
const MAX_QUEUED_PIECES: usize = 64;

/// Receives the replay's next bytes, if any, and the source's status. Returns whether to go on.
type Deliver<'a> = &'a mut dyn FnMut(&[u8], FeedStatus) -> bool;

/// Starts to receive a replay. The thread ends soon after the stream is dropped.
pub fn follow(source: Source) -> Result<ReplayStream, Error> {
    let ((sender, pieces), followed) = (mpsc::sync_channel(MAX_QUEUED_PIECES), source.clone());
    let run = move || {
        let deliver: Deliver<'_> =
            &mut |bytes, status| sender.send(Ok(Received::Piece(bytes.into(), status))).is_ok();
        let result = match &followed {
            Source::File(path) => follow_file(path, deliver),
            Source::Url(url) => follow_url(url, deliver),
            Source::Invite(invite, bind) => follow_invite(invite, *bind, deliver),
        };
        let _ = sender.send(result.map(|()| Received::End));
    };
    std::thread::Builder::new().name("follower".into()).spawn(run).map_err(Error::new)?;
    Ok(ReplayStream::new(source, Box::new(ThreadChannel { pieces, started: Instant::now() })))
}

struct ThreadChannel {
    pieces: Receiver<Result<Received, Error>>,
    started: Instant,
}

impl ReplayChannel for ThreadChannel {
    fn receive(&mut self, timeout: Duration) -> Result<Received, Error> {
        self.pieces.recv_timeout(timeout).unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => Ok(Received::Nothing),
            RecvTimeoutError::Disconnected => Ok(Received::End),
        })
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}

fn follow_invite(
    invite: &Invite,
    bind: Option<SocketAddr>,
    deliver: Deliver<'_>,
) -> Result<(), Error> {
    // The status of the last heartbeat also holds for the bytes after it.
    let mut status = FeedStatus::Live;
    let on_event = |event: SpectatorEvent<'_>| {
        status = match event {
            SpectatorEvent::Bytes(bytes) => return deliver(bytes, status.clone()),
            SpectatorEvent::Searching => {
                return deliver(&[], FeedStatus::Retrying("calling the players".into()));
            }
            SpectatorEvent::Paused(peer) => FeedStatus::Paused(peer),
            SpectatorEvent::Heartbeat => FeedStatus::Live,
        };
        deliver(&[], status.clone())
    };
    Ok(spectate(invite, bind, on_event)?)
}

/// A peer that rejoins writes its replay afresh, with the same bytes. So the path is opened anew each
/// time, and a file that is missing or shorter is waited for.
fn follow_file(path: &Path, deliver: Deliver<'_>) -> Result<(), Error> {
    let first = ReplayFile::open(&Disk, path)?;
    let (mut new, mut size) = (first.replay().bytes().to_vec(), 0);
    let known = new[..new.len().min(KNOWN_BYTES)].to_vec();
    let is_growing = !first.replay().is_complete() && path.is_file();
    drop(first);
    let mut status = FeedStatus::Unconfirmed;
    while deliver(&new, status.clone()) && is_growing {
        size += std::mem::take(&mut new).len();
        sleep(FILE_POLL_INTERVAL);
        let Ok(mut file) = File::open(path) else { continue };
        let mut start = vec![0; known.len()];
        if file.read_exact(&mut start).is_ok() && start != known {
            return Err(Error::in_file(path, "another match has taken its place"));
        }
        let read = file
            .seek(SeekFrom::Start(size as u64))
            .and_then(|_| file.take(MAX_BYTES as u64).read_to_end(&mut new));
        read.map_err(|error| Error::reading(path, &error))?;
        if !new.is_empty() {
            status = FeedStatus::Live;
        }
    }
    Ok(())
}

fn follow_url(url: &str, deliver: Deliver<'_>) -> Result<(), Error> {
    let client = HttpClient::new(url)?;
    let mut follower = Follower::new(url, None).map_err(Error::new)?;
    let (started, mut status) = (Instant::now(), FeedStatus::Unconfirmed);
    while let Some(request) = follower.request() {
        sleep(request.wait);
        let body = client.get(&request);
        let bytes = follower.on_response(body, started.elapsed()).map_err(Error::new)?;
        // While old segments are being fetched, the follower's status is newer than their bytes.
        let is_catching_up = follower.request().is_some_and(|next| next.wait.is_zero());
        if !is_catching_up {
            status = follower.status();
        }
        if !deliver(&bytes, status.clone()) {
            break;
        }
    }
    Ok(())
}
