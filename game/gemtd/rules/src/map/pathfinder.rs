use std::collections::VecDeque;
use std::fmt;
use std::ops::Add;

use super::{Cell, Grid};

/// A length in cells, in steps of 1/2²⁴: fine enough for √2 over the longest path of any grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance(u64);

impl Distance {
    const STRAIGHT: Self = Self(1 << 24);
    const DIAGONAL: Self = Self(23_726_566);
    const UNREACHED: Self = Self(u64::MAX);

    /// The length in thousandths of a cell, to the nearest.
    pub fn thousandths(self) -> u64 {
        (self.0 * 1000 + Self::STRAIGHT.0 / 2) / Self::STRAIGHT.0
    }
}

impl Add for Distance {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let thousandths = self.thousandths();
        formatter.pad(&format!("{}.{:03}", thousandths / 1000, thousandths % 1000))
    }
}

/// The order that breaks ties: right, down, left, up, then the diagonals clockwise from down-right.
const DIRECTIONS: [(isize, isize); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// Finds shortest paths in eight directions. A diagonal costs √2 and needs both side cells free.
///
/// Of equally short paths it takes the one that keeps its direction wherever it can, and otherwise
/// turns by a fixed order. That depends on distances alone, not on how they were searched.
pub struct PathFinder {
    distances: Vec<Distance>,
    /// With only two step lengths, a first-in first-out queue for each stays sorted by itself.
    queues: [VecDeque<(Distance, u32)>; 2],
    seen: Vec<bool>,
    stack: Vec<u32>,
    /// The total size of the grids searched since the last `take_searched_cells`.
    searched_cells: usize,
}

impl PathFinder {
    /// A path finder with all the memory that grids of this size need.
    pub fn new(grid: &Grid) -> Self {
        let slots = grid.blocked.len();
        Self {
            distances: vec![Distance::UNREACHED; slots],
            queues: [(); 2].map(|()| VecDeque::with_capacity(slots)),
            seen: vec![false; slots],
            stack: Vec::with_capacity(slots),
            searched_cells: 0,
        }
    }

    pub(crate) fn take_searched_cells(&mut self) -> usize {
        std::mem::take(&mut self.searched_cells)
    }

    /// The length of the shortest path, or `None` if there is none. `visit` is given each cell of
    /// it after `from`.
    pub fn find(
        &mut self,
        grid: &Grid,
        from: Cell,
        to: Cell,
        mut visit: impl FnMut(Cell),
    ) -> Option<Distance> {
        if !grid.is_free(from) || !grid.is_free(to) {
            return None;
        }
        let (mut slot, goal) = (grid.slot(from), grid.slot(to));
        let length = self.search(grid, goal, slot)?;
        let mut heading = 0;
        while slot != goal {
            (heading, slot) = [heading].into_iter().chain(0..8).find_map(|direction| {
                let (next, cost) = step(grid, slot, direction)?;
                (self.distances[next] + cost == self.distances[slot]).then_some((direction, next))
            })?;
            visit(grid.cell(slot));
        }
        Some(length)
    }

    /// Dijkstra's search from `source`, as far out as `target`.
    fn search(&mut self, grid: &Grid, source: usize, target: usize) -> Option<Distance> {
        self.searched_cells = self.searched_cells.saturating_add(grid.blocked.len());
        self.distances.fill(Distance::UNREACHED);
        self.queues.iter_mut().for_each(VecDeque::clear);
        self.distances[source] = Distance(0);
        self.queues[0].push_back((Distance(0), source as u32));
        loop {
            let [straight, diagonal] =
                self.queues.each_ref().map(|queue| queue.front().map_or(u64::MAX, |(d, _)| d.0));
            let (distance, slot) = self.queues[usize::from(diagonal < straight)].pop_front()?;
            let slot = slot as usize;
            if slot == target {
                return Some(distance);
            }
            if distance > self.distances[slot] {
                continue;
            }
            let stride = grid.stride();
            let sides = [slot + 1, slot + stride, slot - 1, slot - stride];
            let is_open = sides.map(|side| !grid.blocked[side]);
            for side in (0..4).filter(|&side| is_open[side]) {
                self.relax(sides[side], distance + Distance::STRAIGHT, 0);
                let corner = sides[side] + sides[(side + 1) % 4] - slot;
                if is_open[(side + 1) % 4] && !grid.blocked[corner] {
                    self.relax(corner, distance + Distance::DIAGONAL, 1);
                }
            }
        }
    }

    #[inline]
    fn relax(&mut self, slot: usize, distance: Distance, queue: usize) {
        if distance < self.distances[slot] {
            self.distances[slot] = distance;
            self.queues[queue].push_back((distance, slot as u32));
        }
    }

    /// Whether there is a path between all of these cells.
    pub(crate) fn connects(&mut self, grid: &Grid, points: &[Cell]) -> bool {
        self.flood(grid, points, None)
    }

    /// Whether blocking `cell` would disconnect points that are connected now.
    pub(crate) fn would_disconnect(&mut self, grid: &Grid, points: &[Cell], cell: Cell) -> bool {
        grid.is_free(cell)
            && (points.contains(&cell)
                || !has_local_detour(grid, grid.slot(cell))
                    && !self.flood(grid, points, Some(cell)))
    }

    /// Whether a flood fill connects all `points`, with `without` treated as blocked. Straight
    /// steps suffice, since a diagonal needs both side cells free.
    fn flood(&mut self, grid: &Grid, points: &[Cell], without: Option<Cell>) -> bool {
        if !points.iter().all(|&point| grid.is_free(point)) {
            return false;
        }
        self.searched_cells = self.searched_cells.saturating_add(grid.blocked.len());
        self.seen.copy_from_slice(&grid.blocked);
        self.stack.clear();
        self.stack.extend(points.first().map(|&first| grid.slot(first) as u32));
        for cell in without.iter().chain(points.first()) {
            self.seen[grid.slot(*cell)] = true;
        }
        while let Some(slot) = self.stack.pop() {
            let slot = slot as usize;
            for next in [slot + 1, slot - 1, slot + grid.stride(), slot - grid.stride()] {
                if !std::mem::replace(&mut self.seen[next], true) {
                    self.stack.push(next as u32);
                }
            }
        }
        points.iter().all(|&point| self.seen[grid.slot(point)])
    }
}

#[inline]
fn step(grid: &Grid, slot: usize, direction: usize) -> Option<(usize, Distance)> {
    let (dx, dy) = DIRECTIONS[direction];
    let at = |dx, dy: isize| slot.wrapping_add_signed(dx + dy * grid.stride() as isize);
    if grid.blocked[at(dx, dy)] {
        None
    } else if direction < 4 {
        Some((at(dx, dy), Distance::STRAIGHT))
    } else {
        let is_open = !grid.blocked[at(dx, 0)] && !grid.blocked[at(0, dy)];
        is_open.then_some((at(dx, dy), Distance::DIAGONAL))
    }
}

/// Whether the free cells beside a cell reach each other through the eight around it.
fn has_local_detour(grid: &Grid, slot: usize) -> bool {
    let is_free = |direction: usize| {
        let (dx, dy) = DIRECTIONS[direction];
        !grid.blocked[slot.wrapping_add_signed(dx + dy * grid.stride() as isize)]
    };
    let joins_next = |side: usize| is_free(side + 4) && is_free((side + 1) % 4);
    (0..4).filter(|&side| is_free(side) && !joins_next(side)).count() <= 1
}
