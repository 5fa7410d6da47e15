//! How Descent looks. [`DescentInterface`] is the game in the window, and [`DescentView`] draws one
//! frame as a still image. Both use the same `screens`, which follow from the state, so a spectator
//! sees what the player saw, darkness included.

mod art;
mod commentary;
mod cues;
mod descriptions;
mod hotkeys;
mod interface;
mod screens;
#[cfg(test)]
mod tests;
mod view;

pub use commentary::DescentCommentator;
pub use interface::DescentInterface;
pub use view::DescentView;
