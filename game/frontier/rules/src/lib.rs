//! Kingdom Frontier: the simulation, its ruleset and its bot. `docs/frontier.md` has the rules.
//!
//! A campaign match is one play session. It starts from a save, and covers the map, the levels, the
//! workshop and the houses. In a duel each player has only a level. In both modes, a player's
//! [`Lord`](state::Lord) is an independent part of the state.

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

mod board;
mod bot;
mod command;
mod event;
mod game;
mod kinds;
mod play;
pub mod ruleset;
mod save;
pub mod state;
#[cfg(test)]
mod tests;

pub use board::{Board, Cell, SIDE};
pub use command::{Command, Refusal};
pub use event::{Event, Happening};
pub use game::{Frontier, lord};
pub use kinds::*;
pub use play::{CLEAR_FRAMES, FALL_FRAMES, SWAP_FRAMES};

/// Frames a second.
pub const TICK_RATE: u32 = 30;
