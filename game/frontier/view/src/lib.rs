//! How Kingdom Frontier looks. [`FrontierInterface`] is the game in the window, and [`FrontierView`]
//! draws one frame as a still image. Both use the same `screens`, which follow from the state,
//! so a spectator sees what the player saw.

mod art;
mod commentary;
mod cues;
mod descriptions;
mod interface;
mod screens;
#[cfg(test)]
mod tests;
mod view;

pub use commentary::FrontierCommentator;
pub use interface::FrontierInterface;
pub use view::FrontierView;
