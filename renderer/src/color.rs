//! Colours, and the sRGB transfer function.

use bytemuck::{Pod, Zeroable};

/// An sRGB colour, as a colour picker shows it, with an alpha that is not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity.
    pub a: u8,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self { r: 0, g: 0, b: 0, a: 0 };

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: u8::MAX }
    }

    /// An opaque colour written as `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r, g, b)
    }

    /// Multiplies the opacity by `factor`.
    #[must_use]
    pub const fn alpha(self, factor: f32) -> Self {
        Self { a: (self.a as f32 * factor + 0.5) as u8, ..self }
    }

    /// The colour `amount` (0 to 1) of the way to `other`, in steps that look even.
    #[must_use]
    pub fn mix(self, other: Self, amount: f32) -> Self {
        let amount = amount.clamp(0.0, 1.0);
        let mix = |from: u8, to: u8| {
            (f32::from(from) * (1.0 - amount) + f32::from(to) * amount).round() as u8
        };
        Self {
            r: mix(self.r, other.r),
            g: mix(self.g, other.g),
            b: mix(self.b, other.b),
            a: mix(self.a, other.a),
        }
    }

    /// The colour `amount` (0 to 1) of the way to white.
    #[must_use]
    pub fn lighten(self, amount: f32) -> Self {
        self.mix(Self { a: self.a, ..Self::WHITE }, amount)
    }

    /// The colour `amount` (0 to 1) of the way to black.
    #[must_use]
    pub fn darken(self, amount: f32) -> Self {
        self.mix(Self { a: self.a, ..Self::BLACK }, amount)
    }
}

/// Converts a byte to the range from 0 to 1.
pub(crate) fn unorm(byte: u8) -> f64 {
    f64::from(byte) / 255.0
}

pub(crate) fn srgb_to_linear(value: f64) -> f64 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn linear_to_srgb(value: f64) -> f64 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}
