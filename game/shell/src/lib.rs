//! Shows any game that has a [`View`]. `docs/rendering.md` describes the design.
//!
//! A program lists its [`Views`], and mounts [`Render`] as `replay render`. Its own commands that
//! draw write their scenes through a [`PictureFile`].

mod interface;
mod keys;
mod picture;
mod render;
mod sound;
pub mod theme;
mod view;
mod views;

pub use interface::{Controls, Effects, Interface, Presence, Showing};
pub use keys::{Action, Keys};
pub use picture::PictureFile;
pub use render::Render;
pub use sound::{Cue, Note, Sounds, Timbre};
pub use view::{Focus, Framing, View};
pub use views::Views;
