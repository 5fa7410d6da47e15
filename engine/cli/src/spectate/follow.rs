//! Follows a match without a window, and says on the terminal why it stands still.

use std::mem::discriminant;
use std::ops::ControlFlow;
use std::time::Duration;

use gemlock_core::Setup;
use gemlock_core::broadcast::FeedStatus;
use gemlock_core::replay::{Replay, Tail};
use gemlock_runtime::watch::Source;
use gemlock_text::{escape, sentence};

use crate::terminal::{self, say};
use crate::{Error, Games, standings};

const POLL: Duration = Duration::from_millis(250);

/// What a command does with the match that it follows.
pub(super) trait Sink {
    /// The replay has begun, or has grown.
    fn on_growth(&mut self, replay: &Replay) -> Result<(), Error>;

    /// Called several times a second, also before the match starts. `Break` stops following.
    fn on_tick(&mut self, _status: &FeedStatus) -> Result<ControlFlow<()>, Error> {
        Ok(ControlFlow::Continue(()))
    }
}

/// Follows until no more will come, or none has for `idle_timeout`. A source that fails on the way
/// is warned of, and leaves the replay cut short.
pub(super) fn follow(
    games: &Games,
    source: Source,
    idle_timeout: Duration,
    sink: &mut impl Sink,
) -> Result<Replay, Error> {
    let mut stream = cfg_select! {
        feature = "online" => gemlock_transport::follow(source)?,
        _ => gemlock_runtime::follow_offline(&crate::Disk, source)?,
    };
    let mut log = StatusLog::default();
    let mut replay = loop {
        if let Some(replay) = stream.first(POLL)? {
            break replay;
        }
        let status = stream.status(None);
        log.note(&status, None);
        if sink.on_tick(&status)?.is_break() || log.was_stopped_on_arrival() {
            return Err(Error::new("stopped before the match began"));
        }
    };
    sink.on_growth(&replay)?;
    if !replay.is_complete() && !idle_timeout.is_zero() {
        say(format_args!("Following: {}", standings::heading(&games.0.relabelled(replay.setup()))));
    }
    while *replay.tail() == Tail::CutShort && !stream.has_ended() {
        let status = stream.status(Some(&replay));
        log.note(&status, Some(replay.setup()));
        let is_idle = stream.idle() >= idle_timeout;
        if is_idle || log.was_stopped_on_arrival() || sink.on_tick(&status)?.is_break() {
            break;
        }
        let bytes =
            stream.next(POLL).inspect_err(|error| terminal::warn(error)).unwrap_or_default();
        if !bytes.is_empty() {
            replay.extend(&bytes).map_err(|error| Error::in_file(stream.source().name(), error))?;
            sink.on_growth(&replay)?;
        }
    }
    Ok(replay)
}

/// Prints a line for each change of status.
#[derive(Default)]
struct StatusLog {
    /// The last reason that was printed, until the match is live again.
    told: Option<FeedStatus>,
    has_seen_sender: bool,
}

impl StatusLog {
    fn note(&mut self, status: &FeedStatus, setup: Option<&Setup>) {
        self.has_seen_sender |= status.is_live() || *status == FeedStatus::Stalled;
        if *status == FeedStatus::Live && self.told.take().is_some() && setup.is_some() {
            say("Live again");
        }
        let is_told = self.told.as_ref().is_some_and(|told| match status {
            FeedStatus::Retrying(_) => discriminant(told) == discriminant(status),
            _ => told == status,
        });
        if let Some(reason) = status.explain(setup).filter(|_| !is_told) {
            match status {
                FeedStatus::Paused(_) => say(sentence(&escape(reason))),
                _ => terminal::warn(reason),
            }
            self.told = Some(status.clone());
        }
    }

    /// A broadcast that was stopped before we came is read once, like a file.
    fn was_stopped_on_arrival(&self) -> bool {
        !self.has_seen_sender && self.told == Some(FeedStatus::Stopped)
    }
}
