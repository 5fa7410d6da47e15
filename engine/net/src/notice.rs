//! What a session tells its player besides the game: who came and went, and how it all ended.

use std::fmt;

use gemlock_core::replay::Certificate;
use gemlock_core::{Checkpoint, Choice, Frame, Outcome, Peer, Peers, Setup};

use crate::timers::{DEADLOCK_TIME, FORFEIT_TIME};
use crate::{Desync, Reason};

/// News about the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A peer, perhaps this one, is no longer in the match.
    Dropped(Peer, Reason),
    /// A peer is back in the match.
    Admitted(Peer),
    /// This peer's commands count again.
    Seated,
    /// A peer, perhaps this one, holds up the match.
    Trouble(Peer, Trouble),
    /// It no longer does.
    Recovered(Peer),
    /// The match stands still.
    Paused(Peer),
    /// It goes on.
    Resumed,
    /// This peer is cut off from a majority, so nobody can be dropped.
    Outnumbered,
    /// One side of a duel or an even split plays on. Its result cannot be certified.
    Seceded,
    /// The peers' chains differ from this frame on. A report of it is ready.
    Mismatch(Frame),
    /// A peer, perhaps this one, had a wrong state from this frame on, and has put that right.
    Repaired(Peer, Frame),
    /// The peers' chains differ, and no repair helps. The match goes on if a majority agrees.
    Desync(Desync),
}

/// Why a peer holds up the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
#[non_exhaustive]
pub enum Trouble {
    /// Nothing is heard from it.
    Silence,
    /// Its machine keeps time, but its inputs come late.
    Link,
    /// Its machine cannot keep up.
    Machine,
}

/// How a session ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// The match reached the game's end or the frame limit, and its last frame is final.
    Agreed {
        /// The last frame, its hash and the chains.
        last: Checkpoint,
        /// The result.
        outcome: Outcome,
        /// The signatures that this peer has.
        certificate: Certificate,
    },
    /// This peer left.
    Left,
    /// This peer was dropped for good, for sending different inputs to different peers.
    Expelled,
    /// The peers' chains differ and no majority agrees, or this peer keeps leaving the others'.
    Desync(Desync),
    /// This peer was cut off from the match for too long.
    Abandoned {
        /// The members whose word was missing.
        awaited: Peers,
    },
}

impl Notice {
    /// One sentence. It holds players' names: escape it before showing it.
    pub fn describe(&self, setup: &Setup) -> String {
        let name = |peer| setup.name_of(peer);
        match *self {
            Self::Dropped(peer, reason) => {
                let what = match reason {
                    Reason::Left => "left",
                    Reason::Restarted => "restarted the game",
                    Reason::Silent => "lost the connection",
                    Reason::Slow => "was dropped for stalling the match",
                    Reason::Diverged => "was dropped for falling out of sync",
                    Reason::Equivocated => {
                        "was expelled for sending different inputs to different players"
                    }
                };
                let may_return = peer != Peer::REFEREE && reason != Reason::Equivocated;
                let minutes = FORFEIT_TIME.as_secs() / 60;
                let term = may_return.then(|| format!(", and has {minutes} minutes to come back"));
                format!("{} {what}{}", name(peer), term.unwrap_or_default())
            }
            Self::Admitted(peer) => format!("{} is back", name(peer)),
            Self::Seated => "You are back in your seat".into(),
            Self::Trouble(peer, Trouble::Silence) => format!("Waiting for {}", name(peer)),
            Self::Trouble(peer, Trouble::Link) => format!("{} has a slow connection", name(peer)),
            Self::Trouble(peer, Trouble::Machine) => format!("{} has a slow computer", name(peer)),
            Self::Recovered(peer) => format!("{} keeps up again", name(peer)),
            Self::Paused(peer) => format!("{} paused the match", name(peer)),
            Self::Resumed => "The match goes on".into(),
            Self::Outnumbered => format!(
                "Too many players are out of reach to go on. If half are left, they play on after {} seconds",
                DEADLOCK_TIME.as_secs()
            ),
            Self::Seceded => {
                "Playing on without a majority: the result will not be certified".into()
            }
            Self::Mismatch(frame) => format!("The players' games are out of sync at frame {frame}"),
            Self::Repaired(peer, frame) => {
                format!("{} had a wrong state at frame {frame}, and has repaired it", name(peer))
            }
            Self::Desync(desync) => format!("There is a {desync}"),
        }
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, outvoted, cause } = self;
        if outvoted.is_empty() {
            return write!(formatter, "desync at frame {frame}: the peers' hashes differed");
        }
        write!(formatter, "desync at frame {frame}: {outvoted} had different {}", cause.name())
    }
}

impl fmt::Display for End {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agreed { last, .. } => {
                write!(formatter, "the match ended at frame {}", last.frame)
            }
            Self::Left => formatter.write_str("left the match"),
            Self::Expelled => {
                formatter.write_str("expelled for sending different inputs to different peers")
            }
            Self::Desync(desync) => desync.fmt(formatter),
            Self::Abandoned { awaited } => write!(formatter, "gave up waiting for {awaited}"),
        }
    }
}
