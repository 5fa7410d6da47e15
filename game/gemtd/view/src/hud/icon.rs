//! The signs of the resources.

use gemlock_gemtd::ruleset::CreepKind;
use gemlock_renderer::{Color, Layer, Shape, Vec2, vec2};

use crate::palette;
use crate::playfield::creep::{self, Pose};

#[derive(Clone, Copy, Hash)]
pub(crate) enum Icon {
    Lives,
    Gold,
    Essence,
    Lumber,
}

impl Icon {
    pub(crate) fn color(self) -> Color {
        match self {
            Self::Lives => palette::DANGER,
            Self::Gold => palette::GOLD,
            Self::Essence => palette::ESSENCE,
            Self::Lumber => Color::hex(0xd09a60),
        }
    }

    pub(crate) fn draw(self, layer: &mut Layer<'_>, at: Vec2, radius: f32) {
        let (color, spot) = (self.color(), |x, y| at + vec2(x, y) * radius);
        match self {
            Self::Lives => {
                layer.draw(Shape::polygon(spot(0.0, 0.16), radius * 0.84, 4).fill(color));
                for x in [-0.43, 0.43] {
                    layer.draw(Shape::circle(spot(x, -0.27), radius * 0.58).fill(color));
                }
            }
            Self::Gold => {
                layer
                    .draw(Shape::circle(at, radius * 0.95).fill(color).gradient(color.darken(0.2)));
                layer.draw(Shape::ring(at, radius * 0.56, radius * 0.16).fill(color.darken(0.45)));
            }
            Self::Essence => layer.draw(Shape::star(at, radius * 1.15, 4, 0.42).fill(color)),
            Self::Lumber => {
                for (x, y) in [(-0.5, 0.42), (0.5, 0.42), (0.0, -0.44)] {
                    let log = Shape::circle(spot(x, y), radius * 0.52).fill(color.lighten(0.3));
                    layer.draw(log.outline(radius * 0.18, color.darken(0.3)));
                }
            }
        }
    }
}

/// A kind of creep, facing the reader.
pub(crate) fn portrait(layer: &mut Layer<'_>, kind: &CreepKind, at: Vec2, radius: f32) {
    layer.draw(Shape::circle(at, radius * 2.1).fill(palette::EDGE));
    creep::draw_body(layer, kind, Pose { at, heading: Vec2::Y, radius, stride: 0.0 });
}
