//! The broad phase, which finds the boxes that overlap. It is built anew from the boxes each time, so
//! nothing in it outlasts a rollback.

use super::bands::{self, Bands};
use super::grid::Grid;
use super::vector::Vector;

/// An upright box, in steps of 1/65,536. Its edges belong to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub(super) min: [i32; 2],
    pub(super) max: [i32; 2],
}

impl Bounds {
    /// The box of something with this half size, on its way between two points.
    #[inline]
    pub(super) fn swept(from: Vector, to: Vector, half_size: Vector) -> Self {
        let fit = |axis: i64| axis.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Self {
            min: [fit(from.x.min(to.x) - half_size.x), fit(from.y.min(to.y) - half_size.y)],
            max: [fit(from.x.max(to.x) + half_size.x), fit(from.y.max(to.y) + half_size.y)],
        }
    }

    /// It evaluates all four tests, since a branch on each would be mispredicted.
    #[inline]
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        (self.min[0] <= other.max[0])
            & (other.min[0] <= self.max[0])
            & (self.min[1] <= other.max[1])
            & (other.min[1] <= self.max[1])
    }

    /// Where it starts and ends along an axis.
    #[inline]
    pub(super) fn span(&self, axis: usize) -> [i32; 2] {
        [self.min[axis], self.max[axis]]
    }

    pub(super) fn longer_side(&self) -> u32 {
        self.max[0].abs_diff(self.min[0]).max(self.max[1].abs_diff(self.min[1]))
    }
}

/// A few boxes are kept in [`Bands`], and more in a [`Grid`].
pub(super) struct BroadPhase {
    boxes: Vec<Bounds>,
    bands: Bands,
    grid: Grid,
}

impl BroadPhase {
    /// It holds up to `capacity` boxes without allocating.
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            boxes: Vec::with_capacity(capacity),
            bands: Bands::default(),
            grid: Grid::new(capacity),
        }
    }

    pub(super) fn build(&mut self, boxes: impl Iterator<Item = Bounds>) {
        self.boxes.clear();
        self.boxes.extend(boxes);
        if self.has_few() { self.bands.build(&self.boxes) } else { self.grid.build(&self.boxes) }
    }

    /// Into how many pieces to cut a way of this extent, so that each piece has few boxes near it.
    pub(super) fn pieces(&self, extent: i64) -> i64 {
        if self.has_few() { 1 } else { self.grid.pieces(extent) }
    }

    /// Visits each box that overlaps `area` once. Returns how many it has looked at.
    #[inline]
    pub(super) fn query(&self, area: &Bounds, visit: impl FnMut(usize)) -> usize {
        match self.has_few() {
            true => self.visit_among(self.bands.near(area), area, visit),
            false => self.grid.query(&self.boxes, area, visit),
        }
    }

    /// Visits each pair of boxes that overlap once, with the lower index first. Returns how many pairs
    /// it has looked at.
    #[inline]
    pub(super) fn pairs(&self, mut visit: impl FnMut(usize, usize)) -> usize {
        if !self.has_few() {
            return self.grid.pairs(&self.boxes, visit);
        }
        let with_older = |(newer, bounds): (usize, &Bounds)| {
            let older = self.bands.near(bounds) & ((1 << newer) - 1);
            self.visit_among(older, bounds, |older| visit(older, newer))
        };
        self.boxes.iter().enumerate().map(with_older).sum()
    }

    #[inline]
    fn has_few(&self) -> bool {
        self.boxes.len() <= bands::CAPACITY
    }

    #[inline]
    fn visit_among(&self, candidates: u64, area: &Bounds, mut visit: impl FnMut(usize)) -> usize {
        let mut looked_at = 0;
        for index in set_bits(candidates, 0) {
            looked_at += 1;
            if area.overlaps(&self.boxes[index]) {
                visit(index);
            }
        }
        looked_at
    }
}

/// The positions of a word's ones, counted from `start`.
#[inline]
pub(super) fn set_bits(mut word: u64, start: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(start + bit)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn few_boxes_and_many_give_exactly_those_that_overlap() {
        let (mut rng, mut broad_phase) = (Rng::new(1, 1), BroadPhase::new(130));
        for count in 0..130 {
            // Now and then a box is far away or very long.
            let mut any_box = || {
                let reach = if rng.chance(2) { 1 << 31 } else { 1 << 20 };
                let mut any =
                    |below: u32| Vector { x: rng.below(below).into(), y: rng.below(below).into() };
                let from = any(reach) - any(reach);
                Bounds::swept(from, from + any(reach / 4), any(1 << 16))
            };
            let (area, boxes) = (any_box(), (0..count).map(|_| any_box()).collect::<Vec<_>>());
            broad_phase.build(boxes.iter().copied());

            let (mut pairs, mut inside) = (Vec::new(), Vec::new());
            broad_phase.pairs(|a, b| pairs.push((a, b)));
            broad_phase.query(&area, |index| inside.push(index));
            pairs.sort_unstable();
            inside.sort_unstable();
            let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
            assert_eq!(
                pairs,
                all.filter(|&(a, b)| boxes[a].overlaps(&boxes[b])).collect::<Vec<_>>()
            );
            assert_eq!(
                inside,
                (0..count).filter(|&it| area.overlaps(&boxes[it])).collect::<Vec<_>>()
            );
        }
    }
}
