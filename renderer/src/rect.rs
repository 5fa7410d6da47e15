//! Axis-aligned rectangles.

use glam::{Vec2, vec2};

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// A rectangle from its top left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: vec2(x, y), max: vec2(x + width, y + height) }
    }

    /// A rectangle from its centre and its size.
    pub fn around(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    /// The width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Moves each side in by `margin`, or out if it is negative. Sides stop where they meet.
    #[must_use]
    pub fn inset(self, margin: f32) -> Self {
        Self::around(self.center(), (self.size() - 2.0 * margin).max(Vec2::ZERO))
    }

    /// Whether `point` is inside. The right and bottom sides are excluded.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Whether the two overlap by more than a side.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }
}
