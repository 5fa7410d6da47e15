//! Gemlock on a desktop: the window, its sound and threads, and the commands that draw.
//! `docs/rendering.md` describes the design. The screens themselves are in `gemlock-ui`.
//!
//! A program lists its [`Titles`], whose methods open the window, and its [`Views`], which draw
//! stills. [`Command`] has every command, with [`Render`] as `replay render` and [`Export`] as
//! `replay export`.

mod command;
mod export;
mod illustration;
mod platform;
mod play;
mod render;
#[cfg(test)]
mod tests;
mod titles;
mod views;
mod window;

pub use command::{Command, ReplayCommand};
pub use export::Export;
use gemlock_viewer::{Effects, Focus, Framing, Interface, Painter, Panels, Sounds, View, theme};
pub use play::Play;
pub use render::Render;
pub use titles::{OpenGamepads, Titles};
pub use views::Views;
