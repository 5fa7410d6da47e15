//! The status of a live match, as a spectator sees it.

use crate::{Peer, Setup};

/// Whether frames are arriving, and if not, why. Every kind of source reports this.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FeedStatus {
    /// It is not yet known whether the sender is running.
    #[default]
    Unconfirmed,
    /// The match is advancing, or the sender is waiting for it to start.
    Live,
    /// This peer has paused the match.
    Paused(Peer),
    /// No frames come, and the sender gives no reason.
    Stalled,
    /// The sender cannot be reached, for this reason. The request is being retried.
    Retrying(String),
    /// The broadcaster's heartbeat has ceased. It may be started again.
    Silent,
    /// The broadcaster has marked its broadcast as stopped. It may be started again.
    Stopped,
}

impl FeedStatus {
    /// Whether the match is known to be running, paused or not.
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Live | Self::Paused(_))
    }

    /// Why no frames arrive, if there is a reason to show. Without the match's setup, only problems
    /// of the sender are described. The text comes from users: escape it before showing it.
    pub fn explain(&self, setup: Option<&Setup>) -> Option<String> {
        match self {
            Self::Unconfirmed | Self::Live => None,
            Self::Paused(peer) => setup.map(|setup| format!("paused by {}", setup.name_of(*peer))),
            Self::Stalled => setup.map(|_| "waiting: no new frames arrive".into()),
            Self::Retrying(last_error) => Some(format!("still trying: {last_error}")),
            Self::Silent => Some("not live: the broadcast has gone silent".into()),
            Self::Stopped => Some("not live: the broadcast has stopped".into()),
        }
    }
}
