use gemlock_core::{Fx, Vec2};

use super::{Cell, Grid, Legs, PathFinder};

/// Rounding moves no point of a route by as much as this.
const MARGIN: Fx = Fx::ratio(1, 32);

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
    /// Where the next segment starts.
    end: Option<Fx>,
    origin: Vec2,
    direction: Vec2,
    step: (i16, i16),
    step_length: Fx,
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

    /// Like [`walk`](Self::walk), along paths that have been found.
    pub(crate) fn follow(&mut self, legs: &Legs, points: &[Cell]) {
        self.restart(points[0]);
        for (path, &point) in legs.paths().iter().zip(&points[1..]) {
            path.iter().for_each(|&cell| self.extend(cell));
            self.finish_leg(point);
        }
    }

    /// The straight flight from each point to the next.
    pub(crate) fn flight(points: &[Cell]) -> Self {
        let (segments, index, leg_ends) = Default::default();
        let mut route = Self { segments, index, leg_ends, end: points[0], length: Fx::ZERO };
        points[1..].iter().for_each(|&point| route.finish_leg(point));
        route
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
        let progress = progress.max(Fx::ZERO).min(self.length);
        let Some(&index) = self.index.get(progress.floor() as usize) else {
            return self.end.centre();
        };
        // No segment is shorter than a cell, so at most one more starts within this one.
        let has_passed = self.segments[usize::from(index)].end.is_some_and(|end| progress >= end);
        let segment = &self.segments[usize::from(index) + usize::from(has_passed)];
        // This is `origin + direction * along`. The point is on the board, so nothing need saturate.
        let along = i64::from(progress.to_bits()) - i64::from(segment.start.to_bits());
        let axis = |origin: Fx, direction: Fx| {
            let offset = i64::from(direction.to_bits()).wrapping_mul(along) >> 16;
            Fx::from_bits(origin.to_bits().wrapping_add(offset as i32))
        };
        let Segment { origin, direction, .. } = segment;
        Vec2::new(axis(origin.x, direction.x), axis(origin.y, direction.y))
    }

    /// The number of its straight parts.
    pub(crate) fn segments(&self) -> usize {
        self.segments.len()
    }

    /// The first and the last progress of each straight pass through a circle. They are a little too
    /// wide, so that no [`position`](Self::position) within the circle is left out.
    pub(crate) fn passes(&self, centre: Vec2, radius: Fx) -> impl Iterator<Item = [Fx; 2]> {
        let radius = radius + MARGIN;
        self.segments.iter().filter_map(move |segment| {
            let way = centre - segment.origin;
            let (along, across) = (way.dot(segment.direction), way.cross(segment.direction).abs());
            let length = segment.end.unwrap_or(self.length) - segment.start;
            if across > radius || along < -radius || along > length + radius {
                return None;
            }
            let half_chord = ((radius - across) * (radius + across)).sqrt();
            let [from, to] = [(along - half_chord).max(Fx::ZERO), (along + half_chord).min(length)];
            (from <= to).then_some([segment.start + from, segment.start + to])
        })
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
            let (start, origin, direction) = (self.length, self.end.centre(), delta.normalised());
            if let Some(last) = self.segments.last_mut() {
                last.end = Some(start);
            }
            let step_length = delta.length();
            self.segments.push(Segment { start, end: None, origin, direction, step, step_length });
        }
        self.length += self.segments[self.segments.len() - 1].step_length;
        self.end = to;
        let whole_cells = (self.length - Fx::from_bits(1)).floor() as usize + 1;
        self.index.resize(whole_cells, (self.segments.len() - 1) as u16);
    }
}
