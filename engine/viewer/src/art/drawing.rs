//! Small drawings made of a few shapes, with a dark outline around the whole.

use gemlock_renderer::{Color, Cut, Layer, Rect, Shape, Vec2, vec2};

const OUTLINE_WIDTH: f32 = 7.0;
const OUTLINE_COLOR: Color = Color::hex(0x1a120e);

/// A drawing's parts, from back to front. Both axes run from -100 to 100, and `y` runs down.
pub type Drawing = &'static [Part];

/// One shape of a [`Drawing`]. Angles are degrees, and the last number is the colour as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The centre, and the two radii.
    Oval([i16; 4], u32),
    /// The two ends, and the width.
    Line([i16; 5], u32),
    /// The centre, the width, the height and the angle.
    Block([i16; 5], u32),
    /// The centre, the two radii, and the angle of the top corner.
    Triangle([i16; 5], u32),
    /// The centre, the radius and the number of points.
    Star([i16; 4], u32),
    /// The centre, the radius, the width, the first angle and the sweep.
    Arc([i16; 6], u32),
    /// The centre and the radius.
    Rock([i16; 3], u32),
}

impl Part {
    /// The part's shape, grown by `margin` on every side, and its colour. `unit` is the length in
    /// the layer of one drawing unit.
    fn shape(self, margin: f32, origin: Vec2, unit: f32) -> (Shape, u32) {
        let point = |x: i16, y: i16| origin + vec2(x.into(), y.into()) * unit;
        let length = |length: i16, edges: f32| (f32::from(length) + edges * margin) * unit;
        let angle = |degrees: i16| f32::from(degrees).to_radians();
        match self {
            Self::Oval([x, y, a, b], color) => {
                (Shape::ellipse(point(x, y), vec2(length(a, 1.0), length(b, 1.0))), color)
            }
            Self::Line([x, y, a, b, width], color) => {
                (Shape::line(point(x, y), point(a, b), length(width, 2.0)), color)
            }
            Self::Block([x, y, a, b, turn], color) => {
                let rect = Rect::around(point(x, y), vec2(length(a, 2.0), length(b, 2.0)));
                (Shape::rect(rect).rounded(length(5, 1.0)).rotated(angle(turn)), color)
            }
            Self::Triangle([x, y, a, b, turn], color) => (
                Shape::polygon(point(x, y), 1.0, 3)
                    .stretched(length(a, 2.0), length(b, 2.0))
                    .rotated(angle(turn)),
                color,
            ),
            Self::Star([x, y, radius, points], color) => {
                (Shape::star(point(x, y), length(radius, 2.0), points as u8, 0.48), color)
            }
            Self::Arc([x, y, radius, width, start, sweep], color) => (
                Shape::arc(
                    point(x, y),
                    length(radius, 0.0),
                    length(width, 2.0),
                    angle(start),
                    angle(sweep),
                ),
                color,
            ),
            Self::Rock([x, y, radius], color) => (
                Shape::gem(point(x, y), length(radius, 1.2), 6, Cut::Rough { seed: radius as u8 }),
                color,
            ),
        }
    }
}

pub(super) fn draw(
    layer: &mut Layer<'_>,
    drawing: Drawing,
    at: Vec2,
    radius: f32,
    tint: Color,
    amount: f32,
) {
    let unit = radius / 100.0;
    for part in drawing {
        layer.draw(part.shape(OUTLINE_WIDTH, at, unit).0.fill(OUTLINE_COLOR));
    }
    for (shape, color) in drawing.iter().map(|part| part.shape(0.0, at, unit)) {
        let color = Color::hex(color).mix(tint, amount);
        layer.draw(shape.fill(color.lighten(0.08)).gradient(color.darken(0.14)));
    }
}
