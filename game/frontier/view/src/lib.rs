//! How Kingdom Frontier looks. [`FrontierInterface`] is the game in the window, and [`FrontierView`]
//! draws one frame. Both paint the same `screens`, which follow from the state, so a spectator sees
//! what the player saw.

mod art;
mod commentary;
mod cues;
mod interface;
mod screens;
mod view;
mod words;

pub use commentary::FrontierCommentator;
pub use interface::FrontierInterface;
pub use view::FrontierView;
