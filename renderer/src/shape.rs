//! Shapes as a view describes them, and their conversion to pixels.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, vec2};

use crate::instance::{Instance, Kind};
use crate::{Camera, Color, Rect};

/// How the facets of a [`Shape::gem`] are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cut {
    /// Kites and triangles around the flat top face (the brilliant cut).
    Brilliant,
    /// Bands parallel to the sides (the step cut).
    Step,
    /// Matte faces and an irregular outline.
    Rough {
        /// Selects the outline.
        seed: u8,
    },
}

/// Something to [`draw`](crate::Layer::draw): a constructor, then any options. White by default.
///
/// A shape with no area, or with a number that is not finite, draws nothing. One thinner than a
/// pixel is drawn a pixel wide and fainter, so it neither flickers nor vanishes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "a shape does nothing until a layer draws it"]
pub struct Shape {
    kind: Kind,
    center: Vec2,
    half_size: Vec2,
    axis: Vec2,
    /// The parameters that [`Kind`] lists, with lengths in world units.
    params: [f32; 4],
    fill: Color,
    accent: Option<Color>,
    outline: Color,
    outline_width: f32,
    blur: f32,
    alpha: f32,
    additive: bool,
}

impl Shape {
    fn new(kind: Kind, center: Vec2, half_size: Vec2, params: [f32; 4]) -> Self {
        Self {
            kind,
            center,
            half_size,
            axis: Vec2::X,
            params,
            fill: Color::WHITE,
            accent: None,
            outline: Color::TRANSPARENT,
            outline_width: 0.0,
            blur: 0.0,
            alpha: 1.0,
            additive: false,
        }
    }

    fn regular(kind: Kind, center: Vec2, radius: f32, corners: u8, rest: [f32; 3]) -> Self {
        let [a, b, c] = rest;
        Self::new(kind, center, Vec2::splat(radius), [f32::from(corners.max(3)), a, b, c])
    }

    /// A rectangle.
    pub fn rect(rect: Rect) -> Self {
        Self::new(Kind::Box, rect.center(), rect.size() / 2.0, [0.0; 4])
    }

    /// A rectangle of square cells. The top left one has the fill colour, and its neighbours `other`.
    pub fn chequer(rect: Rect, cell: f32, other: Color) -> Self {
        let params = [0.0, cell, 0.0, 0.0];
        Self { kind: Kind::Chequer, params, accent: Some(other), ..Self::rect(rect) }
    }

    /// A rectangle with lines between square cells, counted from the top left, over no fill.
    pub fn grid(rect: Rect, cell: f32, line_width: f32, lines: Color) -> Self {
        let params = [0.0, cell, line_width, 0.0];
        Self { kind: Kind::Grid, params, ..Self::chequer(rect, cell, lines) }
            .fill(Color::TRANSPARENT)
    }

    /// A line with round ends.
    pub fn line(from: Vec2, to: Vec2, width: f32) -> Self {
        let size = vec2(from.distance(to) + width, width);
        let capsule = Self::rect(Rect::around(from.midpoint(to), size)).rounded(width / 2.0);
        Self { axis: (to - from).normalize_or(Vec2::X), ..capsule }
    }

    /// A disc.
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::ellipse(center, Vec2::splat(radius))
    }

    /// An ellipse with the given horizontal and vertical radii.
    pub fn ellipse(center: Vec2, radii: Vec2) -> Self {
        Self::new(Kind::Ellipse, center, radii, [0.0; 4])
    }

    /// A line `width` wide along a circle.
    pub fn ring(center: Vec2, radius: f32, width: f32) -> Self {
        Self::arc(center, radius, width, 0.0, TAU)
    }

    /// Part of a ring, with round ends. It runs from the angle `start`, where 0 is straight up,
    /// clockwise by `sweep`.
    pub fn arc(center: Vec2, radius: f32, width: f32, start: f32, sweep: f32) -> Self {
        let sweep = sweep.clamp(-TAU, TAU);
        let outer = if width > 0.0 && sweep != 0.0 { radius + width / 2.0 } else { 0.0 };
        let params = [width / 2.0, sweep.abs() / 2.0, 0.0, 0.0];
        Self::new(Kind::Arc, center, Vec2::splat(outer), params)
            .rotated(start + sweep / 2.0 - FRAC_PI_2)
    }

    /// A regular polygon of at least 3 sides, with a corner `radius` above its centre.
    pub fn polygon(center: Vec2, radius: f32, sides: u8) -> Self {
        Self::regular(Kind::Polygon, center, radius, sides, [0.0; 3])
    }

    /// A star of at least 3 points, one straight up. Its notches are at `inner` times the radius.
    pub fn star(center: Vec2, radius: f32, points: u8, inner: f32) -> Self {
        Self::regular(Kind::Star, center, radius, points, [inner.clamp(0.05, 1.0), 0.0, 0.0])
    }

    /// A faceted [`polygon`](Self::polygon), shaded like a solid seen from above, with the fill as
    /// its base colour. The light comes from [`Scene::set_light`](crate::Scene::set_light),
    /// whatever the shape's rotation.
    pub fn gem(center: Vec2, radius: f32, sides: u8, cut: Cut) -> Self {
        let (kind, seed, glint) = match cut {
            Cut::Brilliant => (Kind::Brilliant, 0, 0.6),
            Cut::Step => (Kind::Step, 0, 0.6),
            Cut::Rough { seed } => (Kind::Rough, seed, 0.0),
        };
        Self::regular(kind, center, radius, sides, [f32::from(seed), 0.0, glint])
    }

    /// [Additive](Self::additive) light that fades from the centre to nothing at `radius`.
    pub fn glow(center: Vec2, radius: f32) -> Self {
        Self { kind: Kind::Glow, ..Self::circle(center, radius) }.additive()
    }

    /// Sets the colour.
    pub fn fill(self, fill: Color) -> Self {
        Self { fill, ..self }
    }

    /// Fades from the fill at the shape's top to `bottom`. On a chequer or a grid, it replaces the
    /// second colour instead.
    pub fn gradient(self, bottom: Color) -> Self {
        Self { accent: Some(bottom), ..self }
    }

    /// Draws a border just inside the edge, over the fill.
    pub fn outline(self, width: f32, color: Color) -> Self {
        Self { outline: color, outline_width: width.max(0.0), ..self }
    }

    /// Multiplies the opacity of the whole shape by `factor`.
    pub fn alpha(self, factor: f32) -> Self {
        Self { alpha: self.alpha * factor, ..self }
    }

    /// Adds the shape's light to what is behind it, instead of covering that.
    pub fn additive(self) -> Self {
        Self { additive: true, ..self }
    }

    /// Spreads the edge over `width`, half in and half out. A dark blurred shape is a shadow.
    pub fn blurred(self, width: f32) -> Self {
        Self { blur: width.max(0.0), ..self }
    }

    /// Turns the shape clockwise about its centre, after any stretch.
    pub fn rotated(self, angle: f32) -> Self {
        Self { axis: Vec2::from_angle(angle).rotate(self.axis), ..self }
    }

    /// Multiplies the shape's own width and height. Rings and arcs stay as they are.
    pub fn stretched(self, x: f32, y: f32) -> Self {
        let factor = if self.kind == Kind::Arc { Vec2::ONE } else { vec2(x, y) };
        Self { half_size: self.half_size * factor, ..self }
    }

    /// Rounds the corners of a rectangle, chequer or grid. Other shapes stay as they are.
    pub fn rounded(mut self, radius: f32) -> Self {
        if matches!(self.kind, Kind::Box | Kind::Chequer | Kind::Grid) {
            self.params[0] = radius.max(0.0);
        }
        self
    }

    /// Puts a side of a polygon (plain or faceted) or star on top instead of a corner, before any
    /// stretch: four stretched sides then make a rectangle, not a rhombus. Other shapes stay as
    /// they are.
    pub fn flat_top(mut self) -> Self {
        if self.is_faceted() || matches!(self.kind, Kind::Polygon | Kind::Star) {
            self.params[2] = PI / self.params[0];
        }
        self
    }

    /// Sets the specular highlight of a faceted polygon, from 0 to 1. The default is 0.6, or 0 for
    /// [`Cut::Rough`]. Other shapes stay as they are.
    pub fn glint(mut self, strength: f32) -> Self {
        if self.is_faceted() {
            self.params[3] = strength.clamp(0.0, 1.0);
        }
        self
    }

    fn is_faceted(&self) -> bool {
        matches!(self.kind, Kind::Brilliant | Kind::Step | Kind::Rough)
    }

    /// The shape in pixels, unless it has no area.
    pub(crate) fn instance(&self, camera: Camera) -> Option<Instance> {
        let scale = camera.scale();
        let true_half = self.half_size * scale;
        if !true_half.cmpgt(Vec2::ZERO).all() {
            return None;
        }
        let mut half = true_half.max(Vec2::splat(0.5));
        let mut alpha = self.alpha * (true_half / half).element_product();
        let [a, b, c, _] = self.params;
        let params = match self.kind {
            Kind::Box | Kind::Chequer | Kind::Grid => {
                [(a * scale).min(half.min_element()), (b * scale).max(1e-3), c * scale, 0.0]
            }
            Kind::Arc => {
                let half_width = (a * scale).max(0.5);
                alpha *= a * scale / half_width;
                half += half_width - a * scale;
                [half_width, b, 0.0, 0.0]
            }
            _ => self.params,
        };
        Some(Instance {
            center: camera.to_pixel(self.center).into(),
            half_size: half.into(),
            axis: self.axis.into(),
            outline_width: self.outline_width * scale,
            blur: self.blur * scale,
            params,
            fill: self.fill.alpha(alpha),
            accent: self.accent.unwrap_or(self.fill).alpha(alpha),
            outline: self.outline.alpha(alpha),
            kind: self.kind as u16,
            additive: self.additive.into(),
        })
    }
}
