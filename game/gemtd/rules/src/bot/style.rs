//! A bot's skills and habits. Each [`BotLevel`] is one style, and `gemlock balance` plays
//! variations against them.

use gemlock_core::BotLevel;

use crate::SendKind;

/// How a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Style {
    /// The mean time between two clicks.
    pub click_frames: u32,
    /// The share of the build timer that it uses before it is ready.
    pub timer_percent: u32,
    /// The share of its choices that it makes carelessly.
    pub blunder_percent: u32,
    /// Where it puts its gems.
    pub mazing: Mazing,
    /// Whether it lays gems in the shapes of recipes once its maze stands.
    pub lays_shapes: bool,
    /// Whether it clears stones in good places to build there again.
    pub rebuilds: bool,
    /// Whether it saves for a good upgrade, and judges towers by the maze that it will have.
    pub plans_ahead: bool,
    /// Whether it combines gems and crafts special towers.
    pub combines: bool,
    /// Whether it spends gold on towers.
    pub upgrades: bool,
    /// Whether it uses the hero, active abilities and target priorities.
    pub uses_abilities: bool,
    /// Whether it sends creeps.
    pub sends: bool,
    /// Whether it casts hexes.
    pub hexes: bool,
    /// How it spends in Versus.
    pub plan: Strategy,
}

/// Where a bot puts its gems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mazing {
    /// Beside the route, without ever lengthening it.
    Never,
    /// Walls that pull every leg through the middle, with one ring around it.
    Plain,
    /// The best of many candidates of such a maze, with more rings.
    Expert,
}

/// How a bot spends in Versus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Income early and strong sends later, with some essence kept for hexes.
    Balanced,
    /// Every investment, and only the sends that raise its income.
    Greedy,
    /// No investment. It hoards essence and spends it every fourth wave.
    Save,
    /// All essence on the strongest sends, every round.
    AllIn,
    /// One kind of send, and no other.
    Only(SendKind),
}

impl Style {
    /// The style of a level.
    pub fn of(level: BotLevel) -> Self {
        let normal = Self {
            click_frames: 20,
            timer_percent: 80,
            blunder_percent: 25,
            mazing: Mazing::Plain,
            lays_shapes: true,
            rebuilds: false,
            plans_ahead: false,
            combines: true,
            upgrades: true,
            uses_abilities: true,
            sends: true,
            hexes: true,
            plan: Strategy::Balanced,
        };
        match level {
            BotLevel::Easy => Self {
                click_frames: 36,
                blunder_percent: 70,
                mazing: Mazing::Never,
                lays_shapes: false,
                uses_abilities: false,
                ..normal
            },
            BotLevel::Normal => normal,
            BotLevel::Hard => Self {
                click_frames: 12,
                timer_percent: 60,
                blunder_percent: 0,
                mazing: Mazing::Expert,
                rebuilds: true,
                plans_ahead: true,
                ..normal
            },
        }
    }
}
