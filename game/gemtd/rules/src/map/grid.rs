use std::fmt;

use bytemuck::{Pod, Zeroable};
use gemlock_core::{Fx, Value, Vec2};
use serde::{Deserialize, Serialize};

/// A square of the board, counted from the top left.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Pod,
    Zeroable,
    Value,
    Serialize,
    Deserialize,
)]
#[serde(deny_unknown_fields)]
#[repr(C)]
pub struct Cell {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}

impl Cell {
    /// The cell in that column and row.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The cell's centre. The cell extends half a unit each way from there.
    #[inline]
    pub fn centre(self) -> Vec2 {
        Vec2::new(Fx::from_int(self.x.into()), Fx::from_int(self.y.into()))
    }

    /// The cell that holds a point.
    #[inline]
    pub fn holding(point: Vec2) -> Self {
        Self::new(point.x.round().clamp(0, 255) as u8, point.y.round().clamp(0, 255) as u8)
    }

    /// The cell `dx` columns and `dy` rows away, or `None` if a coordinate would leave the range of
    /// `u8`.
    pub fn offset(self, dx: i32, dy: i32) -> Option<Self> {
        let (x, y) = (i32::from(self.x) + dx, i32::from(self.y) + dy);
        Some(Self::new(x.try_into().ok()?, y.try_into().ok()?))
    }

    /// The squared distance between the centres.
    pub fn distance_squared(self, other: Self) -> u32 {
        u32::from(self.x.abs_diff(other.x)).pow(2) + u32::from(self.y.abs_diff(other.y)).pow(2)
    }

    /// Whether it shares a side or a corner with the other.
    pub(crate) fn touches(self, other: Self) -> bool {
        matches!(self.distance_squared(other), 1 | 2)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.x, self.y)
    }
}

/// Which cells ground creeps cannot enter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    width: usize,
    height: usize,
    /// Row by row, with a blocked border of one cell, so that a search never tests for the edge.
    pub(super) blocked: Vec<bool>,
}

impl Grid {
    /// The longest side.
    pub const MAX_SIDE: usize = 256;

    /// An open grid. Each side is at most [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(width: usize, height: usize) -> Self {
        assert!(width.max(height) <= Self::MAX_SIDE, "a grid of {width} by {height} is too large");
        let mut grid = Self { width, height, blocked: vec![true; (width + 2) * (height + 2)] };
        grid.cells().for_each(|cell| grid.set_blocked(cell, false));
        grid
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x as u8, y as u8)))
    }

    /// Whether the cell is on the grid.
    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        usize::from(cell.x) < self.width && usize::from(cell.y) < self.height
    }

    /// Whether the cell is on the grid and open.
    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.contains(cell) && !self.blocked[self.slot(cell)]
    }

    /// Blocks or opens a cell. One that is off the grid stays blocked.
    #[inline]
    pub fn set_blocked(&mut self, cell: Cell, blocked: bool) {
        if self.contains(cell) {
            let slot = self.slot(cell);
            self.blocked[slot] = blocked;
        }
    }

    /// Whether it blocks every cell that another grid of the same size does.
    pub(super) fn blocks_all_of(&self, other: &Self) -> bool {
        // Without an early exit, the loop is vectorised.
        self.blocked
            .iter()
            .zip(&other.blocked)
            .fold(true, |all, (ours, theirs)| all & (ours >= theirs))
    }

    /// Becomes a copy of a grid of the same size, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.blocked.copy_from_slice(&other.blocked);
    }

    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.width + 2
    }

    #[inline]
    pub(super) fn slot(&self, cell: Cell) -> usize {
        (usize::from(cell.y) + 1) * self.stride() + usize::from(cell.x) + 1
    }

    pub(super) fn cell(&self, slot: usize) -> Cell {
        Cell::new((slot % self.stride() - 1) as u8, (slot / self.stride() - 1) as u8)
    }
}
