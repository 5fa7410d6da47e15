//! How a match ended, and who placed where.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Seat;

/// One player's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// The player's seat.
    pub seat: Seat,
    /// The place, from 1. Players who tie share one.
    pub rank: u8,
    /// Whether the game counts it as a win.
    pub won: bool,
    /// The game's score.
    pub score: u64,
    /// Game-specific statistics, such as `wave` and `lives`.
    pub figures: BTreeMap<String, i64>,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The game was played to its end.
    Finished,
    /// The match was stopped on purpose, before the game's end.
    Stopped,
    /// The game's step panicked. There are no standings.
    Crashed,
}

/// The result of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// How the match ended.
    pub ending: Ending,
    /// Every player's result, best first.
    pub standings: Vec<Standing>,
}
