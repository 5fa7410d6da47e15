use gemlock_core::{Choice, Flag, MAX_SEATS, Rng, Seat, State, Tag};

use super::records;
use crate::SendKind;

/// The state that all players share. It learns of the boards through messages, so it lags them by a
/// second.
#[derive(Clone, Debug, State, serde::Serialize)]
#[non_exhaustive]
pub struct Arena {
    /// The round and who is in it.
    #[state(flatten)]
    pub round: Round,
    /// What each seat has sent that has yet to join a wave.
    pub sends: [[u8; SendKind::COUNT]; MAX_SEATS],
    /// The sum of the boards' digests of this round's play. It is mixed into the next round's
    /// rolls.
    pub entropy: u64,
    /// The RNG for the gem rolls and the ring's order.
    pub rng: Rng,
}

records! {
    /// The round and who is in it.
    Round {
        /// Its number, from 1, which is also its wave's.
        round: u8,
        /// The round's phase.
        phase: Tag<RoundPhase>,
        /// Which seats have not fallen.
        living: [Flag; MAX_SEATS],
        /// Which seats are ready for the wave, or have cleared it.
        done: [Flag; MAX_SEATS],
        /// Each seat sends to the next living one in this order.
        ring: [Seat; MAX_SEATS],
        /// Whether a board has run out of lives in this round's wave.
        #[since(2)]
        has_leak_out: Flag,
    }
}

/// How far a round has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum RoundPhase {
    /// Someone is still building.
    Build,
    /// Someone is still fighting.
    Wave,
    /// The match has ended.
    Over,
}

impl Round {
    /// Whether the seat is in the match and has not fallen.
    pub(crate) fn is_living(&self, seat: Seat) -> bool {
        self.living.get(seat.index()).is_some_and(|living| living.get())
    }

    /// The seats that have not fallen.
    pub(crate) fn living_seats(&self) -> impl Iterator<Item = Seat> {
        Seat::all(MAX_SEATS).filter(|&seat| self.is_living(seat))
    }

    /// Who receives a seat's sends; itself if nobody else is left.
    pub(crate) fn target_of(&self, seat: Seat) -> Seat {
        let after = self.ring.iter().chain(&self.ring).skip_while(|&&other| other != seat).skip(1);
        after.copied().find(|&other| self.is_living(other)).unwrap_or(seat)
    }
}
