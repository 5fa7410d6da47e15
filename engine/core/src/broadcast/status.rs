//! What a spectator knows of a match that has not ended.

use crate::{Peer, Setup};

/// Whether a match is arriving, and why not. It is the same for every kind of source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FeedStatus {
    /// Nothing has shown yet whether the sender is still there.
    #[default]
    Unconfirmed,
    /// The match moves on, or the sender waits for its start.
    Live,
    /// This peer has paused the match.
    Paused(Peer),
    /// No frames come, and the sender gives no reason.
    Stalled,
    /// The sender cannot be reached, for this reason. It is called again.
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

    /// Why no frames come, if there is something to say. Without the match's setup, that is only
    /// what is wrong with the sender. It holds users' text: escape it before showing it.
    pub fn explain(&self, setup: Option<&Setup>) -> Option<String> {
        match self {
            Self::Unconfirmed | Self::Live => None,
            Self::Paused(peer) => setup.map(|setup| format!("paused by {}", setup.name_of(*peer))),
            Self::Stalled => setup.map(|_| "waiting: no new frames arrive".into()),
            Self::Retrying(trouble) => Some(format!("still trying: {trouble}")),
            Self::Silent => Some("not live: the broadcast has gone silent".into()),
            Self::Stopped => Some("not live: the broadcast has stopped".into()),
        }
    }
}
