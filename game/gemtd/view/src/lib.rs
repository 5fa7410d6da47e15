//! How Gem Tower Defense looks. [`GemTdView`] draws a match, and [`maze_scene`] a planned maze.
//!
//! `layout` shares out the picture, `field` draws what is on a board, in cells, and `hud` draws the
//! bars and panels around it. `docs/rendering.md` says how to read the result.

mod field;
mod hud;
mod layout;
mod maze;
mod moment;
mod stage;
mod theme;
mod view;
mod words;

pub use maze::maze_scene;
pub use stage::Stage;
pub use view::GemTdView;
