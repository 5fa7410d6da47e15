//! What a step reports to views and statistics.

use gemlock_core::{Seat, Vec2};

use crate::map::Cell;
use crate::{Gem, Gold, Hex, Quality, Refusal, SendKind, Track};

/// Something that happened on one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Whose board.
    pub seat: Seat,
    /// What happened.
    pub what: Happening,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
pub enum Happening {
    /// A command changed nothing.
    Refused(Refusal),
    /// A gem was revealed, placed by the player or by the timer.
    Built { at: Cell, gem: Gem, quality: Quality },
    /// So many alike became one.
    Combined { at: Cell, count: u8 },
    /// A special tower was made.
    Crafted { at: Cell, recipe: u8 },
    /// A tower gained a level.
    Upgraded { at: Cell, track: Track },
    /// A special tower used its active ability.
    Activated { at: Cell },
    /// Siege wore a tower down.
    Disabled { at: Cell },
    /// The creeps began to come.
    WaveStarted { wave: u8 },
    /// A creep lost health to a hit, by the tower at that position in `towers` or by the meteor.
    Hit { at: Vec2, damage: u32, critical: bool, tower: Option<u16> },
    /// A creep of the kind at that position in the ruleset died, and paid this.
    Killed { at: Vec2, gold: Gold, kind: u8 },
    /// A creep reached the exit, and took so many lives.
    Leaked { lives: u32 },
    /// A thief took gold.
    Robbed { gold: Gold },
    /// The wave clock ran out with creeps alive.
    Enraged,
    /// The last creep is gone, so many frames after the first came.
    Cleared { frames: u32, perfect: bool },
    /// The hero reached a level.
    LevelledUp { level: u8 },
    /// The hero's meteor fell.
    Meteor { at: Cell },
    /// The player bought a send.
    Sent(SendKind),
    /// A rival's hex took hold for so many frames.
    Hexed { hex: Hex, by: Seat, frames: u32 },
    /// The player is out.
    Fell,
}
