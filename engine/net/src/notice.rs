//! What a session tells its player besides the game: who joined and left, and how the session
//! ended.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use gemlock_core::replay::Certificate;
use gemlock_core::{Checkpoint, Choice, Frame, Outcome, PayloadError, Peer, Peers, Seat, Setup};

use crate::timers::ABSENCE_TIME;
use crate::wait::{countdown, names};
use crate::{Claim, Desync, Reason, Wait};

/// An event that the player should be told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A peer, perhaps this one, is no longer in the match.
    Dropped(Peer, Reason),
    /// A player who was dropped forfeits unless they are back within this long.
    SeatKept(Peer, Duration),
    /// A peer is back in the match.
    Admitted(Peer),
    /// This peer's commands count again.
    Seated,
    /// A peer, perhaps this one, holds up the match.
    Trouble(Peer, Trouble),
    /// A peer no longer holds up the match.
    Recovered(Peer),
    /// A peer that was silent, and was not dropped, is in contact again.
    Returned(Peer),
    /// All links of this peer are slow or broken, so the fault is most likely its own.
    PoorLink,
    /// A wait has begun or changed, or its countdown has passed another step.
    Waiting(Wait),
    /// A player gave up in a pause, or as they lost their connection.
    Resigned(Peer),
    /// A player has claimed the win, perhaps over this one.
    Claimed(Claim),
    /// A peer has paused the match.
    Paused(Peer),
    /// The pause is over.
    Resumed,
    /// This peer reaches too few of the members to go on.
    Outnumbered,
    /// The match has forked: some peers play on without a majority. Their result is certified only
    /// if all other peers sign it.
    Seceded,
    /// The peers' chains differ from this frame on. A report of it is ready.
    Mismatch(Frame),
    /// A peer, perhaps this one, had a wrong state from this frame on, and has repaired it.
    Repaired(Peer, Frame),
    /// The peers' chains differ, and no repair helps. The match goes on if a majority agrees.
    Desync(Desync),
    /// A bot at this peer gave a command or held controls that do not fit in an input. Such values
    /// are left out, and only a seat's first is told.
    Oversized(Seat, PayloadError),
}

/// The most notices that wait to be polled. Beyond that, the oldest is dropped.
const MAX_NOTICES: usize = 256;

#[derive(Default)]
pub(crate) struct NoticeQueue(VecDeque<Notice>);

impl NoticeQueue {
    pub(crate) fn push(&mut self, notice: Notice) {
        if self.0.len() == MAX_NOTICES {
            self.0.pop_front();
        }
        self.0.push_back(notice);
    }

    pub(crate) fn extend(&mut self, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            self.push(notice);
        }
    }

    pub(crate) fn pop(&mut self) -> Option<Notice> {
        self.0.pop_front()
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

/// Why a peer holds up the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
#[non_exhaustive]
pub enum Trouble {
    /// Nothing is received from the peer.
    Silence,
    /// The peer's ticks are on time, but its inputs arrive late.
    Link,
    /// The peer's machine cannot keep up.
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
    /// The peers' chains differ and no majority agrees, or this peer's state keeps going wrong.
    Desync(Desync),
    /// This peer was cut off from the match for too long.
    Abandoned {
        /// The members that this peer was waiting for.
        awaited: Peers,
    },
    /// A newer program has joined the match with this peer's identity.
    Superseded,
}

impl End {
    /// Whether the match has a result, and its signatures certify that result.
    pub fn is_certified(&self, setup: &Setup) -> bool {
        let Self::Agreed { last, outcome, certificate } = self else { return false };
        certificate.examine(setup, last, outcome).is_some_and(|found| found.is_certified)
    }

    /// Whether the others may be playing on, so that the player can ask for their seat back.
    pub fn allows_return(&self) -> bool {
        matches!(self, Self::Left | Self::Abandoned { .. } | Self::Superseded)
    }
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
                format!("{} {what}", name(peer))
            }
            Self::SeatKept(peer, left) => {
                format!("{} has {} to come back", name(peer), countdown(left))
            }
            Self::Admitted(peer) | Self::Returned(peer) => format!("{} is back", name(peer)),
            Self::Seated => "You are back in your seat".into(),
            Self::Trouble(peer, Trouble::Silence) => format!("Waiting for {}", name(peer)),
            // Two peers cannot tell whose end of their link is at fault.
            Self::Trouble(peer, Trouble::Link) if setup.peers().len() == 2 => {
                format!("The connection between you and {} is slow", name(peer))
            }
            Self::Trouble(peer, Trouble::Link) => format!("{} has a slow connection", name(peer)),
            Self::Trouble(peer, Trouble::Machine) => format!("{} has a slow computer", name(peer)),
            Self::Recovered(peer) => format!("{} keeps up again", name(peer)),
            Self::Paused(peer) => format!("{} paused the match", name(peer)),
            Self::Resumed => "The match goes on".into(),
            Self::PoorLink => "Your own connection seems to be slow or broken".into(),
            Self::Waiting(wait) => wait.describe(setup),
            Self::Resigned(peer) => format!("{} has given up", name(peer)),
            Self::Claimed(claim) => claim.describe(setup),
            Self::Outnumbered => "Too many players are out of reach to go on".into(),
            Self::Seceded => {
                "With no majority left, the result is certified only if everyone signs it".into()
            }
            Self::Mismatch(frame) => format!("The players' games are out of sync at frame {frame}"),
            Self::Repaired(peer, frame) => {
                format!("{} had a wrong state at frame {frame}, and has repaired it", name(peer))
            }
            Self::Desync(desync) => format!("There is a {desync}"),
            Self::Oversized(seat, error) => {
                format!("An input of {} was left out: {error}", name(seat.into()))
            }
        }
    }
}

impl Claim {
    /// One sentence. It holds players' names: escape it before showing it.
    pub fn describe(&self, setup: &Setup) -> String {
        let (by, against) = (setup.name_of(self.by), names(self.against, setup));
        let seconds = ABSENCE_TIME.as_secs();
        format!("{by} has claimed the win, after {seconds} seconds without {against}")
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
            Self::Superseded => formatter.write_str(
                "your identity has joined this match in another program, which now has your seat",
            ),
        }
    }
}
