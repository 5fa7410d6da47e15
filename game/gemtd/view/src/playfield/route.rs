//! Draws the creeps' route and its checkpoints.

use std::f32::consts::FRAC_PI_4;

use gemlock_core::{Fx, Seat};
use gemlock_gemtd::map::{Cell, Grid, Leg, Route};
use gemlock_renderer::{Align, Color, Layer, Shape, TextStyle, Vec2};

use super::{cell_center, point};
use crate::palette;

const ROAD: Color = Color::hex(0x5c5640);
const VERGE: Color = Color::hex(0x363f30);
const ARROW: Color = Color::hex(0xa39a72);
const CELLS_BETWEEN_ARROWS: usize = 3;
/// The smallest radius at which a checkpoint's number is legible.
const MIN_POINT_RADIUS_PX: f32 = 6.5;

/// The unit direction of travel at `progress` cells along a route.
pub(super) fn heading(route: &Route, progress: Fx) -> Vec2 {
    let step = Fx::ratio(1, 4);
    let (behind, ahead) = (route.position(progress - step), route.position(progress + step));
    (point(ahead) - point(behind)).normalize_or(Vec2::Y)
}

pub(super) fn draw_road(layer: &mut Layer<'_>, grid: &Grid, route: &Route) {
    for (width, color) in [(0.86, VERGE), (0.62, ROAD)] {
        for (from, to) in route.corners().zip(route.corners().skip(1)) {
            layer.draw(Shape::line(point(from), point(to), width).fill(color));
        }
    }
    for (cell, directions) in grid.cells().zip(directions_through(grid, route)) {
        // Where the road turns, crosses itself or is walked in both directions, an arrow would mislead.
        if directions.is_power_of_two() {
            let direction = Vec2::from_angle(directions.ilog2() as f32 * FRAC_PI_4);
            let along = if direction.x.abs() > 0.5 { cell.x } else { cell.y };
            if usize::from(along).is_multiple_of(CELLS_BETWEEN_ARROWS) {
                draw_arrow(layer, cell_center(cell), direction, 0.17, ARROW);
            }
        }
    }
}

/// For each cell, a bit for each of the eight directions in which the route enters or leaves it.
fn directions_through(grid: &Grid, route: &Route) -> Vec<u8> {
    let mut directions = vec![0; grid.width() * grid.height()];
    for (from, to) in route.corners().map(point).zip(route.corners().skip(1).map(point)) {
        let steps = (to - from).abs().max_element();
        let direction = ((to - from).to_angle() / FRAC_PI_4).round().rem_euclid(8.0) as u8;
        for step in 0..=steps as u32 {
            let at = from.lerp(to, step as f32 / steps).round();
            directions[at.y as usize * grid.width() + at.x as usize] |= 1 << direction;
        }
    }
    directions
}

/// Draws each leg in a colour of its own. Later legs are thinner, so that overlaps stay visible.
pub(crate) fn draw_plan(layer: &mut Layer<'_>, legs: &[Leg]) {
    for (index, leg) in legs.iter().enumerate() {
        let color = palette::seat(Seat(index as u8 + 1));
        let width = 0.5 - 0.36 * index as f32 / legs.len() as f32;
        let steps = leg.cells.windows(2).map(|step| (cell_center(step[0]), cell_center(step[1])));
        let steps: Vec<_> = steps.collect();
        for straight in steps.chunk_by(|a, b| a.1 - a.0 == b.1 - b.0) {
            let (from, to) = (straight[0].0, straight[straight.len() - 1].1);
            layer.draw(Shape::line(from, to, width).fill(color));
        }
        for (from, to) in steps.into_iter().skip(1).step_by(CELLS_BETWEEN_ARROWS) {
            draw_arrow(
                layer,
                from.midpoint(to),
                (to - from).normalize(),
                width * 0.36,
                palette::OUTLINE,
            );
        }
    }
}

fn draw_arrow(layer: &mut Layer<'_>, at: Vec2, heading: Vec2, size: f32, color: Color) {
    let (tip, back) = (at + heading * size * 0.5, at - heading * size * 0.5);
    for side in [heading.perp(), -heading.perp()] {
        layer.draw(Shape::line(back + side * size, tip, size * 0.5).fill(color));
    }
}

pub(super) fn draw_flight(layer: &mut Layer<'_>, points: &[Cell]) {
    for leg in points.windows(2) {
        draw_dashes(layer, cell_center(leg[0]), cell_center(leg[1]), 0.11, palette::SKY.alpha(0.6));
    }
}

pub(crate) fn draw_dashes(layer: &mut Layer<'_>, from: Vec2, to: Vec2, width: f32, color: Color) {
    let dashes = from.distance(to).ceil();
    for dash in 0..dashes as u32 {
        let along = |share: f32| from.lerp(to, (dash as f32 + share) / dashes);
        layer.draw(Shape::line(along(0.3), along(0.7), width).fill(color));
    }
}

/// Draws the entrance, the numbered checkpoints and the exit, marked as in a maze's text.
pub(crate) fn draw_points(layer: &mut Layer<'_>, points: &[Cell]) {
    let min_radius = (MIN_POINT_RADIUS_PX * layer.pixel()).min(1.0);
    for (index, at) in points.iter().copied().map(cell_center).enumerate() {
        let (mark, color, radius) = match index {
            0 => ('S', palette::GOOD, 0.62),
            _ if index + 1 == points.len() => ('E', palette::DANGER, 0.62),
            _ => (char::from_digit(index as u32, 10).unwrap_or('?'), Color::hex(0xe8dcb0), 0.5),
        };
        let radius = min_radius.max(radius);
        if !mark.is_ascii_digit() {
            layer.draw(Shape::glow(at, radius * 4.0).fill(color.alpha(0.4)));
            for third in [0.3, 2.4, 4.5] {
                layer.draw(Shape::arc(at, radius * 1.36, radius * 0.14, third, 1.5).fill(color));
            }
        }
        layer.draw(Shape::circle(at, radius).fill(color.darken(0.8)).outline(radius * 0.16, color));
        let style = TextStyle::new(radius * 1.35).bold().align(Align::Center);
        layer.text(mark, at, style.color(color.lighten(0.5)));
    }
}
