//! Distances between shapes by brute force in floats, with no Minkowski sum and no grid.

use super::{float, floats};
use crate::{Collider, Vec2};

type Point = [f64; 2];

fn corners(collider: &Collider, [x, y]: Point) -> [Point; 4] {
    let [u, v] = collider.half_axes().map(floats);
    [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]]
        .map(|[s, t]| [x + s * u[0] + t * v[0], y + s * u[1] + t * v[1]])
}

fn edges(corners: [Point; 4]) -> impl Iterator<Item = (Point, Point)> {
    (0..4).map(move |index| (corners[index], corners[(index + 1) % 4]))
}

fn to_segment([x, y]: Point, (from, to): (Point, Point)) -> f64 {
    let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    let along = ((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy).max(1e-30);
    let along = along.clamp(0.0, 1.0);
    (x - from[0] - along * dx).hypot(y - from[1] - along * dy)
}

/// The gap between two shapes, or minus the least move that parts them.
pub(super) fn distance(a: &Collider, a_at: Point, b: &Collider, b_at: Point) -> f64 {
    let (own, other) = (corners(a, a_at), corners(b, b_at));
    // The separating axis test, along and across every edge.
    let directions = edges(own).chain(edges(other)).map(|(p, q)| [q[0] - p[0], q[1] - p[1]]);
    let axes =
        directions.chain([[1.0, 0.0]]).flat_map(|[x, y]| [[x, y], [-y, x], [-x, -y], [y, -x]]);
    let gap_along = |[x, y]: Point| {
        let heights = |corners: [Point; 4]| corners.map(|[px, py]| (px * x + py * y) / x.hypot(y));
        heights(own).into_iter().fold(f64::MAX, f64::min)
            - heights(other).into_iter().fold(f64::MIN, f64::max)
    };
    let widest = axes.filter(|axis| *axis != [0.0; 2]).map(gap_along).fold(f64::MIN, f64::max);
    let nearest = |points: [Point; 4], outline| {
        let all = points
            .into_iter()
            .flat_map(|point| edges(outline).map(move |it| to_segment(point, it)));
        all.fold(f64::MAX, f64::min)
    };
    let between = if widest > 0.0 { nearest(own, other).min(nearest(other, own)) } else { widest };
    between - float(a.radius()) - float(b.radius())
}

/// The distance to `b` of `a` at a share of its way, as a function of that share.
pub(super) fn along(
    a: Collider,
    [from, to]: [Vec2; 2],
    b: Collider,
    b_at: Vec2,
) -> impl Fn(f64) -> f64 {
    let ([x, y], [to_x, to_y]) = (floats(from), floats(to));
    move |share| distance(&a, [x + (to_x - x) * share, y + (to_y - y) * share], &b, floats(b_at))
}

/// The least value of a convex function between 0 and `end`, by ternary search.
pub(super) fn least(function: impl Fn(f64) -> f64, end: f64) -> f64 {
    let (mut low, mut high) = (0.0, end);
    for _ in 0..60 {
        let [left, right] = [(2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0];
        if function(left) < function(right) { high = right } else { low = left }
    }
    function(low)
}
