//! Small pictures made of a few shapes, drawn with a dark edge like a sticker's.

use gemlock_renderer::{Color, Cut, Rect, Shape, Vec2, vec2};

use super::Canvas;

const EDGE: f32 = 7.0;
const INK: Color = Color::hex(0x1a120e);

/// A picture, from back to front. It reaches from -100 to 100 both ways, and `y` runs down.
pub type Sketch = &'static [Stroke];

/// One shape of a [`Sketch`]. Angles are degrees, and the last number is the colour as `0xRRGGBB`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Stroke {
    /// The middle, and the two radii.
    Oval([i16; 4], u32),
    /// The two ends, and the width.
    Line([i16; 5], u32),
    /// The middle, the width, the height and the angle.
    Block([i16; 5], u32),
    /// The middle, the two radii, and the angle of the top corner.
    Spike([i16; 5], u32),
    /// The middle, the radius and the number of points.
    Star([i16; 4], u32),
    /// The middle, the radius, the width, the first angle and the sweep.
    Bow([i16; 6], u32),
    /// The middle and the radius.
    Rock([i16; 3], u32),
}

impl Stroke {
    /// Its shape with `more` all round, through a mapping of points and lengths.
    fn shape(self, more: f32, origin: Vec2, unit: f32) -> (Shape, u32) {
        let point = |x: i16, y: i16| origin + vec2(x.into(), y.into()) * unit;
        let length = |length: i16, edges: f32| (f32::from(length) + edges * more) * unit;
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
            Self::Spike([x, y, a, b, turn], color) => (
                Shape::polygon(point(x, y), 1.0, 3)
                    .stretched(length(a, 2.0), length(b, 2.0))
                    .rotated(angle(turn)),
                color,
            ),
            Self::Star([x, y, radius, points], color) => {
                (Shape::star(point(x, y), length(radius, 2.0), points as u8, 0.48), color)
            }
            Self::Bow([x, y, radius, width, start, sweep], color) => (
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

impl<A: Copy + PartialEq> Canvas<'_, A> {
    /// Adds a sketch that reaches `radius` from `at`.
    pub fn sketch(&mut self, sketch: Sketch, at: Vec2, radius: f32) {
        self.tinted(sketch, at, radius, INK, 0.0);
    }

    /// The same, with its colours `amount` (0 to 1) of the way to `tint`.
    pub fn tinted(&mut self, sketch: Sketch, at: Vec2, radius: f32, tint: Color, amount: f32) {
        let unit = radius / 100.0;
        sketch.iter().for_each(|stroke| self.draw(stroke.shape(EDGE, at, unit).0.fill(INK)));
        for (shape, color) in sketch.iter().map(|stroke| stroke.shape(0.0, at, unit)) {
            let color = Color::hex(color).mix(tint, amount);
            self.draw(shape.fill(color.lighten(0.08)).gradient(color.darken(0.14)));
        }
    }
}
