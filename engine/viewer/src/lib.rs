//! The traits through which a game is shown, and a replay viewer that works for any game that
//! implements them. It needs no window, socket or thread, so it also runs in a browser.
//!
//! A game that one camera shows supplies a [`SimpleView`]. Any other supplies a [`View`] for still
//! images, an [`Interface`] to be played and watched through, and perhaps a [`Commentator`] for
//! highlights and statistics. [`Theatre`] plays a replay or a live match, and
//! [`ReviewPanel`] shows what the game's coach makes of one.
//! Panels are laid out with egui; [`theme`], [`page`] and [`art`] help a game with its look.

pub mod art;
mod chronicle;
mod commentary;
mod control_click;
mod gamepad;
mod graphs;
mod health;
mod icons;
mod interface;
mod keys;
pub mod page;
mod painter;
mod review;
mod scores;
mod simple;
mod sound;
#[cfg(not(target_family = "wasm"))]
mod still;
mod theatre;
pub mod theme;
mod view;

pub use chronicle::{Chronicle, Reading, Row};
pub use commentary::{Commentator, Highlight, Kind, Measure, Role};
pub use gamepad::{Button, Gamepad, GamepadDriver};
pub use gemlock_runtime::{Access, Error as FileError, Presence, Storage, Trouble};
pub use graphs::Graphs;
pub use icons::icon;
pub use interface::{Campaign, Controls, Effects, Interface, Showing, Tutorial};
pub use keys::{Action, Chord, Keys};
pub use painter::{Painter, Panels, Scenery};
pub use review::{ReviewChoice, ReviewPanel};
pub use scores::ScoreCommentator;
pub use simple::{Pointer, Presented, SimpleView};
pub use sound::{Cue, Note, Playing, SAMPLE_RATE, Sample, Sound, Sounds, Timbre};
#[cfg(not(target_family = "wasm"))]
pub use still::{Still, StillRenderer};
pub use theatre::{StreamState, Theatre, ViewerAction, ViewerContext};
pub use view::{Focus, Framing, View};
