//! A bot's skills and habits. Each [`BotLevel`] is one style, and `gemlock balance` plays
//! variations against them.

use gemlock_core::BotLevel;

use crate::{Gem, SendKind};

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
    /// Whether it lays gems in the shapes of recipes: those that an open draft shows, or in a blind
    /// one any shape once its maze stands.
    pub lays_shapes: bool,
    /// In an open draft, how many strong gems of a round may go on the best cells, and not on the
    /// next walls of its maze.
    pub prizes: u8,
    /// How many cells of the ground route one cell of the air route is worth to it. Few waves fly,
    /// but no maze helps against them.
    pub air_weight: u32,
    /// Whether it clears stones in good places to build there again.
    pub rebuilds: bool,
    /// Whether it saves for a good upgrade, judges towers by the maze that it will have, and aims
    /// its sends at its target's weakness.
    pub plans_ahead: bool,
    /// How many unbuilt walls of its maze it assumes to be standing when it looks ahead.
    pub gems_ahead: usize,
    /// Whether it combines gems and crafts special towers.
    pub combines: bool,
    /// Whether it spends gold on towers.
    pub upgrades: bool,
    /// If set, all its gold goes to the first so many towers that it chooses.
    pub carries: Option<u8>,
    /// If set, the type that it favours, and chooses its carries from.
    pub favourite: Option<Gem>,
    /// Whether it uses the hero, active abilities and target priorities.
    pub uses_abilities: bool,
    /// Whether it sends creeps.
    pub sends: bool,
    /// Whether it casts hexes.
    pub hexes: bool,
    /// Whether it dispels hexes.
    pub dispels: bool,
    /// How it spends in Versus.
    pub plan: Strategy,
    /// The essence that it keeps from its sends, in percent of the price of one of each hex.
    pub reserve_percent: u32,
    /// It buys income during this share of the ruleset's waves, and strong attacks afterwards.
    pub income_until_percent: u32,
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
            blunder_percent: 35,
            mazing: Mazing::Plain,
            lays_shapes: true,
            prizes: 1,
            air_weight: 1,
            rebuilds: false,
            plans_ahead: false,
            gems_ahead: 50,
            combines: true,
            upgrades: true,
            carries: None,
            favourite: None,
            uses_abilities: true,
            sends: true,
            hexes: true,
            dispels: true,
            plan: Strategy::Balanced,
            reserve_percent: 70,
            income_until_percent: 16,
        };
        match level {
            BotLevel::Easy => Self {
                click_frames: 36,
                blunder_percent: 70,
                mazing: Mazing::Never,
                lays_shapes: false,
                prizes: 0,
                uses_abilities: false,
                dispels: false,
                ..normal
            },
            BotLevel::Normal => normal,
            BotLevel::Hard => Self {
                click_frames: 12,
                timer_percent: 60,
                blunder_percent: 0,
                mazing: Mazing::Expert,
                prizes: 3,
                reserve_percent: 120,
                income_until_percent: 22,
                rebuilds: true,
                plans_ahead: true,
                ..normal
            },
        }
    }
}
