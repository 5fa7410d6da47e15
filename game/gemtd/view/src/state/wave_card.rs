//! When the card of the latest wave is open.

use gemlock_core::Seat;

use crate::context::SeatContext;

/// A card that opened by itself closes this long after the next round has begun.
const READING_S: f64 = 15.0;
/// It closes this soon for a player who has begun to build.
const HURRIED_READING_S: f64 = 6.0;

#[derive(Default)]
pub(crate) struct WaveCard {
    /// The seat and the wave that the card is about, once that wave has ended.
    about: Option<(Seat, u8)>,
    visibility: Visibility,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Visibility {
    #[default]
    Closed,
    /// It opened by itself, and the next round has not begun.
    Fresh,
    /// It opened by itself, and the next round began at this time.
    Since(f64),
    /// The player opened it.
    Pinned,
}

impl WaveCard {
    pub(crate) fn is_open(&self) -> bool {
        self.visibility != Visibility::Closed
    }

    /// Returns whether it was open.
    pub(crate) fn close(&mut self) -> bool {
        std::mem::take(&mut self.visibility) != Visibility::Closed
    }

    pub(super) fn toggle(&mut self) {
        if !self.close() && self.about.is_some() {
            self.visibility = Visibility::Pinned;
        }
    }

    pub(super) fn refresh(&mut self, cx: &SeatContext<'_>) {
        let (about, time) = (cx.report().map(|report| (cx.seat, report.wave)), cx.showing.time);
        if std::mem::replace(&mut self.about, about) != about {
            self.visibility = if about.is_some() { Visibility::Fresh } else { Visibility::Closed };
        }
        let has_built =
            cx.is_own && cx.board.player.lumber < cx.rules.lumber(cx.board.player.round);
        let reading_s = if has_built { HURRIED_READING_S } else { READING_S };
        self.visibility = match self.visibility {
            Visibility::Fresh if cx.is_before_wave() => Visibility::Since(time),
            Visibility::Since(start) if time - start >= reading_s => Visibility::Closed,
            unchanged => unchanged,
        };
    }
}
