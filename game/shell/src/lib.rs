//! Shows any game: in the window through its [`Interface`], and as a picture through its [`View`].
//! `docs/rendering.md` describes the design.
//!
//! A program lists its [`Titles`], whose methods open the window. It lists its [`Views`], and mounts
//! [`Render`] as `replay render`. Its own commands that draw write through a [`PictureFile`].

mod app;
mod bout;
mod desk;
mod hotkeys;
mod icons;
mod illustration;
mod interface;
mod keys;
mod local;
mod menu;
mod online;
mod painter;
mod picture;
mod plan;
mod render;
mod scores;
mod settings;
mod sound;
mod stored;
#[cfg(test)]
mod tests;
pub mod theme;
mod titles;
mod view;
mod views;
mod window;

pub use gemlock_net::Trouble;
pub use icons::icon;
pub use interface::{Controls, Effects, Interface, Presence, Showing};
pub use keys::{Action, Keys};
pub use painter::{Painter, Panels};
pub use picture::PictureFile;
pub use plan::Play;
pub use render::Render;
pub use sound::{Cue, Note, Sounds, Timbre};
pub use titles::Titles;
pub use view::{Focus, Framing, View};
pub use views::Views;
