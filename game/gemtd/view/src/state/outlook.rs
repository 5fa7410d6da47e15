//! The gauge's figures, which are computed again only when the board has changed.

use gemlock_core::Seat;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::Stone;
use gemlock_gemtd::{Outlook, SendKind, Stats};

use crate::context::SeatContext;

#[derive(Default)]
pub(super) struct CachedOutlook(Option<(Key, Outlook)>);

/// All that an outlook depends on.
#[derive(PartialEq)]
struct Key {
    seat: Seat,
    round: u8,
    incoming: [u8; SendKind::COUNT],
    towers: Vec<(Cell, Stats)>,
    stones: Vec<Stone>,
}

impl CachedOutlook {
    /// `None` once the wave has started.
    pub(super) fn get(&self) -> Option<Outlook> {
        self.0.as_ref().map(|&(_, outlook)| outlook)
    }

    pub(super) fn refresh(&mut self, cx: &SeatContext<'_>) {
        if !cx.is_before_wave() {
            self.0 = None;
            return;
        }
        let board = cx.board;
        let cells = board.towers.iter().map(|tower| tower.cell);
        let key = Key {
            seat: cx.seat,
            round: board.player.round,
            incoming: board.versus.incoming,
            towers: cells.zip(cx.cache.stats().iter().copied()).collect(),
            stones: board.stones.to_vec(),
        };
        if self.0.as_ref().is_none_or(|(old, _)| *old != key) {
            self.0 = Some((key, Outlook::of(cx.game, board, cx.cache)));
        }
    }
}
