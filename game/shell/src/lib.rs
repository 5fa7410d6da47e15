//! Shows any game that has a [`View`]. `docs/rendering.md` describes the design.
//!
//! A program lists its [`Views`], and mounts [`Render`] as `replay render`. Its own commands that
//! draw write their scenes through a [`PictureFile`].

mod picture;
mod render;
mod view;
mod views;

pub use picture::PictureFile;
pub use render::Render;
pub use view::{Focus, Framing, View};
pub use views::Views;
