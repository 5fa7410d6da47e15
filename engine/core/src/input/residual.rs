//! Codes one byte of held controls by how far it is from a prediction, so that a stick that moves
//! smoothly takes about three bits an axis, and a byte that does not change takes one.

use super::bits::{BitReader, BitWriter};

/// A residual whose Rice code would start with this many zeros follows them as a plain byte.
const ESCAPE: u32 = 8;

/// The recent course of one byte. The writer and the reader keep the same one.
#[derive(Clone, Copy, Debug)]
pub(super) struct ByteModel {
    /// The byte's last change.
    velocity: u8,
    /// About four times the mean residual, had the byte been predicted to stay where it is.
    error_at_rest: u16,
    /// The same, had it been predicted to keep its velocity.
    error_in_motion: u16,
}

impl ByteModel {
    pub(super) const NEW: Self = Self { velocity: 0, error_at_rest: 16, error_in_motion: 16 };

    /// The code of a change, as its bits and their number.
    #[inline]
    pub(super) fn code(self, change: u8) -> (u32, u32) {
        let (expected, width) = self.prediction();
        let residual = u32::from(fold(change.wrapping_sub(expected)));
        match residual >> width {
            zeros @ ..ESCAPE => ((residual % (1 << width) * 2 + 1) << zeros, zeros + 1 + width),
            _ => (residual << ESCAPE, ESCAPE + 8),
        }
    }

    #[inline]
    pub(super) fn write(self, change: u8, writer: &mut BitWriter<'_>) {
        let (bits, count) = self.code(change);
        writer.bits(bits, count);
    }

    /// Reads a change.
    #[inline]
    pub(super) fn read(self, reader: &mut BitReader<'_>) -> Option<u8> {
        let (expected, width) = self.prediction();
        let residual = match reader.peek().trailing_zeros() {
            zeros @ ..ESCAPE => zeros << width | reader.bits(zeros + 1 + width)? >> (zeros + 1),
            _ => reader.bits(ESCAPE + 8)? >> ESCAPE,
        };
        Some(unfold(residual.try_into().ok()?).wrapping_add(expected))
    }

    #[inline]
    pub(super) fn learn(&mut self, change: u8) {
        let blend = |error: u16, miss: u8| error - error.div_ceil(4) + u16::from(fold(miss));
        self.error_at_rest = blend(self.error_at_rest, change);
        self.error_in_motion = blend(self.error_in_motion, change.wrapping_sub(self.velocity));
        self.velocity = change;
    }

    /// The expected change, and how many low bits of the residual are written as they are.
    #[inline]
    fn prediction(self) -> (u8, u32) {
        let (expected, error) = match self.error_in_motion < self.error_at_rest {
            true => (self.velocity, self.error_in_motion),
            false => (0, self.error_at_rest),
        };
        (expected, (error / 4).max(1).ilog2())
    }
}

/// Zigzag: maps 0, -1, 1, -2… to 0, 1, 2, 3…
#[inline]
fn fold(difference: u8) -> u8 {
    difference << 1 ^ (difference.cast_signed() >> 7).cast_unsigned()
}

#[inline]
fn unfold(residual: u8) -> u8 {
    residual >> 1 ^ (residual & 1).wrapping_neg()
}
