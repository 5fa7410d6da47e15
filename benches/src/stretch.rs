//! Matches of any length in which all eight players live to the end.

use gemlock_core::{Bot, BotLevel, Frame, Game, Seat, Setup, World};
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Command, GemTd, TICK_RATE, board};

use crate::workload::eight_players;

/// So many of the waves are played.
pub(crate) const WAVES: u32 = 38;

pub(crate) fn setup() -> Setup {
    eight_players(
        "extends = 'standard'\nround = { lives = 10_000, first_build_s = 3600, build_s = 3600 }",
    )
}

pub(crate) fn frames(minutes: u32) -> Frame {
    Frame(minutes * 60 * TICK_RATE)
}

/// A normal bot that waits before each round for as long as it takes to fill the time.
pub(crate) fn bot(game: &GemTd, seat: Seat, minutes: u32) -> Option<Box<dyn Bot<GemTd>>> {
    let bot = game.bot(seat, BotLevel::Normal, 1)?;
    Some(Box::new(Dawdler { bot, seat, frames_a_wave: frames(minutes).0 / WAVES }))
}

struct Dawdler {
    bot: Box<dyn Bot<GemTd>>,
    seat: Seat,
    frames_a_wave: u32,
}

impl Bot<GemTd> for Dawdler {
    fn command(&mut self, world: &World<GemTd>) -> Option<Command> {
        let board = board(world, self.seat);
        let is_early = board.phase() == Phase::Build
            && world.frame().0 < u32::from(board.player.round - 1) * self.frames_a_wave;
        if is_early { None } else { self.bot.command(world) }
    }
}
