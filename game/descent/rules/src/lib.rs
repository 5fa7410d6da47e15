//! Descent: the simulation, its ruleset, its profile and its bot. `docs/descent.md` has the rules.
//!
//! A match is one sitting. It starts from a profile, and holds the base and any number of raids. Each
//! floor is built in the step that reaches it, from the match's own chance.

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

mod bot;
mod command;
mod event;
mod floor;
mod game;
mod play;
mod profile;
pub mod ruleset;
mod sheet;
pub mod state;
mod terms;
#[cfg(test)]
mod tests;
mod tree;
#[doc(hidden)]
pub mod trial;

pub use command::{Command, Refusal, Spot, Steer};
pub use event::Event;
pub use floor::{Distances, SIDE, Tile, Tiles};
pub use game::{Descent, camp};
use gemlock_core::percent_of;
pub use sheet::{Sheet, Source};
pub use terms::*;

/// Frames a second.
pub const TICK_RATE: u32 = 30;

/// A value that is raised by `percent`.
fn raised(value: u32, percent: u32) -> u32 {
    percent_of(value, percent.saturating_add(100))
}

/// The time that something takes at a pace that is raised by `percent`.
fn hastened(frames: u32, percent: u32) -> u32 {
    (frames.saturating_mul(100) / percent.saturating_add(100)).max(1)
}
