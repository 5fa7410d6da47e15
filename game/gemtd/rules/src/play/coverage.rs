//! Which towers may reach each stretch of the routes.

use gemlock_core::Fx;

use crate::Hits;
use crate::map::{Cell, Route};

/// No stretch is shorter than a quarter of a cell, as a power of two of a number's steps.
const MIN_STRETCH_BITS: u32 = 14;

/// Where a tower that works can attack: its cell, its range and its prey.
pub(super) type Reach = (Cell, Fx, Hits);

/// For each stretch of both routes, a bit for each tower that may be able to attack a creep there.
pub(super) struct Coverage {
    /// The route on the ground, and the one in the air.
    layers: [Layer; 2],
    /// What is marked for each tower.
    marked: Vec<Option<Reach>>,
    /// The words of one stretch's bits.
    words: usize,
    max_stretches: usize,
}

struct Layer {
    bits: Vec<u64>,
    length: Fx,
    /// The length of a stretch, as a power of two of a number's steps.
    stretch_bits: u32,
}

impl Layer {
    #[inline]
    fn stretch(&self, progress: Fx) -> usize {
        (progress.max(Fx::ZERO).min(self.length).to_bits() >> self.stretch_bits) as usize
    }
}

impl Coverage {
    /// A longer route has longer stretches, so that the memory is bounded.
    pub(super) fn new(max_stretches: usize, max_towers: usize) -> Self {
        let layer = || Layer {
            bits: Vec::with_capacity(max_stretches * max_towers.div_ceil(64)),
            length: Fx::ZERO,
            stretch_bits: MIN_STRETCH_BITS,
        };
        let (layers, marked) = ([layer(), layer()], Vec::with_capacity(max_towers));
        Self { layers, marked, words: 0, max_stretches }
    }

    /// Drops all marks, since a route has changed.
    pub(super) fn clear(&mut self) {
        self.marked.clear();
        self.words = 0;
    }

    /// Marks anew the towers whose reach has changed. Returns how many segments and stretches that took.
    pub(super) fn update(
        &mut self,
        routes: [&Route; 2],
        mut reaches: impl ExactSizeIterator<Item = Option<Reach>>,
    ) -> usize {
        let (towers, mut looks) = (reaches.len(), 0);
        if self.words != towers.div_ceil(64) {
            looks += self.lay_out(routes, towers.div_ceil(64));
        }
        self.marked.resize(towers.max(self.marked.len()), None);
        for tower in 0..self.marked.len() {
            let reach = reaches.next().flatten();
            let old = std::mem::replace(&mut self.marked[tower], reach);
            if old == reach {
                continue;
            }
            for (reach, is_covered) in [(old, false), (reach, true)] {
                looks += reach.map_or(0, |reach| self.mark(routes, tower, reach, is_covered));
            }
        }
        self.marked.truncate(towers);
        looks
    }

    /// The towers that may be able to attack a creep, a bit each.
    #[inline]
    pub(super) fn towers_near(&self, flying: bool, progress: Fx) -> &[u64] {
        let layer = &self.layers[usize::from(flying)];
        &layer.bits[layer.stretch(progress) * self.words..][..self.words]
    }

    fn lay_out(&mut self, routes: [&Route; 2], words: usize) -> usize {
        self.marked.clear();
        self.words = words;
        for (layer, route) in self.layers.iter_mut().zip(routes) {
            layer.length = route.length();
            layer.stretch_bits = MIN_STRETCH_BITS;
            while layer.stretch(layer.length) >= self.max_stretches {
                layer.stretch_bits += 1;
            }
            layer.bits.clear();
            layer.bits.resize((layer.stretch(layer.length) + 1) * words, 0);
        }
        self.layers.iter().map(|layer| layer.bits.len()).sum()
    }

    fn mark(&mut self, routes: [&Route; 2], tower: usize, reach: Reach, is_covered: bool) -> usize {
        let ((cell, range, hits), bit, mut looks) = (reach, 1 << (tower % 64), 0);
        for flying in [false, true].into_iter().filter(|&flying| hits.includes(flying)) {
            let (layer, route) =
                (&mut self.layers[usize::from(flying)], routes[usize::from(flying)]);
            looks += route.segments();
            for [from, to] in route.passes(cell.centre(), range) {
                let stretches = layer.stretch(from)..layer.stretch(to) + 1;
                looks += stretches.len();
                for stretch in stretches {
                    let word = &mut layer.bits[stretch * self.words + tower / 64];
                    *word = if is_covered { *word | bit } else { *word & !bit };
                }
            }
        }
        looks
    }
}
