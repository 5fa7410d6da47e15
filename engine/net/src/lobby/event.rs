//! What goes into a lobby from a person, and what comes out to them.

use gemlock_core::{BotLevel, Key, Seat, Setup};

use super::{Failure, Refusal, Terms};
use crate::Options;

/// Where a lobby stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// We ask for a seat, or for ours back.
    Knocking,
    /// People come, go and get ready.
    Open,
    /// The seed is being drawn.
    Drawing,
    /// The match runs.
    Playing,
    /// The match has ended, and a rematch may follow.
    Over,
    /// We are out for good.
    Closed,
}

/// What a person does in a lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Says a line to everyone, in the lobby or in the match.
    Chat(String),
    /// Sets or clears our ready mark.
    Ready(bool),
    /// Moves us to an open seat.
    Sit(Seat),
    /// Host only: puts a bot in a seat that no person has, or opens the seat again.
    Bot(Seat, Option<BotLevel>),
    /// Host only: removes a seat's player, whose key then stays out.
    Kick(Seat),
    /// Host only: changes what is played, and clears every ready mark.
    Configure(Box<Setup>, Options),
    /// Host only: draws the seed and starts the match.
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
    /// Someone is now at the table.
    Joined { name: String },
    /// Someone is no longer at the table.
    Left { name: String },
    /// We host, and have turned a key away or removed it.
    Refused { key: Key, refusal: Refusal },
    /// A line of chat, our own included.
    Chat { name: String, text: String },
    /// A draw has led to no match. If we had revealed our share, the host may have seen the seed.
    CalledOff { had_revealed: bool },
    /// A player of the last match asks for another.
    WantsRematch { name: String },
    /// The match starts or, if it `is_running`, takes us back.
    Start { terms: Box<Terms>, is_running: bool },
    /// We are out.
    Closed(Failure),
}

impl Event {
    /// One sentence, for the events that are only news. It holds names: escape it before showing it.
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
            Self::WantsRematch { name } => format!("{name} wants a rematch"),
            Self::Planned | Self::Chat { .. } | Self::Start { .. } | Self::Closed(_) => {
                return None;
            }
        })
    }
}
