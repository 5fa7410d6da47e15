//! Arithmetic that gives the same bits on every machine and in every build.

mod fx;
mod rng;
#[cfg(test)]
mod tests;
mod vec2;

pub use fx::Fx;
pub use rng::Rng;
pub use vec2::Vec2;

/// `percent` hundredths of `value`, rounded down. Saturates.
#[inline]
pub fn percent_of(value: u32, percent: u32) -> u32 {
    u32::try_from(u64::from(value) * u64::from(percent) / 100).unwrap_or(u32::MAX)
}
