use bytemuck::{Pod, Zeroable};

use crate::{Angle, Fx, Value};

/// The PCG32 generator (XSH RR 64/32), as a record that lives in the state.
///
/// It is implemented here because stored replays depend on its exact output, including how a
/// bounded number is derived. That must not change when a dependency is updated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Value, serde::Serialize)]
#[repr(C)]
pub struct Rng {
    state: u64,
    increment: u64,
}

impl Rng {
    /// The generator for one of a seed's independent streams.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut rng = Self { state: 0, increment: stream << 1 | 1 };
        rng.next_u32();
        rng.stir(seed);
        rng
    }

    /// Makes every later number depend on `entropy` as well.
    pub fn stir(&mut self, entropy: u64) {
        self.state = self.state.wrapping_add(entropy);
        self.next_u32();
    }

    /// The next 32 bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        let old = self.state;
        self.state = old.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(self.increment);
        (((old >> 18 ^ old) >> 27) as u32).rotate_right((old >> 59) as u32)
    }

    /// The next 64 bits, from two draws.
    pub fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) << 32 | u64::from(self.next_u32())
    }

    /// A number from 0 to `bound - 1`, or 0 for a bound of 0.
    ///
    /// It always takes one draw, so it cannot loop. The price is a bias of less than `bound` in
    /// 2³².
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// A number from `low` up to just under `high`, or `low` if `high` is not above it. It takes one
    /// draw.
    #[inline]
    pub fn between(&mut self, low: Fx, high: Fx) -> Fx {
        let steps = high.max(low).to_bits().abs_diff(low.to_bits());
        Fx::from_bits(low.to_bits().saturating_add_unsigned(self.below(steps)))
    }

    /// Any direction, with equal odds. It takes one draw.
    #[inline]
    pub fn angle(&mut self) -> Angle {
        Angle::from_degrees(self.between(Fx::ZERO, Fx::from_int(360)))
    }

    /// True with a probability of `percent` in a hundred.
    #[inline]
    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}
