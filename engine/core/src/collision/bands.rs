//! The broad phase for few boxes. A set of them is one word, so finding those in an area takes four
//! lookups, and nothing need be sorted.

use super::broad_phase::Bounds;

/// The most boxes.
pub(super) const CAPACITY: usize = u64::BITS as usize;

/// The scene is cut into at most this many bands along each axis.
const BANDS: usize = 32;

#[derive(Default)]
pub(super) struct Bands([Axis; 2]);

#[derive(Default)]
struct Axis {
    origin: i32,
    /// The width of a band, as a power of two.
    band_bits: u32,
    /// For each band, the boxes that start in it or before it.
    started: [u64; BANDS],
    /// For each band, the boxes that end in it or after it.
    unfinished: [u64; BANDS],
}

impl Axis {
    fn build(&mut self, spans: impl Iterator<Item = [i32; 2]> + Clone) {
        let widen = |(low, high): (i32, i32), [min, max]: [i32; 2]| (low.min(min), high.max(max));
        let (low, high) = spans.clone().fold((i32::MAX, i32::MIN), widen);
        let band_bits = (high.abs_diff(low) | 1).ilog2().saturating_sub(BANDS.ilog2() - 1);
        *self = Self { origin: low, band_bits, ..Self::default() };
        for (index, [min, max]) in spans.enumerate() {
            self.started[self.band(min)] |= 1 << index;
            self.unfinished[self.band(max)] |= 1 << index;
        }
        for band in 1..BANDS {
            self.started[band] |= self.started[band - 1];
            self.unfinished[BANDS - 1 - band] |= self.unfinished[BANDS - band];
        }
    }

    #[inline]
    fn band(&self, at: i32) -> usize {
        let from_origin = (i64::from(at) - i64::from(self.origin)) >> self.band_bits;
        from_origin.clamp(0, BANDS as i64 - 1) as usize
    }

    #[inline]
    fn near(&self, [min, max]: [i32; 2]) -> u64 {
        self.started[self.band(max)] & self.unfinished[self.band(min)]
    }
}

impl Bands {
    pub(super) fn build(&mut self, boxes: &[Bounds]) {
        for (axis, bands) in self.0.iter_mut().enumerate() {
            bands.build(boxes.iter().map(|bounds| bounds.span(axis)));
        }
    }

    /// The boxes that may overlap an area, a bit for each.
    #[inline]
    pub(super) fn near(&self, area: &Bounds) -> u64 {
        self.0[0].near(area.span(0)) & self.0[1].near(area.span(1))
    }
}
