//! The narrow phase: the distance between two shapes, and the time at which they meet.
//!
//! One shape touches another exactly when its centre touches their Minkowski sum. So all nine pairs
//! of shapes are one problem: a point, and a rounded polygon around the origin.

use super::Collider;
use super::vector::{Normal, Time, Vector, WHOLE};

/// A cast aims to stop this many steps of 1/65,536 short, which is more than rounding can take away.
const CAST_GAP: i64 = 4;
/// Shapes that are this close touch.
const TOUCHING: i64 = 6;
/// A grazing cast converges the slowest, and quarters its gap in each round.
const MAX_CAST_ROUNDS: usize = 24;

/// The Minkowski sum of two colliders: the points within `radius` of the polygon whose corners are
/// the sums of `half_edges`, each taken either way.
pub(super) struct Obstacle {
    /// The first `count` are in use. None of those is zero, and no two are parallel.
    half_edges: [Vector; 4],
    count: usize,
    radius: i64,
}

/// Where a cast ends.
#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub(super) time: Time,
    /// Away from the obstacle.
    pub(super) normal: Normal,
}

impl Obstacle {
    #[inline]
    pub(super) fn between(a: &Collider, b: &Collider) -> Self {
        let radius = a.raw_radius() + b.raw_radius();
        let mut obstacle = Self { half_edges: [Vector::ZERO; 4], count: 0, radius };
        for axes in [a.half_axes(), b.half_axes()] {
            if axes != Collider::POINT.half_axes() {
                axes.into_iter().for_each(|axis| obstacle.add(axis.into()));
            }
        }
        obstacle
    }

    fn add(&mut self, axis: Vector) {
        if axis == Vector::ZERO {
            return;
        }
        // With all edges pointing rightwards, a centre exactly on an edge's line leaves upwards.
        let axis = axis.signed(if axis.x == 0 { axis.y } else { axis.x }.into());
        match self.half_edges[..self.count].iter_mut().find(|edge| edge.cross(axis) == 0) {
            Some(parallel) => *parallel += axis,
            None => {
                self.half_edges[self.count] = axis;
                self.count += 1;
            }
        }
    }

    /// Like [`separation`](Self::separation), but only for a point inside. It is quicker for two
    /// circles that are apart.
    #[inline]
    pub(super) fn overlap(&self, point: Vector) -> Option<(i64, Normal)> {
        if self.count == 0 && point.is_longer_than(self.radius) {
            return None;
        }
        Some(self.separation(point)).filter(|(gap, _)| *gap < 0)
    }

    /// A point's distance from the outline, negative inside, and the direction in which it grows.
    #[inline]
    pub(super) fn separation(&self, point: Vector) -> (i64, Normal) {
        let (distance, normal) = if self.count == 0 { point.polar() } else { self.polygon(point) };
        (distance - self.radius, normal)
    }

    /// The nearest edge or corner is chosen by exact integer tests, so it is right even between edges
    /// that are all but parallel.
    fn polygon(&self, point: Vector) -> (i64, Normal) {
        let edges = &self.half_edges[..self.count];
        // Of each pair of opposite edges, the one on the point's side: its outward vector, and the
        // point as seen from its middle.
        let face = |edge: &Vector| {
            let outward = (-edge.perpendicular()).signed(-edge.cross(point));
            let others = edges.iter().filter(|other| *other != edge);
            (outward, others.fold(point, |rest, other| rest - other.signed(outward.dot(*other))))
        };
        let height = |(outward, from_middle): (Vector, Vector)| {
            let normal = outward.polar().1;
            (normal.component(from_middle), normal)
        };
        let mut from_corner: Option<Vector> = None;
        for edge in edges {
            let (outward, from_middle) = face(edge);
            if outward.dot(from_middle) < 0 {
                continue;
            }
            let along = edge.dot(from_middle);
            if along.abs() <= edge.dot(*edge) {
                return height((outward, from_middle));
            }
            let from_end = from_middle - edge.signed(along);
            if from_corner.is_none_or(|nearest| from_end.dot(from_end) < nearest.dot(nearest)) {
                from_corner = Some(from_end);
            }
        }
        from_corner.map(Vector::polar).unwrap_or_else(|| {
            let shallowest =
                edges.iter().map(face).map(height).max_by_key(|(it, n)| (*it, n.rank()));
            shallowest.expect("the polygon has edges")
        })
    }

    /// When a point that moves from `start` by `motion` first touches, if it does. A point that
    /// touches already is stopped only if it moves further in.
    ///
    /// The distance from a convex shape is convex along a line. So Newton's method, which goes to
    /// where the present tangent would be reached, never steps past the shape at any speed.
    pub(super) fn cast(&self, start: Vector, motion: Vector) -> Option<Impact> {
        let (mut time, mut rounds) = (0, 0);
        loop {
            let (gap, normal) = self.separation(start + motion.times(time));
            let closing = -normal.exact_component(motion);
            if closing <= 0 {
                return None;
            }
            rounds += 1;
            if gap <= TOUCHING || rounds == MAX_CAST_ROUNDS {
                return Some(Impact { time, normal });
            }
            let to_go = i128::from(gap - CAST_GAP) * i128::from(Normal::ONE) * i128::from(WHOLE);
            if to_go > closing * i128::from(WHOLE - time) {
                return None;
            }
            time += (to_go / closing) as Time;
        }
    }
}
