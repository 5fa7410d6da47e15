//! How Gem Tower Defense looks. [`GemTdInterface`] is the game in the window, [`GemTdView`] draws a
//! still of one frame, and [`maze_scene`] draws a planned maze.
//!
//! From the bottom up:
//!
//! - `playfield` draws one board, in cells.
//! - `scene` arranges the boards under a camera, and adds the effects and sounds of events.
//! - `state` holds what the window remembers, and turns the player's intents into commands.
//! - `panels` lays out the egui panels, for the window and for stills.
//! - `tutorial` adds the lessons to the match that teaches the game.
//! - `interface` reads the pointer and the hotkeys, and calls the others in order.
//!
//! `docs/rendering.md` says how to read the result.

mod actions;
mod commentary;
mod context;
mod descriptions;
mod desync_marks;
mod format;
mod icons;
mod interface;
mod maze;
mod palette;
mod panels;
mod path_preview;
mod playfield;
mod poster;
mod roster;
mod scene;
mod state;
mod tutorial;
mod view;
mod wave_summary;

pub use commentary::GemTdCommentator;
pub use interface::GemTdInterface;
pub use maze::maze_scene;
pub use view::GemTdView;
