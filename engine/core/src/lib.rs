//! Gemlock's deterministic core. It has no sockets, clock or GPU, and it knows no game.
//!
//! A match is its [`Setup`] plus its confirmed [`Input`]s. A [`Game`] declares its state and one
//! pure step; the engine supplies the rest:
//!
//! | Type | Job |
//! |---|---|
//! | [`World`] | The state of one match: steps it, packs its image, prints it as JSON |
//! | [`Simulation`] | A world that hashes every frame, for inputs that are already certain |
//! | [`Timeline`] | A world that runs ahead on guesses and rolls back when they are corrected |
//! | [`replay`] | Writes, reads and verifies replay files |
//! | [`review`] | Finds the chances of winning in a replay, and proves a coach's advice |
//! | [`broadcast`] | Cuts a growing replay into static files, and follows those |
//! | [`desync`] | Finds the frame, the field and the peer of a divergence |
//! | [`ruleset`] | Reads a game's numbers from TOML |
//!
//! The types at the crate root come from these folders. Each folder keeps its tests in `tests`.
//!
//! | Folder | Holds |
//! |---|---|
//! | `game` | The [`Game`] trait, with its setup, step context, bots and results |
//! | `state`, `maths` | What a game builds its state from: records, pools, fixed point, randomness |
//! | `collision` | [`Space`]: bodies that move, slide and push each other, and casts against them |
//! | `lineup` | Teams, and each player's pick |
//! | `input` | Frames, inputs and the input log |
//! | `world` | [`World`] and [`Simulation`] |
//! | `hash` | Frame hashes and the two hash chains |
//! | `rollback` | [`Timeline`], its window and its events |
//! | `peer` | Seats, peers and their keys |
//! | `inspect` | Fault planting and write tracing, for the desync tools |

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

#[cfg(target_endian = "big")]
compile_error!("the state image is little-endian, and is packed by copying records");

// Lets the derive macros name this crate from inside it.
extern crate self as gemlock_core;

pub mod broadcast;
mod collision;
pub mod desync;
mod game;
mod hash;
mod input;
mod inspect;
mod lineup;
mod maths;
mod peer;
pub mod replay;
pub mod review;
mod rollback;
pub mod ruleset;
mod state;
#[cfg(any(test, feature = "test-games"))]
#[doc(hidden)]
pub mod test_games;
mod world;

pub use collision::{Body, Collider, Contact, Hit, Separation, Space};
pub use game::{
    Address, Bot, BotLevel, Ending, Game, MAIL_DELAY, Mode, Outcome, PartId, Player, Setup,
    SetupError, SimpleGame, Standing, Step, Work, WorkError,
};
/// A field may be an integer of a fixed width, but neither a float nor a `usize`.
///
/// ```
/// #[gemlock_core::held]
/// struct Controls { aim: Option<[i16; 2_u8 as usize]> }
/// ```
///
/// ```compile_fail
/// #[gemlock_core::held]
/// struct Controls { aim: Option<[f32; 2_u8 as usize]> }
/// ```
pub use gemlock_derive::held;
pub use gemlock_derive::{Choice, State, Value, commands};
#[doc(hidden)]
pub use gemlock_derive::{with_pod, with_serde};
pub use hash::{ChainCheck, Chains, Checkpoint, Hash, StateHash};
pub use input::{
    Command, Frame, FrameError, Held, Input, MatchRecord, Payload, PayloadError, Stick,
};
#[doc(hidden)]
pub use input::{Cursor, InputLog, RunDecoder, RunEncoder};
pub use inspect::{FieldError, LastWrite};
pub use lineup::{Entrant, Lineup, LineupError, PickSlot, Team, Wish};
pub use maths::{Angle, Fx, FxError, FxWide, Rng, Vec2, percent_of};
pub use peer::{Identity, Key, KeyError, MAX_PEERS, MAX_SEATS, Peer, Peers, Seat, Signature};
pub use rollback::{EventStatus, EventUpdate, MAX_PREDICTION_WINDOW, Timeline, prediction_window};
pub use state::{Choice, Flag, Handle, HandlePool, ImageError, PerChoice, Pool, State, Tag, Value};
#[doc(hidden)]
pub use state::{
    Field, PerChoiceOf, Section, SectionNames, Shape, Stamp, StateField, Tagged, Visitor,
    VisitorMut,
};
pub use world::{Crash, OverBudget, Simulation, World};
/// The versions whose traits and values this crate takes and gives.
pub use {bytemuck, serde, serde_json};
