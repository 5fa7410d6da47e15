//! The options of a session.

use gemlock_core::{BotLevel, Frame, MAX_SEATS, MatchRecord};
use serde::{Deserialize, Serialize};

use crate::SyncMode;

/// How a peer plays a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// Rollback or lockstep.
    pub sync: SyncMode,
    /// The match stops at this frame if the game has not ended. It must be the same for every peer.
    pub frame_limit: Frame,
    /// The level of the bot in each seat that has no key.
    pub bots: [BotLevel; MAX_SEATS],
    /// How many seconds spectators are kept behind. It goes into the log, so it must be the same
    /// for every peer.
    pub spectator_delay_s: u16,
}

impl Default for Options {
    fn default() -> Self {
        let bots = [BotLevel::Normal; MAX_SEATS];
        Self { sync: SyncMode::Rollback, frame_limit: Frame::LIMIT, bots, spectator_delay_s: 0 }
    }
}

impl Options {
    /// The spectator delay that a lobby starts with.
    pub const USUAL_SPECTATOR_DELAY_S: u16 = 30;

    /// Sets [`sync`](Self::sync).
    #[must_use]
    pub fn with_sync(self, sync: SyncMode) -> Self {
        Self { sync, ..self }
    }

    /// Sets [`frame_limit`](Self::frame_limit).
    #[must_use]
    pub fn with_frame_limit(self, frame_limit: Frame) -> Self {
        Self { frame_limit, ..self }
    }

    /// Sets [`spectator_delay_s`](Self::spectator_delay_s).
    #[must_use]
    pub fn with_spectator_delay(self, seconds: u16) -> Self {
        Self { spectator_delay_s: seconds, ..self }
    }

    /// The records of a match's first frame.
    pub(crate) fn opening(&self) -> Vec<MatchRecord> {
        let seconds = self.spectator_delay_s;
        (seconds > 0).then_some(MatchRecord::SpectatorDelay { seconds }).into_iter().collect()
    }
}
