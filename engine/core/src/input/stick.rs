//! An analogue stick, as part of a game's held controls.

use serde::{Deserialize, Serialize};

use crate::{Fx, Vec2};

/// The position of a stick, in two bytes. The input log stores a gliding one in about eight bits a
/// frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stick {
    /// Rightwards, from -127 to 127.
    pub x: i8,
    /// Downwards, from -127 to 127.
    pub y: i8,
}

impl Stick {
    const EDGE: i32 = 127;

    /// The stick pushed along `tilt`, of which a length of 1 or more reaches the edge.
    pub fn towards(tilt: Vec2) -> Self {
        let Vec2 { x, y } = tilt.clamp_length(Fx::ONE).scaled(Fx::from_int(Self::EDGE));
        let nearest = |axis: Fx| (axis.abs().round() * axis.to_bits().signum()) as i8;
        Self { x: nearest(x), y: nearest(y) }
    }

    /// Like [`towards`](Self::towards), for a view's floats. They are rounded here, before they
    /// become an input, so every peer sees the same stick.
    #[allow(clippy::disallowed_types, clippy::float_arithmetic, reason = "it is for views")]
    pub fn from_f32(tilt: impl Into<[f32; 2]>) -> Self {
        let [x, y] = tilt.into();
        let scale = Self::EDGE as f32 / x.hypot(y).max(1.0);
        Self { x: (x * scale).round() as i8, y: (y * scale).round() as i8 }
    }

    /// How far it is pushed. The length is at most 1 whatever the bytes are, so neither a diagonal
    /// nor a modified client is faster.
    pub fn tilt(self) -> Vec2 {
        let axis = |value: i8| Fx::ratio(value.into(), Self::EDGE.into());
        Vec2::new(axis(self.x), axis(self.y)).clamp_length(Fx::ONE)
    }

    /// Whether it rests in the middle.
    pub fn is_centred(self) -> bool {
        self == Self::default()
    }
}
