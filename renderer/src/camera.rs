//! The mapping between world coordinates and the pixels of a viewport.

use glam::Vec2;

use crate::Rect;

/// Shows a part of a world in a viewport, a rectangle of pixels. Both axes have the same scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    viewport: Rect,
    /// The world point in the middle of the viewport.
    center: Vec2,
    scale: f32,
}

impl Camera {
    /// Puts the world point `center` in the middle of `viewport`, at `scale` pixels a unit.
    /// A scale that is not a positive number, as an empty viewport gives, is taken as 1.
    pub fn new(center: Vec2, scale: f32, viewport: Rect) -> Self {
        let scale = if scale.is_normal() && scale > 0.0 { scale } else { 1.0 };
        Self { viewport, center, scale }
    }

    /// Shows all of `world`, centred and as large as fits.
    pub fn fit(world: Rect, viewport: Rect) -> Self {
        Self::new(world.center(), (viewport.size() / world.size()).min_element(), viewport)
    }

    /// A camera whose world coordinates are pixels, so that it only clips.
    pub fn pixels(viewport: Rect) -> Self {
        Self::new(viewport.center(), 1.0, viewport)
    }

    /// Zooms in by `factor`, keeping what is under `pixel` in place.
    #[must_use]
    pub fn zoomed(self, factor: f32, pixel: Vec2) -> Self {
        let zoomed = Self::new(self.center, self.scale * factor, self.viewport);
        zoomed.panned(pixel - zoomed.to_pixel(self.to_world(pixel)))
    }

    /// Drags the world across the viewport by `pixels`.
    #[must_use]
    pub fn panned(self, pixels: Vec2) -> Self {
        Self { center: self.center - pixels / self.scale, ..self }
    }

    /// The pixel position of a world point.
    pub fn to_pixel(self, world: Vec2) -> Vec2 {
        self.viewport.center() + (world - self.center) * self.scale
    }

    /// The world point at a pixel position.
    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        self.center + (pixel - self.viewport.center()) / self.scale
    }

    /// Pixels per world unit.
    pub fn scale(self) -> f32 {
        self.scale
    }

    /// The pixels that the camera draws to.
    pub fn viewport(self) -> Rect {
        self.viewport
    }

    /// The part of the world that the viewport shows.
    pub fn visible(self) -> Rect {
        Rect::around(self.center, self.viewport.size() / self.scale)
    }
}
