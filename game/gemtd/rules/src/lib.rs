//! Gem Tower Defense: the simulation, its rulesets and its bots. `docs/gemtd.md` has the rules.
//!
//! Each player's [`Board`](state::Board) is an independent part of the state. What they share
//! (when a wave starts, who sends to whom, who has won) is one more part, the
//! [`Arena`](state::Arena), and all of them talk only by mail.

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

pub mod bot;
mod command;
mod event;
mod game;
pub mod map;
mod play;
pub mod ruleset;
mod standings;
pub mod state;
mod stats;
mod terms;
#[cfg(test)]
mod tests;

pub use command::{Command, Refusal};
pub use event::{Event, Happening};
pub use game::{GemTd, Mode, arena, board, boards};
pub use play::{Cache, Combination, Offer, Parts};
pub use stats::{Lasting, Stats};
pub use terms::*;

/// Frames a second.
pub const TICK_RATE: u32 = 30;

/// So many hundredths of a number, rounded down. Saturates.
#[inline]
pub(crate) fn percent_of(value: u32, percent: u32) -> u32 {
    u32::try_from(u64::from(value) * u64::from(percent) / 100).unwrap_or(u32::MAX)
}
