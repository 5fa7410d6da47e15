//! A replay that arrives piece by piece.

use std::path::PathBuf;
use std::time::Duration;

use gemlock_core::broadcast::FeedStatus;
use gemlock_core::replay::Replay;

use super::Source;
use super::stall::StallDetector;
use crate::{Error, ReplayFile, Storage};

/// Delivers the bytes of a [`Source`]. Dropping it stops the transfer.
pub trait ReplayChannel {
    /// The next piece, waiting at most `timeout` for it. The first bytes hold the whole header.
    fn receive(&mut self, timeout: Duration) -> Result<Received, Error>;

    /// The time on a monotonic clock.
    fn now(&self) -> Duration;
}

/// What a [`ReplayChannel`] delivers.
pub enum Received {
    /// More of the replay, which may be no bytes at all, and the status that the source reports.
    Piece(Vec<u8>, FeedStatus),
    /// Nothing has come within the timeout.
    Nothing,
    /// Nothing more will come.
    End,
}

/// A file that is delivered in one piece.
struct WholeFile(Option<Vec<u8>>);

impl ReplayChannel for WholeFile {
    fn receive(&mut self, _: Duration) -> Result<Received, Error> {
        Ok(self.0.take().map_or(Received::End, |it| Received::Piece(it, FeedStatus::Unconfirmed)))
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

/// Receives a replay from a [`Source`], and tells whether the match is live, paused or stalled.
pub struct ReplayStream {
    source: Source,
    /// `None` once nothing more will come.
    channel: Option<Box<dyn ReplayChannel>>,
    detector: StallDetector,
}

impl ReplayStream {
    /// Receives `source` through `channel`.
    pub fn new(source: Source, channel: Box<dyn ReplayChannel>) -> Self {
        let detector = StallDetector::new(!source.is_live(), channel.now());
        Self { source, channel: Some(channel), detector }
    }

    /// A file as it is now. Later growth is not followed.
    pub fn of_file(storage: &dyn Storage, path: PathBuf) -> Result<Self, Error> {
        let bytes = ReplayFile::open(storage, &path)?.replay().bytes().to_vec();
        Ok(Self::new(Source::File(path), Box::new(WholeFile(Some(bytes)))))
    }

    /// Where the replay comes from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The next bytes of the replay, or none if none come within `timeout`.
    pub fn next(&mut self, mut timeout: Duration) -> Result<Vec<u8>, Error> {
        while let Some(channel) = &mut self.channel {
            let received = channel.receive(std::mem::take(&mut timeout));
            self.detector.tick(channel.now());
            match received.inspect_err(|_| self.stop())? {
                Received::Piece(bytes, status) => {
                    self.detector.on_report(status, !bytes.is_empty());
                    if !bytes.is_empty() {
                        return Ok(bytes);
                    }
                }
                Received::Nothing => break,
                Received::End => self.stop(),
            }
        }
        Ok(Vec::new())
    }

    /// The replay so far, once its header has come. Go on with [`next`](Self::next).
    pub fn first(&mut self, timeout: Duration) -> Result<Option<Replay>, Error> {
        let bytes = self.next(timeout)?;
        let replay = (!bytes.is_empty() || self.has_ended()).then(|| Replay::from_bytes(bytes));
        replay.transpose().map_err(|error| Error::in_file(self.source.name(), error))
    }

    /// Whether the match is arriving, and why not. Pass the replay so far, once its header has come.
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
        self.channel.is_none()
    }

    /// Stops the transfer.
    pub fn stop(&mut self) {
        self.channel = None;
    }
}
