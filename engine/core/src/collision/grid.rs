//! The broad phase: a grid that finds the boxes which overlap.
//!
//! The grid wraps around at its edges, so it needs no bounds, and a body far away costs nothing. It is
//! built anew from the boxes each time, so nothing in it outlasts a rollback.

use super::vector::Vector;

/// The cells are made larger until the boxes cover at most this many each, on average.
const MAX_CELLS_A_BOX: usize = 8;

/// An upright box, in steps of 1/65,536. Its edges belong to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    min: [i32; 2],
    max: [i32; 2],
}

impl Bounds {
    /// The box of something with this half size, on its way between two points.
    #[inline]
    pub(super) fn swept(from: Vector, to: Vector, half_size: Vector) -> Self {
        let fit = |axis: i64| axis.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Self {
            min: [from.x.min(to.x) - half_size.x, from.y.min(to.y) - half_size.y].map(fit),
            max: [from.x.max(to.x) + half_size.x, from.y.max(to.y) + half_size.y].map(fit),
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

    fn longer_side(&self) -> u32 {
        self.max[0].abs_diff(self.min[0]).max(self.max[1].abs_diff(self.min[1]))
    }
}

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
        [0, 1].map(|axis| {
            let [first, last] = [bounds.min[axis], bounds.max[axis]].map(|at| at >> self.cell_bits);
            (first.cast_unsigned(), last.abs_diff(first).min((1 << self.side_bits) - 1) + 1)
        })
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

pub(super) struct Grid {
    boxes: Vec<Bounds>,
    layout: Layout,
    /// Where each cell's entries start, and then where the last cell's end.
    starts: Vec<u32>,
    /// The indices of the boxes in each cell, in ascending order.
    entries: Vec<u32>,
}

impl Grid {
    /// A grid that holds up to `capacity` boxes without allocating.
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            boxes: Vec::with_capacity(capacity),
            layout: Layout::default(),
            starts: Vec::with_capacity((1 << (2 * Layout::side_bits_for(capacity))) + 1),
            entries: Vec::with_capacity(MAX_CELLS_A_BOX * capacity),
        }
    }

    pub(super) fn build(&mut self, boxes: impl Iterator<Item = Bounds>) {
        self.boxes.clear();
        self.boxes.extend(boxes);
        let layout = self.choose_layout();
        self.layout = layout;

        // A counting sort: each cell's count becomes its end, and filling it backwards its start.
        self.starts.clear();
        self.starts.resize((1 << (2 * layout.side_bits)) + 1, 0);
        for bounds in &self.boxes {
            layout.for_each_cell(bounds, |cell| self.starts[cell] += 1);
        }
        let mut total = 0;
        for count in &mut self.starts {
            total += *count;
            *count = total;
        }
        self.entries.resize(total as usize, 0);
        for (index, bounds) in self.boxes.iter().enumerate().rev() {
            layout.for_each_cell(bounds, |cell| {
                self.starts[cell] -= 1;
                self.entries[self.starts[cell] as usize] = index as u32;
            });
        }
    }

    /// Cells are two to four times as wide as the typical box, unless long boxes would then cover too
    /// many.
    fn choose_layout(&self) -> Layout {
        let count = self.boxes.len();
        let sizes: usize =
            self.boxes.iter().map(|it| it.longer_side().max(1).ilog2() as usize).sum();
        let side_bits = Layout::side_bits_for(count);
        let fits = |layout: &Layout| {
            let cells = |bounds| layout.span(bounds).map(|(_, cells)| u64::from(cells));
            let cells: u64 = self.boxes.iter().map(cells).map(|[across, down]| across * down).sum();
            cells <= (MAX_CELLS_A_BOX * count) as u64
        };
        let typical = (sizes / count.max(1)) as u32;
        let mut layouts =
            ((typical + 2).min(31)..32).map(|cell_bits| Layout { cell_bits, side_bits });
        layouts.find(fits).expect("a box covers at most four of the largest cells")
    }

    /// The width of a cell.
    pub(super) fn cell_size(&self) -> i64 {
        1 << self.layout.cell_bits
    }

    /// The number of cells along each side, after which the grid repeats.
    pub(super) fn side(&self) -> i64 {
        1 << self.layout.side_bits
    }

    #[inline]
    fn entries_of(&self, cell: usize) -> &[u32] {
        &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// Visits each box that overlaps `area` once. Returns how many it has looked at.
    #[inline]
    pub(super) fn query(&self, area: &Bounds, mut visit: impl FnMut(usize)) -> usize {
        let mut looked_at = 0;
        self.layout.for_each_cell(area, |cell| {
            let entries = self.entries_of(cell);
            looked_at += 1 + entries.len();
            for &index in entries {
                let bounds = &self.boxes[index as usize];
                if area.overlaps(bounds) & (self.layout.cell_of_pair(area, bounds) == cell) {
                    visit(index as usize);
                }
            }
        });
        looked_at
    }

    /// Visits each pair of boxes that overlap once, with the lower index first. Returns how many pairs
    /// it has looked at.
    #[inline]
    pub(super) fn pairs(&self, mut visit: impl FnMut(usize, usize)) -> usize {
        let mut looked_at = 0_usize;
        for cell in 0..self.starts.len() - 1 {
            let mut rest = self.entries_of(cell);
            while let [first, others @ ..] = rest {
                let own = &self.boxes[*first as usize];
                for &second in others {
                    let other = &self.boxes[second as usize];
                    if own.overlaps(other) & (self.layout.cell_of_pair(own, other) == cell) {
                        visit(*first as usize, second as usize);
                    }
                }
                looked_at = looked_at.saturating_add(others.len());
                rest = others;
            }
        }
        looked_at
    }
}
