//! How Gem Tower Defense looks. [`GemTdInterface`] is the game in the window, [`GemTdView`] draws
//! one frame of a match, and [`maze_scene`] a planned maze.
//!
//! `field` draws what is on a board, in cells. For a still picture, `layout` shares out the space and
//! `hud` draws the bars around the boards. In the window, `stage` sets the boards in motion and
//! `play` holds the panels and the controls. `docs/rendering.md` says how to read the result.

mod actions;
mod commentary;
mod context;
mod descriptions;
mod desync_marks;
mod format;
mod hud;
mod icons;
mod interface;
mod layout;
mod maze;
mod moment;
mod palette;
mod panels;
mod path_preview;
mod playfield;
mod poster;
mod scene;
mod state;
mod view;

pub use commentary::GemTdCommentator;
pub use interface::GemTdInterface;
pub use maze::maze_scene;
pub use view::GemTdView;
