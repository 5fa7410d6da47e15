//! How Descent looks. [`DescentInterface`] is the game in the window, and [`DescentView`] draws one
//! frame. Both paint the same `screens`, which follow from the state, so a spectator sees what the
//! player saw, darkness included.

mod art;
mod commentary;
mod cues;
mod interface;
mod screens;
mod view;
mod words;

pub use commentary::DescentCommentator;
pub use interface::DescentInterface;
pub use view::DescentView;
