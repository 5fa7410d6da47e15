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
//! | [`broadcast`] | Cuts a growing replay into static files, and follows those |
//! | [`desync`] | Finds the frame, the field and the peer of a divergence |
//! | [`ruleset`] | Reads a game's numbers from TOML |

#![deny(clippy::float_arithmetic, clippy::disallowed_types, clippy::disallowed_methods)]

#[cfg(target_endian = "big")]
compile_error!("the state image is little-endian, and is packed by copying records");

// Lets the derive macros name this crate from inside it.
extern crate self as gemlock_core;

mod bot;
pub mod broadcast;
mod corruption;
mod crash;
mod declare;
pub mod desync;
mod frame;
mod game;
mod herald;
mod identity;
mod input;
mod ledger;
mod log;
mod mail;
mod maths;
mod peer;
mod record;
pub mod replay;
pub mod ruleset;
mod seat;
mod setup;
mod simulation;
mod spot;
mod standing;
mod state;
mod step;
#[cfg(any(test, feature = "test-games"))]
#[doc(hidden)]
pub mod test_games;
#[cfg(test)]
mod tests;
mod timeline;
mod trace;
mod work;
mod world;

pub use bot::{Bot, BotLevel};
pub use crash::Crash;
pub use frame::{Frame, FrameError};
pub use game::{Game, Mode, PartId};
pub use gemlock_derive::{Choice, State, Value};
pub use identity::{Identity, Key, KeyError, Signature};
pub use input::{Command, Held, Input, Payload, PayloadError};
pub use ledger::{ChainCheck, Chains, Checkpoint, Hash, hash_image};
#[doc(hidden)]
pub use log::{Cursor, InputLog};
pub use mail::{Address, MAIL_DELAY};
pub use maths::{Fx, Rng, Vec2, percent_of};
pub use peer::{MAX_PEERS, Peer, Peers};
pub use record::MatchRecord;
pub use seat::{MAX_SEATS, Seat};
pub use setup::{Player, Setup, SetupError};
pub use simulation::Simulation;
pub use spot::FieldError;
pub use standing::{Ending, Outcome, Standing};
pub use state::{Choice, Flag, ImageError, Pool, State, Tag, Value};
#[doc(hidden)]
pub use state::{Field, Section, Shape, Tagged};
pub use step::Step;
pub use timeline::{PREDICTION_WINDOW, Timeline};
pub use trace::Writer;
pub use work::{Work, WorkError};
pub use world::World;
/// The versions whose traits and values this crate takes and gives.
pub use {bytemuck, serde_json};
