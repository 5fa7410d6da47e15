//! Gemlock on a desktop: the window, its sound and threads, and the commands that draw.
//! `docs/rendering.md` describes the design. The screens themselves are in `gemlock-ui`.
//!
//! A program lists its [`Titles`], whose methods open the window. It lists its [`Views`], and mounts
//! [`Render`] as `replay render` and [`Export`] as `replay export`.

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

pub use export::Export;
use gemlock_viewer::{Effects, Focus, Framing, Interface, Painter, Panels, Sounds, View, theme};
pub use play::Play;
pub use render::Render;
pub use titles::Titles;
pub use views::Views;
