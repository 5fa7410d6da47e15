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
    /// `count` gems of one type and quality became one.
    Combined { at: Cell, count: u8 },
    /// A special tower was made.
    Crafted { at: Cell, recipe: u8 },
    /// A tower gained a level.
    Upgraded { at: Cell, track: Track },
    /// A special tower used its active ability.
    Activated { at: Cell },
    /// A siege creep disabled a tower.
    Disabled { at: Cell },
    /// The wave began to spawn.
    WaveStarted { wave: u8 },
    /// A creep was hit. `tower` is an index into the board's `towers`, or `None` for the meteor.
    Hit { at: Vec2, damage: u32, critical: bool, tower: Option<u16> },
    /// A creep died and paid `gold`. `kind` is an index into the ruleset's creeps.
    Killed { at: Vec2, gold: Gold, kind: u8 },
    /// A creep reached the exit, and took `lives` lives.
    Leaked { lives: u32 },
    /// A thief took gold.
    Robbed { gold: Gold },
    /// The wave clock ran out with creeps alive.
    Enraged,
    /// The last creep is gone, `frames` frames after the first spawned.
    Cleared { frames: u32, perfect: bool },
    /// The hero reached a level.
    LevelledUp { level: u8 },
    /// The hero's meteor fell.
    Meteor { at: Cell },
    /// The player bought a send.
    Sent(SendKind),
    /// A rival's hex took effect for `frames` frames.
    Hexed { hex: Hex, by: Seat, frames: u32 },
    /// The player dispelled the hexes on their board.
    Dispelled,
    /// A rival's hex was lost on the shield of a dispel.
    Deflected { hex: Hex, by: Seat },
    /// The hero changed a gem's type.
    Recut { at: Cell, gem: Gem },
    /// The hero laid a stone.
    StoneLaid { at: Cell },
    /// Creeps on an ally's board took `lives` of the team's lives.
    AllyLeaked { ally: Seat, lives: u32 },
    /// The player is out.
    Fell,
}
