//! The read-only data that panels and controls work from.

use gemlock_core::{Frame, Seat, World};
use gemlock_gemtd::ruleset::{Keep, Rules};
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Cache, GemTd, board};
use gemlock_viewer::Showing;

use crate::roster::Roster;
use crate::scene::MatchScene;

/// The match in one rendered frame, seen from the subject: the seat that the panels describe.
#[derive(Clone, Copy)]
pub(crate) struct SeatContext<'a> {
    pub(crate) showing: &'a Showing<'a, GemTd>,
    pub(crate) world: &'a World<GemTd>,
    pub(crate) game: &'a GemTd,
    pub(crate) rules: &'a Rules,
    pub(crate) now: Frame,
    pub(crate) seat: Seat,
    pub(crate) board: &'a Board,
    pub(crate) cache: &'a Cache,
    /// Whether the subject is the local player, and is still playing.
    pub(crate) is_own: bool,
    /// The local player's seat. A spectator has none.
    pub(crate) local_seat: Option<Seat>,
    pub(crate) roster: &'a Roster,
    scene: &'a MatchScene,
}

impl<'a> SeatContext<'a> {
    /// `scene` must have observed the world that is shown.
    pub(crate) fn new(
        showing: &'a Showing<'a, GemTd>,
        seat: Seat,
        local_seat: Option<Seat>,
        scene: &'a MatchScene,
    ) -> Self {
        let (world, game) = (showing.world, showing.world.game());
        Self {
            showing,
            world,
            game,
            rules: game.rules(),
            now: world.frame(),
            seat,
            board: board(world, seat),
            cache: scene.cache(seat),
            is_own: local_seat == Some(seat) && !world.is_out(seat) && !world.is_over(),
            local_seat,
            roster: scene.roster(),
            scene,
        }
    }

    pub(crate) fn name(&self, seat: Seat) -> &'a str {
        self.roster.name(seat)
    }

    pub(crate) fn color(&self, seat: Seat) -> egui::Color32 {
        self.roster.color(seat)
    }

    /// How far creeps walk on a seat's board, as far as the local player may see it.
    pub(crate) fn maze_length(&self, seat: Seat) -> f32 {
        self.scene.cache(seat).route(false).length().to_f32()
    }

    pub(crate) fn starting_lives(&self) -> u32 {
        self.rules.round.lives.get()
    }

    /// Whether this is a contest on a board that was drawn from the seed, and so is played only once.
    pub(crate) fn has_new_layout(&self) -> bool {
        self.is_versus()
            && !self.game.layout().points().iter().copied().eq(self.rules.board.points())
    }

    /// Whether Suggest may design a maze. Against other people, that is the player's own work.
    pub(crate) fn allows_suggestions(&self) -> bool {
        !(self.is_versus() && self.roster.is_online())
    }

    pub(crate) fn is_versus(&self) -> bool {
        self.game.mode().is_versus()
    }

    pub(crate) fn is_before_wave(&self) -> bool {
        matches!(self.board.phase(), Phase::Build | Phase::Ready)
    }

    /// Whether the player has yet to choose which of the round's gems to keep.
    pub(crate) fn must_keep(&self) -> bool {
        self.rules.combine.keep == Keep::One && self.board.fresh_gems().next().is_some()
    }

    pub(crate) fn can_build(&self) -> bool {
        self.is_own && self.is_before_wave() && self.board.player.lumber > 0
    }

    /// The frames until the build timer runs out, not counting the time bank.
    pub(crate) fn time_left(&self) -> Option<u32> {
        let draft = self.board.draft;
        let is_timed = self.board.phase() == Phase::Build && draft.deadline != Frame(0);
        is_timed.then(|| (draft.deadline - self.now).saturating_sub(draft.bank))
    }
}
