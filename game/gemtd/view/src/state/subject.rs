//! Which seat the panels describe, and which rival the local player's hexes go to.

use gemlock_core::{Seat, World};
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{GemTd, board};
use gemlock_viewer::Focus;

use crate::context::SeatContext;

pub(super) struct Subject {
    local_seat: Option<Seat>,
    seat: Seat,
    /// The local player and their teammates.
    side: Vec<Seat>,
    last_rival_seen: Option<Seat>,
}

impl Subject {
    pub(super) fn new(game: &GemTd, local_seat: Option<Seat>) -> Self {
        let side = local_seat.into_iter().flat_map(|seat| game.side_of(seat)).collect();
        Self { local_seat, side, seat: local_seat.unwrap_or(Seat(0)), last_rival_seen: None }
    }

    pub(super) fn seat(&self) -> Seat {
        self.seat
    }

    pub(super) fn set(&mut self, seat: Seat) {
        self.seat = seat;
    }

    /// The subject is the local player while they play, and otherwise follows the camera. Returns
    /// whether it changed.
    pub(super) fn follow(&mut self, world: &World<GemTd>, focus: Focus) -> bool {
        let playing = self.local_seat.filter(|&seat| !world.is_out(seat) && !world.is_over());
        let seat = playing.unwrap_or_else(|| match focus {
            Focus::Seat(seat) => seat,
            Focus::Pair(left, right) if right != self.seat => left,
            Focus::Pair(..) => self.seat,
            Focus::All => {
                let mut seats = [self.seat].into_iter().chain(Seat::all(world.players()));
                seats.find(|&seat| !world.is_out(seat)).unwrap_or(self.seat)
            }
        });
        std::mem::replace(&mut self.seat, seat) != seat
    }

    pub(super) fn on_look_at(&mut self, focus: Focus) {
        if let Focus::Seat(seat) = focus
            && !self.side.contains(&seat)
        {
            self.last_rival_seen = Some(seat);
        }
    }

    /// The living rival who was looked at last, or else the target of the player's sends.
    pub(super) fn hex_target(&self, cx: &SeatContext<'_>) -> Option<Seat> {
        let preferred = self.last_rival_seen.into_iter().chain([cx.board.versus.target]);
        let mut rivals = preferred.chain(Seat::all(cx.world.players()));
        rivals.find(|&seat| {
            cx.is_versus()
                && !self.side.contains(&seat)
                && board(cx.world, seat).phase() != Phase::Fallen
        })
    }
}
