//! The records that make up a match. The rules that change them are in `play`.

mod arena;
mod board;
mod creep;
mod hero;
mod message;
mod report;
mod tower;

pub use arena::{Arena, Round, RoundPhase};
pub use board::{Board, Draft, Phase, Player, Spawner, Totals, Versus, WaveClock};
pub use creep::{Creep, Projectile};
use gemlock_core::{State, records};
pub use hero::Hero;
pub use message::{Message, MessageKind};
pub use report::{HexToll, Leaks, WaveReport};
pub use tower::{Stone, Tower, Turret};

/// One independent part of a match: first the arena, then a board for each seat.
#[derive(Clone, Debug, State, serde::Serialize)]
#[allow(clippy::large_enum_variant, reason = "all parts but one are boards")]
pub enum Part {
    /// What the players share.
    Arena(Arena),
    /// One player's board.
    #[state(list = "boards")]
    Board(Board),
}
