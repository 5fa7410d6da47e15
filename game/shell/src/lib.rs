//! Shows any game: in the window through its [`Interface`], and as a picture through its [`View`].
//! `docs/rendering.md` describes the design.
//!
//! A program lists its [`Titles`], whose methods open the window. It lists its [`Views`], and mounts
//! [`Render`] as `replay render` and [`Export`] as `replay export`.

mod app;
mod bout;
mod desk;
mod export;
mod hotkeys;
mod illustration;
mod local;
mod menu;
mod online;
mod plan;
mod render;
mod scores;
mod settings;
mod stored;
#[cfg(test)]
mod tests;
mod titles;
mod views;
mod watching;
mod window;

pub use export::Export;
use gemlock_viewer::{
    Action, Controls, Cue, Effects, Focus, Framing, Interface, Keys, Note, Painter, Panels,
    Presence, Showing, Sounds, Timbre, View, theme,
};
pub use plan::Play;
pub use render::Render;
pub use titles::Titles;
pub use views::Views;
