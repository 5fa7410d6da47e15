//! Kingdom Frontier: the simulation, its ruleset and its bot. `docs/frontier.md` has the rules.
//!
//! A match of the campaign is one sitting. It starts from a save, and holds the map, the levels, the
//! workshop and the houses. In a duel each player has only a level. Either way a player's
//! [`Lord`](state::Lord) is an independent part of the state.

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

mod board;
mod bot;
mod command;
mod event;
mod game;
mod play;
pub mod ruleset;
mod save;
pub mod state;
mod terms;
#[cfg(test)]
mod tests;

pub use board::{Board, Cell, SIDE};
pub use command::{Command, Refusal};
pub use event::{Event, Happening};
pub use game::{Frontier, lord};
pub use play::{CLEAR_FRAMES, FALL_FRAMES, SWAP_FRAMES};
pub use terms::*;

/// Frames a second.
pub const TICK_RATE: u32 = 30;
