//! From the simulation's types to the renderer's.

use gemlock_core::{Collider, Lineup, Seat};
use gemlock_renderer::{Color, Rect, Shape, Vec2 as Point};
use gemlock_viewer::theme;

/// Converts a vector of the simulation for drawing.
pub trait ToPoint {
    /// The nearest floats.
    fn to_point(self) -> Point;
}

impl ToPoint for gemlock_core::Vec2 {
    fn to_point(self) -> Point {
        self.to_f32().into()
    }
}

/// The shape that covers just what a collider at `at` does.
pub fn collider_shape(collider: &Collider, at: Point) -> Shape {
    let ([along, across], radius) =
        (collider.half_axes().map(ToPoint::to_point), collider.radius().to_f32());
    let size = 2.0 * (Point::new(along.length(), across.length()) + radius);
    let heading = if along == Point::ZERO { across.perp() } else { along };
    Shape::rect(Rect::around(at, size)).rounded(radius).rotated(heading.to_angle())
}

/// The colour that the engine's own screens give a player: their team's, or else their seat's.
pub fn player_color(lineup: &Lineup, seat: Seat) -> Color {
    theme::paint(theme::player(lineup, seat))
}
