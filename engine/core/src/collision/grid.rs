//! The broad phase for many boxes: a grid. It wraps around at its edges, so it needs no bounds, and a
//! body far away costs nothing.
//!
//! Which cells a box covers and which boxes overlap is unpredictable. So the hot loops write every
//! candidate, and count only those that pass, with no branch.

use super::broad_phase::Bounds;

/// The cells are made larger until the boxes cover at most this many each, on average.
const MAX_CELLS_A_BOX: usize = 8;

/// Pairs are sought for this many entries at a time.
const BATCH: usize = 128;

/// The size of the cells and their number, both as powers of two.
#[derive(Clone, Copy, Default)]
struct Layout {
    cell_bits: u32,
    side_bits: u32,
}

impl Layout {
    fn side_bits_for(boxes: usize) -> u32 {
        boxes.max(16).next_power_of_two().ilog2().div_ceil(2)
    }

    /// The first column and row that a box covers, and how many of each.
    #[inline]
    fn span(self, bounds: &Bounds) -> [(u32, u32); 2] {
        let along = |axis: usize| {
            let (first, last) =
                (bounds.min[axis] >> self.cell_bits, bounds.max[axis] >> self.cell_bits);
            (first.cast_unsigned(), last.abs_diff(first).min((1 << self.side_bits) - 1) + 1)
        };
        [along(0), along(1)]
    }

    #[inline]
    fn cell(self, column: u32, row: u32) -> usize {
        let mask = (1 << self.side_bits) - 1;
        ((row & mask) << self.side_bits | (column & mask)) as usize
    }

    #[inline]
    fn for_each_cell(self, bounds: &Bounds, mut visit: impl FnMut(usize)) {
        let [(left, columns), (top, rows)] = self.span(bounds);
        for row in 0..rows {
            for column in 0..columns {
                visit(self.cell(left.wrapping_add(column), top.wrapping_add(row)));
            }
        }
    }

    /// The cell with the top left corner of what two boxes share. They may share many cells, and
    /// count as a pair only in this one.
    #[inline]
    fn cell_of_pair(self, a: &Bounds, b: &Bounds) -> usize {
        let at = |axis: usize| (a.min[axis].max(b.min[axis]) >> self.cell_bits).cast_unsigned();
        self.cell(at(0), at(1))
    }
}

/// One box in one cell.
#[derive(Clone, Copy, Default)]
struct Entry {
    cell: u32,
    index: u32,
}

pub(super) struct Grid {
    layout: Layout,
    /// Where each cell's entries start, and then where the last cell's end.
    starts: Vec<u32>,
    /// In the order of the cells, and then of the boxes.
    entries: Vec<Entry>,
    /// The same in the order of the boxes, while it is being built.
    unsorted: Vec<Entry>,
}

impl Grid {
    /// A grid that holds up to `capacity` boxes without allocating.
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            layout: Layout::default(),
            starts: Vec::with_capacity((1 << (2 * Layout::side_bits_for(capacity))) + 1),
            entries: Vec::with_capacity(MAX_CELLS_A_BOX * capacity),
            unsorted: Vec::with_capacity(MAX_CELLS_A_BOX * capacity + 1),
        }
    }

    pub(super) fn build(&mut self, boxes: &[Bounds]) {
        let (layout, count) = Self::choose_layout(boxes);
        self.layout = layout;
        self.list_entries(boxes, count);

        // A counting sort: each cell's count becomes its end, and filling it backwards its start.
        self.starts.clear();
        self.starts.resize((1 << (2 * layout.side_bits)) + 1, 0);
        for entry in &self.unsorted {
            self.starts[entry.cell as usize] += 1;
        }
        let mut total = 0;
        for count in &mut self.starts {
            total += *count;
            *count = total;
        }
        self.entries.resize(count, Entry::default());
        for &entry in self.unsorted.iter().rev() {
            let start = &mut self.starts[entry.cell as usize];
            *start -= 1;
            self.entries[*start as usize] = entry;
        }
    }

    fn list_entries(&mut self, boxes: &[Bounds], count: usize) {
        let (layout, mut listed) = (self.layout, 0);
        self.unsorted.resize(count + 1, Entry::default());
        for (index, bounds) in (0..).zip(boxes) {
            let mut list = |cell: usize, is_covered: bool| {
                self.unsorted[listed] = Entry { cell: cell as u32, index };
                listed += usize::from(is_covered);
            };
            let [(left, columns), (top, rows)] = layout.span(bounds);
            if columns.max(rows) > 2 {
                layout.for_each_cell(bounds, |cell| list(cell, true));
                continue;
            }
            for (column, row) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let cell = layout.cell(left.wrapping_add(column), top.wrapping_add(row));
                list(cell, (column < columns) & (row < rows));
            }
        }
        self.unsorted.truncate(count);
    }

    /// Cells are two to four times as wide as the typical box, unless long boxes would then cover too
    /// many. Also returns the number of entries.
    fn choose_layout(boxes: &[Bounds]) -> (Layout, usize) {
        let count = boxes.len();
        let sizes: usize = boxes.iter().map(|it| it.longer_side().max(1).ilog2() as usize).sum();
        let side_bits = Layout::side_bits_for(count);
        let fit = |layout: Layout| {
            let cells = |bounds| {
                let [(_, columns), (_, rows)] = layout.span(bounds);
                u64::from(columns) * u64::from(rows)
            };
            let cells: u64 = boxes.iter().map(cells).sum();
            (cells <= (MAX_CELLS_A_BOX * count) as u64).then_some((layout, cells as usize))
        };
        let typical = (sizes / count.max(1)) as u32;
        let mut layouts =
            ((typical + 2).min(31)..32).map(|cell_bits| Layout { cell_bits, side_bits });
        layouts.find_map(fit).expect("a box covers at most four of the largest cells")
    }

    /// A way is cut into a piece for each cell, and no more than the grid has before it repeats.
    pub(super) fn pieces(&self, extent: i64) -> i64 {
        ((extent >> self.layout.cell_bits) + 1).min(1 << self.layout.side_bits)
    }

    #[inline]
    fn entries_of(&self, cell: usize) -> &[Entry] {
        &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// See [`BroadPhase::query`](super::BroadPhase::query). `boxes` are those that it was built from.
    #[inline]
    pub(super) fn query(
        &self,
        boxes: &[Bounds],
        area: &Bounds,
        mut visit: impl FnMut(usize),
    ) -> usize {
        let mut looked_at = 0;
        self.layout.for_each_cell(area, |cell| {
            let entries = self.entries_of(cell);
            looked_at += 1 + entries.len();
            for &Entry { index, .. } in entries {
                let bounds = &boxes[index as usize];
                if area.overlaps(bounds) & (self.layout.cell_of_pair(area, bounds) == cell) {
                    visit(index as usize);
                }
            }
        });
        looked_at
    }

    /// See [`BroadPhase::pairs`](super::BroadPhase::pairs).
    #[inline]
    pub(super) fn pairs(&self, boxes: &[Bounds], mut visit: impl FnMut(usize, usize)) -> usize {
        let (entries, mut looked_at) = (&self.entries[..], 0_usize);
        let (mut firsts, mut found) = ([0; BATCH], [[0; 2]; BATCH]);
        for start in (0..entries.len()).step_by(BATCH) {
            let mut left = BATCH.min(entries.len() - start);
            firsts.iter_mut().zip(start..).for_each(|(first, entry)| *first = entry);
            // Each entry is tried against the next, and the one after, for as long as that is in its cell.
            let mut distance = 1;
            while left > 0 {
                let (mut kept, mut count) = (0, 0);
                for position in 0..left {
                    let first = firsts[position];
                    let Some(b) = entries.get(first + distance) else { break };
                    let a = entries[first];
                    let (own, other) = (&boxes[a.index as usize], &boxes[b.index as usize]);
                    let is_their_cell = self.layout.cell_of_pair(own, other) == a.cell as usize;
                    firsts[kept] = first;
                    kept += usize::from(a.cell == b.cell);
                    found[count] = [a.index, b.index];
                    count += usize::from((a.cell == b.cell) & is_their_cell & own.overlaps(other));
                }
                found[..count].iter().for_each(|&[a, b]| visit(a as usize, b as usize));
                (left, distance) = (kept, distance + 1);
                looked_at = looked_at.saturating_add(kept);
            }
        }
        looked_at
    }
}
