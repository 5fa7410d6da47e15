//! A replay that arrives while something else goes on.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use gemlock_core::replay::Replay;

use super::Source;
use crate::Error;

/// The follower waits while so many pieces are not taken.
const MAX_QUEUED: usize = 64;

enum News {
    Bytes(Vec<u8>),
    Trouble(String),
    Failure(Error),
}

/// Follows a [`Source`] on a thread of its own, which ends soon after this is dropped.
pub struct Incoming {
    source: Source,
    news: Option<Receiver<News>>,
    trouble: Option<String>,
}

impl Incoming {
    /// Starts to follow.
    pub fn new(source: Source) -> Result<Self, Error> {
        let ((sender, news), followed) = (mpsc::sync_channel(MAX_QUEUED), source.clone());
        let follow = move || {
            let result = followed.follow(&mut |piece| {
                let news = piece.map_or_else(
                    |trouble| News::Trouble(trouble.into()),
                    |bytes| News::Bytes(bytes.into()),
                );
                sender.send(news).is_ok()
            });
            result.map_err(|error| sender.send(News::Failure(error)).ok())
        };
        std::thread::Builder::new().name("follower".into()).spawn(follow).map_err(Error::new)?;
        Ok(Self { source, news: Some(news), trouble: None })
    }

    /// What it follows.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The next bytes of the replay, or none if none come within the time. The first hold its header.
    pub fn next(&mut self, wait: Duration) -> Result<Vec<u8>, Error> {
        let mut wait = Some(wait);
        while let Some(news) = &self.news {
            match news.recv_timeout(wait.take().unwrap_or_default()) {
                Ok(News::Bytes(bytes)) => {
                    self.trouble = None;
                    if !bytes.is_empty() {
                        return Ok(bytes);
                    }
                }
                Ok(News::Trouble(trouble)) => self.trouble = Some(trouble),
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

    /// Why nothing comes at the moment. It keeps trying.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    /// Whether nothing more will come.
    pub fn has_ended(&self) -> bool {
        self.news.is_none()
    }

    /// Takes no more.
    pub fn stop(&mut self) {
        (self.news, self.trouble) = (None, None);
    }
}
