//! Finds the creeps near a point without looking at the others.

use gemlock_core::{Fx, Vec2};

/// For each column and each row, the set of creeps that stand before it. Two sets of each kind give
/// those within a square.
pub(super) struct Crowd {
    /// For each 64 creeps, the sets of all columns and then those of all rows.
    before: Vec<u64>,
    width: usize,
    height: usize,
}

/// The positions of a square's four sets.
#[derive(Clone, Copy)]
pub(super) struct Square([usize; 4]);

impl Crowd {
    pub(super) fn new(width: usize, height: usize, creeps: usize) -> Self {
        Self {
            before: Vec::with_capacity(creeps.div_ceil(64) * (width + height + 2)),
            width,
            height,
        }
    }

    pub(super) fn gather(&mut self, positions: &[Vec2]) {
        self.before.clear();
        for group in positions.chunks(64) {
            let start = self.before.len();
            self.before.resize(start + self.stride(), 0);
            let (columns, rows) = self.before[start..].split_at_mut(self.width + 1);
            for (index, position) in group.iter().enumerate() {
                columns[line(position.x, self.width) + 1] |= 1 << index;
                rows[line(position.y, self.height) + 1] |= 1 << index;
            }
            for sets in [columns, rows] {
                sets.iter_mut().fold(0, |earlier, set| {
                    *set |= earlier;
                    *set
                });
            }
        }
    }

    /// One that holds the circle.
    #[inline]
    pub(super) fn square(&self, centre: Vec2, radius: Fx) -> Square {
        let [left, right] = [centre.x - radius, centre.x + radius].map(|x| line(x, self.width));
        let [top, bottom] =
            [centre.y - radius, centre.y + radius].map(|y| self.width + 1 + line(y, self.height));
        Square([left, right + 1, top, bottom + 1])
    }

    /// The positions in the pool of those among the `group`th 64 creeps that are in a square, in order.
    #[inline]
    pub(super) fn within(
        &self,
        Square(sets): Square,
        group: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let [left, right, top, bottom] = sets.map(|set| self.before[group * self.stride() + set]);
        ones((right ^ left) & (bottom ^ top), group)
    }

    #[inline]
    fn stride(&self) -> usize {
        self.width + self.height + 2
    }
}

/// The numbers that the bits of a set's `word`th word stand for, from the lowest.
#[inline]
pub(super) fn ones(mut bits: u64, word: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(word * 64 + bit)
    })
}

#[inline]
fn line(along: Fx, lines: usize) -> usize {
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
        let (mut crowd, radius) = (Crowd::new(40, 37, 150), Fx::ratio(7, 2));
        crowd.gather(&positions);
        for &centre in &positions {
            let found: Vec<_> = (0..3)
                .flat_map(|group| crowd.within(crowd.square(centre, radius), group))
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
