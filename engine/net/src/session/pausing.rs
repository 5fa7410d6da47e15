//! Pauses. A call is a note in the caller's stream, so all grant it alike. The pause lasts for as
//! long as the caller holds back its turn for the paused frame, so its end needs no agreement.

use std::time::Duration;

use gemlock_core::{Game, Peer, Peers};

use super::Session;
use crate::notice::Notice;
use crate::schedule::{PAUSES_PER_PLAYER, Pause};
use crate::timers::{PAUSE_GRACE, PAUSE_TIME, REFEREE_PAUSE_TIME};

/// Why a pause is not called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum PauseError {
    #[error("only the referee and those who are still playing can pause")]
    NotPlaying,
    #[error("a pause has already been called")]
    AlreadyCalled,
    #[error("you have used your {PAUSES_PER_PLAYER} pauses")]
    NoneLeft,
}

#[derive(Default)]
pub(super) struct Pausing {
    /// The pause that we are in, and for how long we have been.
    current: Option<(Pause, Duration)>,
}

impl Pausing {
    pub(super) fn is_within_budget(&self) -> bool {
        self.current.is_some_and(|(pause, lasted)| lasted < budget(pause) + PAUSE_GRACE)
    }
}

fn budget(pause: Pause) -> Duration {
    if pause.peer == Peer::REFEREE { REFEREE_PAUSE_TIME } else { PAUSE_TIME }
}

impl<G: Game> Session<G> {
    /// Calls a pause, which begins for all on the same frame, 30 frames on. If another's call comes
    /// first, that is the pause, and ours costs nothing.
    pub fn pause(&mut self) -> Result<(), PauseError> {
        let is_referee = self.me == Peer::REFEREE && self.is_in_match();
        if !is_referee && self.seat().is_none() || self.closing.has_result() {
            return Err(PauseError::NotPlaying);
        }
        if self.play.schedule.pause.is_some() || self.play.requests_pause {
            return Err(PauseError::AlreadyCalled);
        }
        if self.pauses_left() == 0 {
            return Err(PauseError::NoneLeft);
        }
        (self.play.requests_pause, self.play.resumes_after) = (true, None);
        Ok(())
    }

    /// Ends our own pause, or the one that we have called, as soon as it begins.
    pub fn unpause(&mut self) {
        let own = self.pausing.current.filter(|(pause, _)| pause.peer == self.me);
        self.play.resumes_after = Some(own.map_or(Duration::ZERO, |(_, lasted)| lasted));
    }

    /// Who has paused the match, and how much longer they may keep it so.
    pub fn paused_by(&self) -> Option<(Peer, Duration)> {
        self.pausing
            .current
            .map(|(pause, lasted)| (pause.peer, budget(pause).saturating_sub(lasted)))
    }

    /// How many more pauses we may call.
    pub fn pauses_left(&self) -> u8 {
        self.play.schedule.pauses_left(self.me)
    }

    /// Returns the pauser if it has overstayed.
    pub(super) fn watch_pause(&mut self) -> Peers {
        let pause = self.play.pause().filter(|_| self.is_in_match());
        let before = self.pausing.current.take();
        let lasted = before.filter(|&(before, _)| Some(before) == pause).map(|(_, lasted)| lasted);
        let Some(pause) = pause else {
            before.iter().for_each(|_| self.notify(Notice::Resumed));
            return Peers::NONE;
        };
        if lasted.is_none() {
            self.notify(Notice::Paused(pause.peer));
        }
        let lasted = lasted.unwrap_or_default() + self.clock.period();
        self.pausing.current = Some((pause, lasted));
        if pause.peer == self.me && (lasted >= budget(pause) || self.closing.is_leaving()) {
            self.unpause();
        }
        if self.pausing.is_within_budget() { Peers::NONE } else { Peers::only(pause.peer) }
    }
}
