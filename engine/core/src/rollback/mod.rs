//! Prediction and rollback: a world that runs ahead of its confirmed inputs.

mod event_filter;
#[cfg(test)]
mod tests;
mod timeline;

pub use timeline::{PREDICTION_WINDOW, Timeline};
