//! Prediction and rollback: a world that runs ahead of its confirmed inputs.

mod events;
#[cfg(test)]
mod tests;
mod timeline;
mod window;

pub use events::{EventStatus, EventUpdate};
pub use timeline::Timeline;
pub use window::{MAX_PREDICTION_WINDOW, prediction_window};
