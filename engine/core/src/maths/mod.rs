//! Arithmetic that gives the same bits on every machine and in every build.

mod angle;
mod fx;
mod rng;
#[cfg(test)]
mod tests;
mod trigonometry;
mod vec2;
mod wide;

pub use angle::Angle;
pub use fx::{Fx, FxError};
pub use rng::Rng;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;
pub use vec2::Vec2;
pub use wide::FxWide;

/// `percent` hundredths of `value`, rounded down. Saturates.
#[inline]
pub fn percent_of(value: u32, percent: u32) -> u32 {
    u32::try_from(u64::from(value) * u64::from(percent) / 100).unwrap_or(u32::MAX)
}

/// A number as it was written in JSON or TOML, or else words for what stands in its place.
pub(crate) fn written<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Json::deserialize(deserializer)? {
        Json::String(text) if text.is_empty() => "an empty string".to_owned(),
        Json::String(text) => text,
        Json::Array(_) => "a list".to_owned(),
        Json::Object(_) => "a table".to_owned(),
        other => other.to_string(),
    })
}
