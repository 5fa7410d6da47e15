//! The data that a board is drawn from.

use gemlock_core::{Frame, Fx, Seat};
use gemlock_gemtd::ruleset::Rules;
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Cache, GemTd};
use gemlock_renderer::Color;
use gemlock_viewer::theme;

use crate::roster::Roster;

/// One player's board in one rendered frame.
pub(crate) struct PlayerBoard<'a> {
    pub(crate) game: &'a GemTd,
    pub(crate) rules: &'a Rules,
    pub(crate) now: Frame,
    pub(crate) seat: Seat,
    pub(crate) board: &'a Board,
    pub(crate) cache: &'a Cache,
    pub(crate) roster: &'a Roster,
    /// Moving things are drawn where they were this many frames before `now`.
    pub(crate) lag: f32,
    /// Each creep's speed, in cells a frame.
    pub(crate) speeds: &'a [f32],
}

impl PlayerBoard<'_> {
    /// How far along its route the creep at an index is drawn.
    pub(crate) fn progress(&self, creep: usize) -> Fx {
        let behind = self.speeds.get(creep).map_or(0.0, |speed| speed * self.lag);
        self.board.creeps[creep].progress - Fx::from_bits((behind * 65_536.0) as i32)
    }

    /// The colour of a player, or of their team.
    pub(crate) fn color(&self, seat: Seat) -> Color {
        theme::paint(self.roster.color(seat))
    }

    pub(crate) fn has_fallen(&self) -> bool {
        self.board.phase() == Phase::Fallen
    }

    pub(crate) fn is_enraged(&self) -> bool {
        self.board.phase() == Phase::Wave && self.now >= self.board.wave.enrages_at
    }
}
