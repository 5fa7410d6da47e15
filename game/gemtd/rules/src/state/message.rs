use gemlock_core::{Choice, Seat, Tag};

use super::records;
use crate::{Hex, SendKind};

records! {
    /// A message between two parts of the state. `kind` says which of the other fields are used.
    Message {
        /// What it is about.
        kind: Tag<MessageKind>,
        /// For `Send`.
        send: Tag<SendKind>,
        /// For `Hex`.
        hex: Tag<Hex>,
        /// For `NewRound`: whose sends these are.
        attacker: Seat,
        /// For `NewRound`: who will receive this round's sends.
        target: Seat,
        /// For `NewRound`: the living seats, a bit each.
        living: u8,
        /// For `NewRound`: the sends that join its wave.
        sends: [u8; SendKind::COUNT],
        /// For `Refund`, `Plunder` and `Leaked`.
        amount: u32,
        /// For `NewRound`, its rolls. For `Cleared`, a digest of the board's play.
        entropy: u64,
    }
}

/// What a [`Message`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
#[non_exhaustive]
pub enum MessageKind {
    /// Board to arena: it has finished building.
    Ready,
    /// Board to arena: its wave is over.
    Cleared,
    /// Board to all: it has run out of lives. Under revision 1 it goes only to the arena, and also
    /// stands for a surrender.
    Fell,
    /// Board to arena: it has bought a send.
    Send,
    /// Arena to all: count down to the wave.
    StartWave,
    /// Arena to a board: the next round begins.
    NewRound,
    /// Board to board: a hex.
    Hex,
    /// Board to board: essence back for a hex that could not take full effect.
    Refund,
    /// Board to board: gold for sent creeps that leaked.
    Plunder,
    /// Board to all, from revision 2: its player has given up.
    Surrendered,
    /// Board to all, in Teams: its creeps have taken `amount` of the team's lives.
    #[since(2)]
    Leaked,
    /// Board to all, in Teams: its player has given up, and the board plays on.
    #[since(2)]
    Conceded,
}

impl Message {
    pub(crate) fn of(kind: MessageKind) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }
}
