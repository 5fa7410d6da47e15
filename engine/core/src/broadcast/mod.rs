//! A live match as static files, which any web server can serve. `docs/spectating.md` has the format.
//!
//! A [`Publisher`] produces the files to write as a replay grows. A `Follower` produces the
//! requests to fetch them, and reassembles the replay. Neither touches a disk, a socket or a clock.
//!
//! `Follower` needs the crate's `follower` feature.

mod error;
#[cfg(any(test, feature = "follower"))]
mod follower;
#[cfg(any(test, feature = "follower"))]
mod heartbeat;
mod layout;
mod publisher;
mod status;
#[cfg(test)]
mod tests;

pub use error::FollowError;
#[cfg(any(test, feature = "follower"))]
pub use follower::{Follower, Request};
pub use layout::{MANIFEST, MAX_MANIFEST_BYTES};
pub use publisher::{File, HEARTBEAT_INTERVAL, Publisher};
pub use status::FeedStatus;
