//! Which towers may reach each cell.

use gemlock_core::{Fx, Vec2};

use crate::Hits;
use crate::map::{Cell, Grid};

/// No point of a cell is further than this from its centre: half of √2, rounded up.
const HALF_DIAGONAL: Fx = Fx::from_bits(46_400);

/// For each cell, a bit for each tower whose range may include part of it.
pub(super) struct Coverage {
    /// For each group of 64 towers, a word for each cell, row by row.
    words: Vec<u64>,
    /// What is drawn for each tower: a centre and a squared radius, or nothing if it cannot attack.
    discs: Vec<Option<(Cell, i32)>>,
    /// For each group, the towers that can hit creeps on the ground, and those that can in the air.
    able: Vec<[u64; 2]>,
    width: usize,
    height: usize,
}

impl Coverage {
    pub(super) fn new(board: &Grid, max_towers: usize) -> Self {
        let (width, height) = (board.width(), board.height());
        let words = vec![0; max_towers.div_ceil(64) * width * height];
        let able = Vec::with_capacity(max_towers.div_ceil(64));
        Self { words, discs: Vec::with_capacity(max_towers), able, width, height }
    }

    /// Takes each tower's cell, range and prey, and redraws those that have changed. Returns the number of
    /// cells that this took.
    pub(super) fn update(
        &mut self,
        mut ranges: impl ExactSizeIterator<Item = Option<(Cell, Fx, Hits)>>,
    ) -> usize {
        let (towers, mut cells) = (ranges.len(), 0);
        self.discs.resize(towers.max(self.discs.len()), None);
        self.able.clear();
        self.able.resize(towers.div_ceil(64), [0; 2]);
        for tower in 0..self.discs.len() {
            let disc = ranges.next().flatten().map(|(centre, range, hits)| {
                for (able, flying) in self.able[tower / 64].iter_mut().zip([false, true]) {
                    *able |= u64::from(hits.includes(flying)) << (tower % 64);
                }
                let radius = range + HALF_DIAGONAL;
                (centre, (radius * radius).floor())
            });
            let old = std::mem::replace(&mut self.discs[tower], disc);
            if old != disc {
                cells += old.iter().chain(&disc).map(|&it| self.flip(tower, it)).sum::<usize>();
            }
        }
        self.discs.truncate(towers);
        cells
    }

    /// The towers of a group that may reach one of these points on the board, a bit each. `layers` says
    /// whether any of them is on the ground, and whether any is in the air.
    #[inline]
    pub(super) fn reaching(&self, group: usize, points: &[Vec2], layers: [bool; 2]) -> u64 {
        let words = &self.words[group * self.width * self.height..];
        let at = |cell: Cell| words[usize::from(cell.y) * self.width + usize::from(cell.x)];
        let able = |layer: usize| if layers[layer] { self.able[group][layer] } else { 0 };
        points.iter().fold(0, |towers, &point| towers | at(Cell::holding(point)))
            & (able(0) | able(1))
    }

    /// Flips the tower's bit in each cell of a disc. Returns the number of cells.
    fn flip(&mut self, tower: usize, (centre, radius_squared): (Cell, i32)) -> usize {
        let (x, y) = (i32::from(centre.x), i32::from(centre.y));
        let (right, bottom) = (self.width as i32 - 1, self.height as i32 - 1);
        let (rows, mut cells) = (radius_squared.isqrt(), 0);
        for row in (y - rows).max(0)..=(y + rows).min(bottom) {
            let columns = (radius_squared - (row - y).pow(2)).isqrt();
            let start = (tower / 64 * self.height + row as usize) * self.width;
            let [first, last] = [(x - columns).max(0), (x + columns).min(right)];
            let words = &mut self.words[start + first as usize..=start + last as usize];
            words.iter_mut().for_each(|word| *word ^= 1 << (tower % 64));
            cells += words.len();
        }
        cells
    }
}
