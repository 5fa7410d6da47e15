//! The local player's orders to a lobby, and the events that it reports.

use gemlock_core::{BotLevel, Key, Seat, Setup, Wish};

use super::{Failure, Refusal, Terms};
use crate::Options;

/// The stages of a lobby.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// We are asking to join, or to rejoin a running match.
    Knocking,
    /// Players join, leave and mark themselves ready.
    Open,
    /// The members are choosing the seed by commit-reveal.
    Drawing,
    /// The match runs.
    Playing,
    /// The match has ended, and a rematch may follow.
    Over,
    /// We have left, or were removed. This stage is final.
    Closed,
}

/// An action of the local player in a lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Sends a line of chat to everyone, in the lobby or in the match.
    Chat(String),
    /// Sets or clears our ready mark.
    Ready(bool),
    /// Moves us to an open seat.
    Sit(Seat),
    /// Chooses our team, or some of our picks. What it leaves open stays as it was.
    Pick(Wish),
    /// Host only: the same for a bot's seat.
    PickForBot(Seat, Wish),
    /// Host only: puts a bot in a seat that no player holds, or opens the seat again.
    Bot(Seat, Option<BotLevel>),
    /// Host only: removes a seat's player, whose key is then refused.
    Kick(Seat),
    /// Host only: changes what is played, and clears every ready mark.
    Configure(Box<Setup>, Options),
    /// Host only: runs the commit-reveal of the seed, and starts the match.
    Start,
    /// After a match, goes back to the lobby.
    Rematch,
}

/// What a lobby reports. Names and chat come from users: escape them before showing them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Event {
    /// The host has chosen what is played, or changed it.
    Planned,
    /// A member has joined.
    Joined { name: String },
    /// A member has left.
    Left { name: String },
    /// As the host, we have refused or removed a key.
    Refused { key: Key, refusal: Refusal },
    /// Our team or picks do not fit what the host has chosen, for this reason, and are open again.
    PickDropped { reason: String },
    /// A line of chat, our own included.
    Chat { name: String, text: String },
    /// The commit-reveal was cancelled. If we had revealed our share, the host may have seen the
    /// seed.
    CalledOff { had_revealed: bool },
    /// A player of the last match asks for another.
    WantsRematch { name: String },
    /// The match starts. If `is_running`, it is already under way and we rejoin it.
    Start { terms: Box<Terms>, is_running: bool },
    /// The lobby has closed for us, for this reason.
    Closed(Failure),
}

impl Event {
    /// A sentence for the player, for the events that need no other handling. It holds names:
    /// escape it before showing it.
    pub fn describe(&self) -> Option<String> {
        Some(match self {
            Self::Joined { name } => format!("{name} is in the lobby"),
            Self::Left { name } => format!("{name} has left the lobby"),
            Self::Refused { key, refusal } => format!("Turned away {key}: {}", refusal.label()),
            Self::CalledOff { had_revealed: false } => "The start was called off".into(),
            Self::CalledOff { had_revealed: true } => {
                "The start was called off when the host could \
                have seen the seed. If that happens often, the host may be fishing for one"
                    .into()
            }
            Self::PickDropped { reason } => format!("Your choice no longer counts: {reason}"),
            Self::WantsRematch { name } => format!("{name} wants a rematch"),
            Self::Planned | Self::Chat { .. } | Self::Start { .. } | Self::Closed(_) => {
                return None;
            }
        })
    }
}
