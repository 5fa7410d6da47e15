//! World art for games that have no image files: drawings made of shapes, and short effects.

mod drawing;
mod events;

use std::fmt::Display;

use gemlock_renderer::{Align, Color, Layer, Shape, TextStyle, Vec2, vec2};

pub use self::drawing::{Drawing, Part};
pub use self::events::RecentEvents;

/// Adds drawings and effects to a [`Layer`]. An effect's `age` runs from 0 at its start to 1 at its end.
pub trait DrawArt {
    /// Adds a drawing that reaches `radius` from `at`, with its colours mixed `amount` (0 to 1) of
    /// the way to `tint`.
    fn tinted_drawing(&mut self, drawing: Drawing, at: Vec2, radius: f32, tint: Color, amount: f32);

    /// Adds a drawing in its own colours.
    fn drawing(&mut self, drawing: Drawing, at: Vec2, radius: f32) {
        self.tinted_drawing(drawing, at, radius, Color::BLACK, 0.0);
    }

    /// Adds text that rises and fades, such as a damage number.
    fn floating_text(&mut self, text: impl Display, at: Vec2, size: f32, color: Color, age: f32);

    /// Adds sparks that fly up to `reach` from `at`.
    fn sparks(&mut self, at: Vec2, reach: f32, color: Color, age: f32);
}

impl DrawArt for Layer<'_> {
    fn tinted_drawing(
        &mut self,
        drawing: Drawing,
        at: Vec2,
        radius: f32,
        tint: Color,
        amount: f32,
    ) {
        drawing::draw(self, drawing, at, radius, tint, amount);
    }

    fn floating_text(&mut self, text: impl Display, at: Vec2, size: f32, color: Color, age: f32) {
        let (at, opacity) = floating_pose(at, size, age);
        let style = TextStyle::new(size).bold().align(Align::Center);
        self.text(text, at, style.color(color.alpha(opacity)).halo(Color::BLACK.alpha(opacity)));
    }

    fn sparks(&mut self, at: Vec2, reach: f32, color: Color, age: f32) {
        for (center, radius) in spark_poses(at, reach, age) {
            self.draw(spark(center, radius).fill(color));
        }
    }
}

/// The position and opacity of floating text that started at `at`.
pub(crate) fn floating_pose(at: Vec2, size: f32, age: f32) -> (Vec2, f32) {
    (at - vec2(0.0, 1.6 * size * age), (3.0 * (1.0 - age)).min(1.0))
}

/// The centre and radius of each spark of a burst.
pub(crate) fn spark_poses(at: Vec2, reach: f32, age: f32) -> impl Iterator<Item = (Vec2, f32)> {
    (0..9_u8).map(f32::from).map(move |index| {
        let distance = reach * age.sqrt() * (0.6 + 0.05 * index);
        (at + Vec2::from_angle(2.4 * index + at.x) * distance, 0.16 * reach * (1.0 - age))
    })
}

pub(crate) fn spark(center: Vec2, radius: f32) -> Shape {
    Shape::star(center, radius, 4, 0.4)
}
