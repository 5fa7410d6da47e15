//! A replay that arrives while something else goes on.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use gemlock_core::broadcast::FeedStatus;
use gemlock_core::replay::Replay;

use super::Source;
use super::stall::StallDetector;
use crate::Error;

/// The follower waits while so many pieces are not taken.
const MAX_QUEUED: usize = 64;

enum News {
    /// More of the replay, which may be nothing.
    Piece(Vec<u8>, FeedStatus),
    Failure(Error),
}

/// Follows a [`Source`] on a thread of its own, which ends soon after this is dropped.
pub struct Incoming {
    source: Source,
    news: Option<Receiver<News>>,
    detector: StallDetector,
}

impl Incoming {
    /// Starts to follow.
    pub fn new(source: Source) -> Result<Self, Error> {
        let ((sender, news), followed) = (mpsc::sync_channel(MAX_QUEUED), source.clone());
        let follow = move || {
            let result = followed.follow(&mut |bytes, status| {
                sender.send(News::Piece(bytes.into(), status)).is_ok()
            });
            result.map_err(|error| sender.send(News::Failure(error)).ok())
        };
        std::thread::Builder::new().name("follower".into()).spawn(follow).map_err(Error::new)?;
        let detector = StallDetector::new(!source.is_live(), Instant::now());
        Ok(Self { source, news: Some(news), detector })
    }

    /// What it follows.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The next bytes of the replay, or none if none come within the time. The first hold its header.
    pub fn next(&mut self, wait: Duration) -> Result<Vec<u8>, Error> {
        let mut wait = Some(wait);
        while let Some(news) = &self.news {
            let received = news.recv_timeout(wait.take().unwrap_or_default());
            self.detector.tick(Instant::now());
            match received {
                Ok(News::Piece(bytes, status)) => {
                    self.detector.on_report(status, !bytes.is_empty());
                    if !bytes.is_empty() {
                        return Ok(bytes);
                    }
                }
                Ok(News::Failure(error)) => {
                    self.stop();
                    return Err(error);
                }
                Err(RecvTimeoutError::Disconnected) => self.stop(),
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        Ok(Vec::new())
    }

    /// The replay so far, once its header has come. Go on with [`next`](Self::next).
    pub fn first(&mut self, wait: Duration) -> Result<Option<Replay>, Error> {
        let bytes = self.next(wait)?;
        let replay = (!bytes.is_empty() || self.has_ended()).then(|| Replay::from_bytes(bytes));
        replay.transpose().map_err(|error| Error::in_file(self.source.name(), error))
    }

    /// Whether the match is arriving, and why not. Pass all of the replay that has come, once its
    /// header has.
    pub fn status(&mut self, replay: Option<&Replay>) -> FeedStatus {
        match replay {
            Some(replay) => self.detector.status(replay),
            None => self.detector.reported().clone(),
        }
    }

    /// How long nothing has come. It starts again after a pause, and when this program wakes up.
    pub fn idle(&self) -> Duration {
        self.detector.idle()
    }

    /// Whether nothing more will come.
    pub fn has_ended(&self) -> bool {
        self.news.is_none()
    }

    /// Takes no more.
    pub fn stop(&mut self) {
        self.news = None;
    }
}
