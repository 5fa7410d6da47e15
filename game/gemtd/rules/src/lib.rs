//! Gem Tower Defense: the simulation, its rulesets and its bots. `docs/gemtd.md` has the rules.
//!
//! Each player's [`Board`](state::Board) is an independent part of the state. What they share (when
//! a wave starts, who sends to whom, who has won) is one more part, the [`Arena`](state::Arena).
//! Parts affect each other only through messages, which the engine delays by 30 frames.

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

pub mod bot;
mod cell_set;
pub mod coach;
mod command;
mod event;
mod game;
mod kinds;
pub mod map;
mod outlook;
mod play;
pub mod ruleset;
mod standings;
pub mod state;
mod stats;
#[cfg(test)]
mod tests;
mod work;

pub use cell_set::CellSet;
pub use command::{Command, Order, Refusal};
pub use event::{Event, Happening};
pub use game::{GemTd, Mode, arena, board, boards};
use gemlock_core::percent_of;
pub use kinds::*;
pub use outlook::{Gauge, Outlook};
pub use play::{Cache, Combination, Offer, Parts};
pub use stats::{Lasting, Stats};

/// Frames a second.
pub const TICK_RATE: u32 = 30;
