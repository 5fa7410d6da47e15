//! The read-only data that panels and controls work from.

use gemlock_core::{Frame, Seat, World};
use gemlock_gemtd::ruleset::{Keep, Rules};
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Cache, GemTd, Mode, board};
use gemlock_viewer::Showing;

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
    names: &'a [String],
}

impl<'a> SeatContext<'a> {
    /// `cache` is that of the seat's board. `names` must already be escaped.
    pub(crate) fn new(
        showing: &'a Showing<'a, GemTd>,
        seat: Seat,
        local_seat: Option<Seat>,
        cache: &'a Cache,
        names: &'a [String],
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
            cache,
            is_own: local_seat == Some(seat) && !world.is_out(seat) && !world.is_over(),
            local_seat,
            names,
        }
    }

    pub(crate) fn name(&self, seat: Seat) -> &'a str {
        self.names.get(seat.index()).map_or("", String::as_str)
    }

    pub(crate) fn is_versus(&self) -> bool {
        self.game.mode() == Mode::Versus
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
