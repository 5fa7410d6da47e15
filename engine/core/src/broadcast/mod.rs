//! A live match as static files, which any web server can serve. `docs/spectating.md` has the format.
//!
//! A [`Publisher`] produces the files to write as a replay grows. A `Follower` produces the
//! requests to fetch them, and reassembles the replay. Neither touches a disk, a socket or a clock.

mod follower;
mod heartbeat;
mod layout;
mod publisher;
mod status;
#[cfg(test)]
mod tests;

pub use follower::{FollowError, Follower, Request};
pub use layout::{MANIFEST, MAX_MANIFEST_BYTES};
pub use publisher::{File, HEARTBEAT_INTERVAL, Publisher};
pub use status::FeedStatus;
