//! Tracks when the match last made progress. Most timeouts count from there.

use std::time::Duration;

use gemlock_core::{Frame, Game};

use super::Context;
use crate::timers::{QUIET_TIMEOUT, RESULT_TIMEOUT};

#[derive(Clone, Copy, Default)]
pub(crate) struct Liveness {
    /// When a frame last became final, or the match was last in a valid pause.
    progress_at: Duration,
    /// When we last played a frame, final or not.
    moved_at: Duration,
    last_final: Frame,
    /// Since when the match's last frame has been confirmed here.
    at_end_since: Option<Duration>,
}

impl Liveness {
    /// The state after one more tick. `has_moved` says whether that tick played a frame.
    pub(crate) fn after_tick<G: Game>(self, cx: &Context<G>, has_moved: bool) -> Self {
        let (now, last_final) = (cx.now(), cx.last_final());
        let has_progress = if cx.is_member() {
            last_final > self.last_final || cx.pauses.is_within_budget() && cx.reaches_majority()
        } else {
            // Contact alone is not enough: if all peers were restarted, none has a state to play
            // from.
            (cx.other_members() - cx.links.silent()).iter().any(|peer| cx.is_playing(peer))
        };
        let is_at_end = cx.membership.has_state() && cx.sync.is_at_end();
        Self {
            progress_at: if has_progress { now } else { self.progress_at },
            moved_at: if has_moved { now } else { self.moved_at },
            last_final,
            at_end_since: is_at_end.then(|| self.at_end_since.unwrap_or(now)),
        }
    }

    pub(crate) fn record_progress(&mut self, now: Duration) {
        self.progress_at = now;
    }

    pub(crate) fn time_without_progress(&self, now: Duration) -> Duration {
        now - self.progress_at
    }

    pub(crate) fn is_result_overdue(&self, now: Duration) -> bool {
        self.at_end_since.is_some_and(|since| now >= since + RESULT_TIMEOUT)
    }

    /// Whether no frame has been played for longer than a short stall.
    pub(crate) fn is_stalled(&self, now: Duration) -> bool {
        now >= self.moved_at + QUIET_TIMEOUT
    }
}
