//! What the drawing code knows of one frame.

use std::cell::OnceCell;

use gemlock_core::{Frame, Fx, Game, Seat, Standing, World};
use gemlock_gemtd::ruleset::Rules;
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Cache, GemTd, Mode, board};

/// The whole match at one frame.
pub(crate) struct Moment<'a> {
    pub(crate) world: &'a World<GemTd>,
    names: &'a [String],
    caches: &'a [Cache],
    standings: OnceCell<Vec<Standing>>,
}

/// One seat at that frame.
pub(crate) struct PlayerBoard<'a> {
    pub(crate) moment: &'a Moment<'a>,
    pub(crate) game: &'a GemTd,
    pub(crate) rules: &'a Rules,
    pub(crate) now: Frame,
    pub(crate) seat: Seat,
    pub(crate) board: &'a Board,
    pub(crate) cache: &'a Cache,
    /// How many frames before `now` the picture is.
    pub(crate) lag: f32,
    /// How fast each creep goes, in cells a frame. A still picture has none.
    pub(crate) speeds: &'a [f32],
}

impl<'a> Moment<'a> {
    /// The caches must be up to date.
    pub(crate) fn new(world: &'a World<GemTd>, names: &'a [String], caches: &'a [Cache]) -> Self {
        Self { world, names, caches, standings: OnceCell::new() }
    }

    pub(crate) fn player(&self, seat: Seat) -> PlayerBoard<'_> {
        let (game, now) = (self.world.game(), self.world.frame());
        let (board, cache) = (board(self.world, seat), &self.caches[seat.index()]);
        PlayerBoard {
            moment: self,
            game,
            rules: game.rules(),
            now,
            seat,
            board,
            cache,
            lag: 0.0,
            speeds: &[],
        }
    }

    pub(crate) fn name(&self, seat: Seat) -> &str {
        self.names.get(seat.index()).map_or("", String::as_str)
    }

    pub(crate) fn standing(&self, seat: Seat) -> Option<&Standing> {
        let standings =
            self.standings.get_or_init(|| self.world.game().standings(self.world.parts()));
        standings.iter().find(|standing| standing.seat == seat)
    }
}

impl PlayerBoard<'_> {
    /// How far along its route the creep at an index is in the picture.
    pub(crate) fn progress(&self, creep: usize) -> Fx {
        let behind = self.speeds.get(creep).map_or(0.0, |speed| speed * self.lag);
        self.board.creeps[creep].progress - Fx::from_bits((behind * 65_536.0) as i32)
    }

    pub(crate) fn is_versus(&self) -> bool {
        self.game.mode() == Mode::Versus
    }

    pub(crate) fn has_fallen(&self) -> bool {
        self.board.phase() == Phase::Fallen
    }

    pub(crate) fn is_enraged(&self) -> bool {
        self.board.phase() == Phase::Wave && self.now >= self.board.wave.enrages_at
    }

    /// The share of the starting lives that is left.
    pub(crate) fn lives_share(&self) -> f32 {
        self.board.player.lives as f32 / self.rules.round.lives.get() as f32
    }
}
