//! The lobby's errors: refusals, failures and rejected orders.

use gemlock_core::{LineupError, Seat, Setup};
use serde::{Deserialize, Serialize};

use super::{MAX_CHAT_BYTES, Obstacle, PROTOCOL_VERSION};

/// Why a key is refused or removed. Each message is addressed to that key's player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum Refusal {
    #[error("the host does not know this invite: ask for a new one")]
    WrongInvite,
    #[error(
        "this is a spectator's invite, which gives no seat: use it with `watch`, or ask for a player's invite"
    )]
    Spectator,
    #[error("the lobby is full")]
    Full,
    #[error("the match has already started")]
    Started,
    #[error("the match is over")]
    Over,
    #[error("your key is not on the host's roster")]
    NotOnRoster,
    #[error("the host has removed you from the lobby")]
    Kicked,
    #[error("the host has closed the lobby")]
    Closed,
    #[error("the host speaks another protocol version")]
    OtherVersion,
    #[error("the match needs rules revision {needed} and your build has {found}: update the game")]
    OlderRules { needed: u16, found: u16 },
    #[error(
        "your build and the host's gave different hashes in the self-test, so the match would \
         desync: use the same version of the game. If you do, its rules are not deterministic: \
         give the command `desync synctest` a replay that the host has recorded"
    )]
    SelfTest,
    #[error("you gave no answer while the seed was drawn")]
    Silent,
    #[error("the host could not accept what your program sent")]
    Misbehaved,
    #[error("your identity has joined this lobby in another program, which now has your seat")]
    Superseded,
}

impl Refusal {
    /// The reason in a few words, to show to the host.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::WrongInvite => "wrong invite",
            Self::Spectator => "a spectator's invite",
            Self::Full => "the lobby is full",
            Self::Started => "the match has started",
            Self::Over => "the match is over",
            Self::NotOnRoster => "not on the roster",
            Self::Kicked => "kicked",
            Self::Closed => "the lobby is closed",
            Self::OtherVersion => "another protocol version",
            Self::OlderRules { .. } => "an older rules revision",
            Self::SelfTest => "another self-test hash",
            Self::Silent => "no answer in the draw",
            Self::Misbehaved => "malformed or too many messages",
            Self::Superseded => "the older of two programs with one identity",
        }
    }
}

/// Why we could not join a lobby, or had to leave it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum Failure {
    #[error(transparent)]
    Refused(Refusal),
    #[error("the host cannot be reached: check that it is still running")]
    Unreachable,
    #[error("no other player of the match can be reached: it may be over")]
    Deserted,
    #[error(
        "the host speaks protocol version {theirs} and this build speaks {PROTOCOL_VERSION}: \
         whoever has the lower one must update the game"
    )]
    OtherVersion { theirs: u16 },
    #[error("this build cannot play what the host has chosen: {0}")]
    Unplayable(String),
    #[error("the host has broken the lobby's protocol")]
    BadHost,
    #[error("the host has tampered with the draw of the seed")]
    RiggedDraw,
}

/// Why an order was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum OrderError {
    #[error("only the host can do that")]
    NotHost,
    #[error("that needs an open lobby")]
    NotOpen,
    #[error("a rematch follows the end of a match")]
    NotOver,
    #[error("there is no seat {0}")]
    NoSuchSeat(Seat),
    #[error("seat {0} is taken")]
    SeatTaken(Seat),
    #[error("no guest sits in seat {0}")]
    NoGuest(Seat),
    #[error("no bot sits in seat {0}")]
    NoBot(Seat),
    #[error(transparent)]
    Pick(#[from] LineupError),
    #[error("a referee takes no seat")]
    Referee,
    #[error("{players} players are here, so there must be as many seats")]
    TooFewSeats { players: usize },
    #[error("the host's own key is not on the roster")]
    NotOnRoster,
    #[error(
        "a name has at most {} bytes, something visible, and no control characters",
        Setup::MAX_NAME_BYTES
    )]
    Name,
    #[error("a line of chat has 1 to {MAX_CHAT_BYTES} bytes")]
    ChatLength,
    #[error("that was too often: wait a second")]
    TooFast,
    #[error("{0}")]
    Unplayable(String),
    #[error("the match cannot start: {0}")]
    Obstacle(Obstacle),
}
