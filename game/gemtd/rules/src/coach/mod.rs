//! The coach, which reviews a match. `docs/coach.md` is its manual.
//!
//! For the chances, a [`Scout`] measures every board as each round begins, and a [`Model`] that is
//! fitted on bot matches weighs what it finds. For advice, a search varies the commands of one build
//! phase, and plays the wave after each. Neither uses floats, so a review is the same on every machine.

mod appraisal;
mod ideas;
mod logarithm;
mod model;
mod plan;
mod scout;
mod search;
#[cfg(test)]
mod tests;
mod trial;
mod wording;

use gemlock_core::review::{Assessment, Chance, Coach, Sandbox, Search};
use gemlock_core::{Seat, World};

pub use self::model::Model;
pub use self::scout::{Contest, Feature, Features, Position, Scout};
use self::search::PlanSearch;
use crate::state::{Board, Phase};
use crate::{GemTd, Mode, board, boards};

pub(crate) struct GemTdCoach {
    scout: Scout,
    model: Model,
    /// The round, and each seat's lives, when the match was last assessed.
    round: u8,
    lives: Vec<u32>,
}

impl GemTdCoach {
    pub(crate) fn new(game: &GemTd) -> Self {
        let lives = Seat::all(game.players()).map(|seat| game.starting_lives(seat)).collect();
        Self { scout: Scout::new(game), model: Model::fitted(), round: 1, lives }
    }

    fn chances(&mut self, world: &World<GemTd>) -> Vec<Chance> {
        if world.is_over() {
            return settled_chances(world);
        }
        self.model.chances(&self.scout.position(world))
    }

    /// The lives that got through a board's own towers in the round, if its wave has been decided.
    fn own_loss(&self, world: &World<GemTd>, board: &Board, lost: u32) -> u32 {
        let is_teams = world.game().mode() == Mode::Teams;
        let is_decided = match board.phase() {
            Phase::Wave => false,
            Phase::Cleared => !is_teams || world.is_over(),
            Phase::Build | Phase::Ready | Phase::Fallen => true,
        };
        match is_teams {
            _ if !is_decided || board.player.surrendered.get() => 0,
            true if board.report.wave == self.round => board.report.lives().min(lost),
            true => 0,
            false => lost,
        }
    }
}

impl Coach<GemTd> for GemTdCoach {
    fn chapter_name(&self) -> &'static str {
        "wave"
    }

    fn chapter(&self, world: &World<GemTd>) -> u32 {
        Scout::round(world).into()
    }

    fn lives(&self, world: &World<GemTd>, seat: Seat) -> u32 {
        board(world, seat).player.lives
    }

    fn is_in_action(&self, world: &World<GemTd>, seat: Seat) -> bool {
        board(world, seat).phase() == Phase::Wave
    }

    fn observe(&mut self, world: &World<GemTd>) {
        self.scout.observe(world);
    }

    fn assess(&mut self, world: &World<GemTd>) -> Vec<Assessment> {
        let chances = self.chances(world);
        let assess = |((seat, board), chance): ((Seat, &Board), Chance)| {
            let lost = self.lives[seat.index()].saturating_sub(board.player.lives);
            let lives_lost = self.own_loss(world, board, lost);
            let remark = wording::remark(world, board, lost, lives_lost);
            Assessment { chance, lives_lost, remark }
        };
        let assessments = boards(world).zip(chances).map(assess).collect();
        self.round = Scout::round(world);
        self.lives = boards(world).map(|(_, board)| board.player.lives).collect();
        assessments
    }

    fn search(&self, sandbox: &mut Sandbox<GemTd>) -> Option<Box<dyn Search<GemTd>>> {
        Some(Box::new(PlanSearch::new(sandbox)?))
    }
}

/// The chances once the match is over. Rivals who tie share the win.
pub fn settled_chances(world: &World<GemTd>) -> Vec<Chance> {
    let (game, standings) = (world.game(), world.outcome().standings);
    let has_won = |seat: Seat| standings.iter().any(|it| it.seat == seat && it.won);
    let winners = Seat::all(world.players()).filter(|&seat| has_won(seat)).count();
    let chance = |seat: Seat| {
        let allies = if game.mode().is_versus() { game.side_of(seat).count() } else { winners };
        let share = usize::from(Chance::CERTAIN.0) * allies / winners.max(1);
        Chance(if has_won(seat) { share as u16 } else { 0 })
    };
    Seat::all(world.players()).map(chance).collect()
}
