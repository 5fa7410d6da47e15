//! The commands that follow a match from outside: `watch --headless` and `broadcast`.

mod broadcast;
mod follow;
mod http;
mod incoming;
mod site;
mod source;
mod stall;
mod watch;

pub use broadcast::Broadcast;
pub use incoming::Incoming;
pub use source::Source;
pub use watch::Watch;
