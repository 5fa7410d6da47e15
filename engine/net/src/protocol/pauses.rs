//! Times the current pause.
//!
//! A request for a pause is part of the requester's turn, so all peers grant it on the same frame.
//! The pause lasts while the requester holds back its turn for the paused frame, so ending it needs
//! no agreement.

use std::time::Duration;

use gemlock_core::{Peer, Peers};

use crate::notice::{Notice, NoticeQueue};
use crate::schedule::{PAUSES_PER_PLAYER, Pause};
use crate::timers::{PAUSE_GRACE, PAUSE_TIME, REFEREE_PAUSE_TIME};

/// Why a pause cannot be requested.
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
pub(crate) struct Pauses {
    /// The pause that the match is in, and how long it has lasted.
    current: Option<(Pause, Duration)>,
}

impl Pauses {
    /// Counts one tick, in which the match is in `pause` or in none.
    pub(crate) fn tick(
        &mut self,
        pause: Option<Pause>,
        period: Duration,
        notices: &mut NoticeQueue,
    ) {
        self.current = match (self.current, pause) {
            (Some((before, lasted)), Some(pause)) if before == pause => {
                Some((pause, lasted + period))
            }
            (_, Some(pause)) => {
                notices.push(Notice::Paused(pause.peer));
                Some((pause, period))
            }
            (before, None) => {
                notices.extend(before.map(|_| Notice::Resumed));
                None
            }
        };
    }

    /// Who has paused the match, and how much of their time is left.
    pub(crate) fn paused_by(&self) -> Option<(Peer, Duration)> {
        self.current.map(|(pause, lasted)| (pause.peer, budget(pause).saturating_sub(lasted)))
    }

    /// How long a peer has kept the match paused. Zero if the current pause is not that peer's.
    pub(crate) fn lasted(&self, peer: Peer) -> Duration {
        let theirs = self.current.filter(|(pause, _)| pause.peer == peer);
        theirs.map_or(Duration::ZERO, |(_, lasted)| lasted)
    }

    /// Whether the match is in a pause that has not run over its time.
    pub(crate) fn is_within_budget(&self) -> bool {
        self.current.is_some_and(|(pause, lasted)| lasted < budget(pause) + PAUSE_GRACE)
    }

    /// The peer whose pause has run over its time, if there is one.
    pub(crate) fn overdue(&self) -> Peers {
        let overdue = self.current.filter(|_| !self.is_within_budget());
        overdue.map_or(Peers::NONE, |(pause, _)| Peers::only(pause.peer))
    }
}

fn budget(pause: Pause) -> Duration {
    if pause.peer == Peer::REFEREE { REFEREE_PAUSE_TIME } else { PAUSE_TIME }
}
