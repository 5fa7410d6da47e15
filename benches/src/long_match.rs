//! Matches of any length in which all eight players live to the end.

use gemlock_core::{Bot, BotLevel, Frame, Game, Seat, Setup, World};
use gemlock_gemtd::{Command, GemTd, TICK_RATE};

use crate::workload::eight_players;

/// About how many waves are played.
pub(crate) const WAVES: u32 = 30;
/// About how long a wave takes.
const WAVE_S: u32 = 35;

/// A match whose build phases are lengthened so that it lasts that long.
pub(crate) fn setup(minutes: u32) -> Setup {
    let build_s = minutes * 60 / WAVES - WAVE_S;
    eight_players(&format!(
        "extends = 'standard-1'\nround = {{ lives = 10_000, first_build_s = {build_s}, build_s = {build_s}, time_bank_s = 0 }}"
    ))
}

pub(crate) fn frames(minutes: u32) -> Frame {
    Frame(minutes * 60 * TICK_RATE)
}

/// A normal bot that lets the timer run out.
pub(crate) fn bot(game: &GemTd, seat: Seat) -> Option<Box<dyn Bot<GemTd>>> {
    Some(Box::new(NeverReady(game.bot(seat, BotLevel::Normal, 1)?)))
}

struct NeverReady(Box<dyn Bot<GemTd>>);

impl Bot<GemTd> for NeverReady {
    fn command(&mut self, world: &World<GemTd>) -> Option<Command> {
        self.0.command(world).filter(|command| *command != Command::Ready)
    }
}
