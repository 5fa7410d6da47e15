//! Finds the creeps near a point without looking at the others.

use gemlock_core::{Fx, Vec2};

/// For each column and each row, a bit set of the creeps in all earlier columns or rows. The XOR of
/// two column sets, ANDed with the XOR of two row sets, gives the creeps within a square.
pub(super) struct SpatialIndex {
    /// For each group of 64 creeps, the sets of all columns and then those of all rows.
    prefix_sets: Vec<u64>,
    width: usize,
    height: usize,
}

/// The indices of a square's left, right, top and bottom sets.
#[derive(Clone, Copy)]
pub(super) struct Square([usize; 4]);

impl SpatialIndex {
    pub(super) fn new(width: usize, height: usize, creeps: usize) -> Self {
        Self {
            prefix_sets: Vec::with_capacity(creeps.div_ceil(64) * (width + height + 2)),
            width,
            height,
        }
    }

    pub(super) fn rebuild(&mut self, positions: &[Vec2]) {
        self.prefix_sets.clear();
        for group in positions.chunks(64) {
            let start = self.prefix_sets.len();
            self.prefix_sets.resize(start + self.stride(), 0);
            let (columns, rows) = self.prefix_sets[start..].split_at_mut(self.width + 1);
            for (index, position) in group.iter().enumerate() {
                columns[bucket(position.x, self.width) + 1] |= 1 << index;
                rows[bucket(position.y, self.height) + 1] |= 1 << index;
            }
            for sets in [columns, rows] {
                sets.iter_mut().fold(0, |earlier, set| {
                    *set |= earlier;
                    *set
                });
            }
        }
    }

    /// The bounding square of a circle.
    #[inline]
    pub(super) fn square(&self, centre: Vec2, radius: Fx) -> Square {
        let (column, row) =
            (|x| bucket(x, self.width), |y| self.width + 1 + bucket(y, self.height));
        let Vec2 { x, y } = centre;
        Square([column(x - radius), column(x + radius) + 1, row(y - radius), row(y + radius) + 1])
    }

    /// The pool indices, ascending, of the creeps in the square, among the `group`th 64.
    #[inline]
    pub(super) fn within(
        &self,
        Square([left, right, top, bottom]): Square,
        group: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let sets = &self.prefix_sets[group * self.stride()..];
        set_bits((sets[right] ^ sets[left]) & (sets[bottom] ^ sets[top]), group)
    }

    #[inline]
    fn stride(&self) -> usize {
        self.width + self.height + 2
    }
}

/// The indices of the set bits, ascending, in word number `word` of a bit set.
#[inline]
pub(super) fn set_bits(mut bits: u64, word: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(word * 64 + bit)
    })
}

#[inline]
fn bucket(along: Fx, lines: usize) -> usize {
    (along.floor().max(0) as usize).min(lines - 1)
}

#[cfg(test)]
mod tests {
    use gemlock_core::Rng;

    use super::*;

    #[test]
    fn a_square_has_every_creep_of_its_circle_and_few_others() {
        let mut rng = Rng::new(1, 1);
        let mut point = || [(); 2].map(|()| Fx::ratio(i64::from(rng.below(4400)) - 200, 100));
        let positions: Vec<_> = (0..150).map(|_| point()).map(|[x, y]| Vec2::new(x, y)).collect();
        let mut spatial_index = SpatialIndex::new(40, 37, 150);
        let radius = Fx::ratio(7, 2);
        spatial_index.rebuild(&positions);
        for &centre in &positions {
            let found: Vec<_> = (0..3)
                .flat_map(|group| spatial_index.within(spatial_index.square(centre, radius), group))
                .collect();
            assert!(found.is_sorted() && found.len() < 20);
            assert!(
                (0..150)
                    .all(|index| found.contains(&index)
                        || !centre.is_within(radius, positions[index]))
            );
        }
    }
}
