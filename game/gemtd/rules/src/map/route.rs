use gemlock_core::{Fx, Vec2};

use super::{Cell, Grid, PathFinder};

/// The line that creeps follow from the entrance through every checkpoint to the exit. A creep's
/// whole position is how far along it has come.
pub struct Route {
    stretches: Vec<Stretch>,
    /// For each whole cell of progress, the stretch that it falls in.
    index: Vec<u16>,
    leg_ends: Vec<Fx>,
    end: Cell,
    length: Fx,
}

/// A straight piece.
struct Stretch {
    start: Fx,
    origin: Vec2,
    direction: Vec2,
    step: (i16, i16),
}

impl Route {
    /// An empty route with the memory for any walk between `points` points of this grid.
    pub fn with_room(grid: &Grid, points: usize) -> Self {
        // No shortest path crosses a cell twice, or is longer than by straight steps alone.
        let most = grid.width() * grid.height() * points;
        Self {
            stretches: Vec::with_capacity(most),
            index: Vec::with_capacity(most),
            leg_ends: Vec::with_capacity(points),
            end: Cell::default(),
            length: Fx::ZERO,
        }
    }

    /// Becomes the shortest walk through the points. A blocked leg, which play cannot cause, is
    /// crossed in a straight line.
    pub fn walk(&mut self, finder: &mut PathFinder, grid: &Grid, points: &[Cell]) {
        self.restart(points[0]);
        for &point in &points[1..] {
            finder.find(grid, self.end, point, |cell| self.extend(cell));
            self.finish_leg(point);
        }
    }

    /// Becomes the straight flight from each point to the next.
    pub(crate) fn fly(&mut self, points: &[Cell]) {
        self.restart(points[0]);
        points[1..].iter().for_each(|&point| self.finish_leg(point));
    }

    /// The whole length in cells.
    #[inline]
    pub fn length(&self) -> Fx {
        self.length
    }

    /// The progress at which each leg ends.
    pub(crate) fn leg_ends(&self) -> &[Fx] {
        &self.leg_ends
    }

    /// The entrance, every turn, and the exit.
    pub fn corners(&self) -> impl Iterator<Item = Vec2> {
        self.stretches.iter().map(|stretch| stretch.origin).chain([self.end.centre()])
    }

    /// The point so far along. Progress beyond either end stops there.
    #[inline]
    pub fn position(&self, progress: Fx) -> Vec2 {
        let progress = progress.clamp(Fx::ZERO, self.length);
        let Some(&index) = self.index.get(progress.floor() as usize) else {
            return self.end.centre();
        };
        // No stretch is shorter than a cell, so at most one more starts within this one.
        let next = self.stretches.get(usize::from(index) + 1).filter(|next| next.start <= progress);
        let stretch = next.unwrap_or(&self.stretches[usize::from(index)]);
        stretch.origin + stretch.direction * (progress - stretch.start)
    }

    fn restart(&mut self, entrance: Cell) {
        self.stretches.clear();
        self.index.clear();
        self.leg_ends.clear();
        (self.end, self.length) = (entrance, Fx::ZERO);
    }

    fn finish_leg(&mut self, point: Cell) {
        if self.end != point {
            self.extend(point);
        }
        self.leg_ends.push(self.length);
    }

    fn extend(&mut self, to: Cell) {
        let delta = to.centre() - self.end.centre();
        let step = (delta.x.floor() as i16, delta.y.floor() as i16);
        if self.stretches.last().is_none_or(|last| last.step != step) {
            let (origin, direction) = (self.end.centre(), delta.normalised());
            self.stretches.push(Stretch { start: self.length, origin, direction, step });
        }
        self.length += delta.length();
        self.end = to;
        let whole_cells = (self.length - Fx::from_bits(1)).floor() as usize + 1;
        self.index.resize(whole_cells, (self.stretches.len() - 1) as u16);
    }
}
