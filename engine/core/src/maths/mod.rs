//! Arithmetic that gives the same bits on every machine and in every build.

mod fx;
mod rng;
mod vec2;

pub use fx::Fx;
pub use rng::Rng;
pub use vec2::Vec2;
