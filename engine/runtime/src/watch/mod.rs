//! Watching a match from outside: where it comes from, and whether it is still arriving.

mod source;
mod stall;
mod stream;

pub use source::Source;
pub use stream::{Received, ReplayChannel, ReplayStream};
