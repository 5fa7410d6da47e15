use gemlock_core::{Fx, Vec2};

use super::{Cell, Grid, PathFinder};

/// The line that creeps follow from the entrance through every checkpoint to the exit. A creep's
/// position is stored only as its progress along this line.
pub struct Route {
    segments: Vec<Segment>,
    /// For each whole cell of progress, the segment that it falls in.
    index: Vec<u16>,
    leg_ends: Vec<Fx>,
    end: Cell,
    length: Fx,
}

/// A straight part of a route.
struct Segment {
    start: Fx,
    origin: Vec2,
    direction: Vec2,
    step: (i16, i16),
}

impl Route {
    /// An empty route with the memory for any walk between `points` points of this grid.
    pub fn with_capacity(grid: &Grid, points: usize) -> Self {
        // No shortest path crosses a cell twice, or is longer than by straight steps alone.
        let most = grid.width() * grid.height() * points;
        Self {
            segments: Vec::with_capacity(most),
            index: Vec::with_capacity(most),
            leg_ends: Vec::with_capacity(points),
            end: Cell::default(),
            length: Fx::ZERO,
        }
    }

    /// Sets the route to the shortest walk through the points. A blocked leg, which play cannot
    /// cause, is crossed in a straight line.
    pub fn walk(&mut self, finder: &mut PathFinder, grid: &Grid, points: &[Cell]) {
        self.restart(points[0]);
        for &point in &points[1..] {
            finder.find(grid, self.end, point, |cell| self.extend(cell));
            self.finish_leg(point);
        }
    }

    /// Sets the route to the straight flight from each point to the next.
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
        self.segments.iter().map(|segment| segment.origin).chain([self.end.centre()])
    }

    /// The point `progress` cells along the route. Progress beyond either end stops there.
    #[inline]
    pub fn position(&self, progress: Fx) -> Vec2 {
        let progress = progress.clamp(Fx::ZERO, self.length);
        let Some(&index) = self.index.get(progress.floor() as usize) else {
            return self.end.centre();
        };
        // No segment is shorter than a cell, so at most one more starts within this one.
        let next = self.segments.get(usize::from(index) + 1).filter(|next| next.start <= progress);
        let segment = next.unwrap_or(&self.segments[usize::from(index)]);
        segment.origin + segment.direction * (progress - segment.start)
    }

    fn restart(&mut self, entrance: Cell) {
        self.segments.clear();
        self.index.clear();
        self.leg_ends.clear();
        self.end = entrance;
        self.length = Fx::ZERO;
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
        if self.segments.last().is_none_or(|last| last.step != step) {
            let (origin, direction) = (self.end.centre(), delta.normalised());
            self.segments.push(Segment { start: self.length, origin, direction, step });
        }
        self.length += delta.length();
        self.end = to;
        let whole_cells = (self.length - Fx::from_bits(1)).floor() as usize + 1;
        self.index.resize(whole_cells, (self.segments.len() - 1) as u16);
    }
}
