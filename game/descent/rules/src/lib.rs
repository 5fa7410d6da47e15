//! Descent: the simulation, its ruleset, its profile and its bot. `docs/descent.md` has the rules.
//!
//! A match is one play session. It starts from a profile, and covers the base and any number of
//! raids. Each floor is generated from the match's RNG, in the step that reaches it.

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

mod bot;
mod command;
mod event;
mod floor;
mod game;
mod kinds;
mod play;
mod profile;
pub mod ruleset;
#[doc(hidden)]
pub mod sandbox;
mod sheet;
pub mod state;
#[cfg(test)]
mod tests;
mod tree;

pub use command::{Command, Refusal, Spot, Steer};
pub use event::Event;
pub use floor::{Distances, SIDE, Tile, Tiles};
pub use game::{Descent, camp};
use gemlock_core::percent_of;
pub use kinds::*;
pub use sheet::{Sheet, Source};

/// Frames a second.
pub const TICK_RATE: u32 = 30;

/// `value` increased by `percent`.
fn raised(value: u32, percent: u32) -> u32 {
    percent_of(value, percent.saturating_add(100))
}

/// A duration in frames after its speed is increased by `percent`. It is at least 1.
fn shortened(frames: u32, percent: u32) -> u32 {
    (frames.saturating_mul(100) / percent.saturating_add(100)).max(1)
}
