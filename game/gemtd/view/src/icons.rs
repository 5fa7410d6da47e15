//! The icons of the panels, drawn by the same code as the boards. Sizes are in points.

use std::f32::consts::TAU;

use egui::{Color32, Image, Ui};
use gemlock_core::{Choice, Seat};
use gemlock_gemtd::ruleset::{CreepKind, Rules};
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Gem, HeroClass, Hex, Pattern};
use gemlock_renderer::{Color, Layer, Rect, Shape, Vec2, vec2};
use gemlock_viewer::{icon, theme};

use crate::context::SeatContext;
use crate::palette;
use crate::playfield::{creep, gem, hero};

#[derive(Clone, Copy, Hash)]
pub(crate) enum Resource {
    Lives,
    Gold,
    Essence,
    Lumber,
    Maze,
}

impl Resource {
    fn color(self) -> Color {
        match self {
            Self::Lives => palette::DANGER,
            Self::Gold => palette::GOLD,
            Self::Essence => palette::ESSENCE,
            Self::Lumber => Color::hex(0xd09a60),
            Self::Maze => palette::SKY,
        }
    }

    fn draw(self, layer: &mut Layer<'_>, at: Vec2, radius: f32) {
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
            Self::Maze => {
                let road = [
                    (-0.85, 0.9),
                    (-0.85, -0.8),
                    (0.0, -0.8),
                    (0.0, 0.8),
                    (0.85, 0.8),
                    (0.85, -0.9),
                ];
                for ends in road.map(|(x, y)| spot(x, y)).windows(2) {
                    layer.draw(Shape::line(ends[0], ends[1], radius * 0.36).fill(color));
                }
            }
            Self::Lumber => {
                for (x, y) in [(-0.5, 0.42), (0.5, 0.42), (0.0, -0.44)] {
                    let log = Shape::circle(spot(x, y), radius * 0.52).fill(color.lighten(0.3));
                    layer.draw(log.outline(radius * 0.18, color.darken(0.3)));
                }
            }
        }
    }
}

/// The emblem of a seat's hero in a ring of the player's colour, or the figure of a hero of no class.
pub(crate) fn hero(ui: &Ui, cx: &SeatContext<'_>, seat: Seat, size: f32) -> Image<'static> {
    match cx.hero_class(seat) {
        Some(class) => emblem(ui, class, cx.color(seat), size),
        None => icon(ui.ctx(), ("hero", cx.color(seat)), size, |layer| {
            hero::draw_figure(layer, vec2(0.0, 0.1), 1.5, theme::paint(cx.color(seat)), None);
        }),
    }
}

pub(crate) fn emblem(ui: &Ui, class: HeroClass, ring: Color32, size: f32) -> Image<'static> {
    icon(ui.ctx(), ("emblem", class.index(), ring), size, |layer| {
        let disc = Shape::circle(Vec2::ZERO, 0.92).fill(palette::OUTLINE);
        layer.draw(disc.outline(0.1, theme::paint(ring)));
        hero::draw_emblem(layer, class, Vec2::ZERO, 0.62);
    })
}

/// One way to lay a recipe's shape of so many parts.
pub(crate) fn pattern(ui: &Ui, pattern: Pattern, parts: usize, size: f32) -> Image<'static> {
    let cells: &[(u8, u8)] = match pattern {
        Pattern::Touching => &[(0, 1), (1, 0), (2, 1), (2, 2), (1, 2)],
        Pattern::Line => &[(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)],
        Pattern::Corner | Pattern::Square => &[(0, 0), (0, 1), (1, 1), (1, 0)],
        Pattern::Cross => &[(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)],
    };
    icon(ui.ctx(), ("pattern", pattern.index(), parts), size, |layer| {
        let cells = cells.iter().take(parts).map(|&(x, y)| vec2(x.into(), y.into()));
        let last = cells.clone().fold(Vec2::ZERO, Vec2::max);
        let side = 2.0 / (last.max_element() + 1.0).max(3.0);
        for cell in cells {
            let square = Rect::around((cell - last / 2.0) * side, Vec2::splat(side * 0.82));
            layer.draw(Shape::rect(square).fill(palette::GOLD));
        }
    })
}

pub(crate) fn gem(ui: &Ui, kind: Gem, size: f32) -> Image<'static> {
    icon(ui.ctx(), ("gem", kind.index()), size, |layer| {
        layer.draw(gem::stone(kind, Vec2::ZERO, 0.78))
    })
}

pub(crate) fn tower(ui: &Ui, rules: &Rules, tower: &Tower, size: f32) -> Image<'static> {
    let Color { r, g, b, .. } = gem::tower_color(rules, tower);
    let key =
        ("tower", tower.gem.get().index(), tower.quality.get().index(), tower.special, [r, g, b]);
    icon(ui.ctx(), key, size, |layer| {
        let (tower, size) = (
            Tower { disabled: false.into(), ..*tower },
            if tower.special > 0 { 1.15 } else { 1.8 },
        );
        gem::draw_plinth(layer, tower.quality.get(), Vec2::ZERO, 2.0);
        gem::draw(layer, rules, &tower, Vec2::ZERO, size);
    })
}

pub(crate) fn creep(ui: &Ui, kind: &CreepKind, size: f32) -> Image<'static> {
    let traits =
        [kind.flying, kind.boss, kind.summon.is_some(), kind.siege.is_some(), kind.theft.is_some()];
    let key = ("creep", kind.armour_type.index(), kind.speed_percent.get(), traits);
    icon(ui.ctx(), key, size, |layer| {
        creep::draw_body(
            layer,
            kind,
            creep::Pose { at: Vec2::ZERO, heading: Vec2::Y, radius: 0.52, stride: 0.0 },
        );
    })
}

pub(crate) fn resource(ui: &Ui, resource: Resource, size: f32) -> Image<'static> {
    icon(ui.ctx(), ("resource", resource), size, |layer| resource.draw(layer, Vec2::ZERO, 0.85))
}

pub(crate) fn hex(ui: &Ui, hex: Hex, size: f32) -> Image<'static> {
    icon(ui.ctx(), ("hex", hex.index()), size, |layer| draw_hex(layer, hex))
}

fn draw_hex(layer: &mut Layer<'_>, hex: Hex) {
    let (color, at) = (palette::hex(hex), vec2);
    let line = |from, to| Shape::line(from, to, 0.24);
    let shapes = match hex {
        Hex::Haste => [-0.35, 0.35]
            .map(|x| Shape::polygon(at(x - 0.1, 0.0), 0.6, 3).rotated(TAU / 4.0))
            .to_vec(),
        Hex::Slow => vec![
            Shape::ring(Vec2::ZERO, 0.7, 0.18),
            line(Vec2::ZERO, at(0.0, -0.35)),
            line(Vec2::ZERO, at(0.28, 0.14)),
        ],
        Hex::Harden => vec![Shape::polygon(Vec2::ZERO, 0.88, 5).flat_top().stretched(0.88, 1.0)],
        Hex::Jam => {
            vec![Shape::ring(Vec2::ZERO, 0.68, 0.22), line(at(-0.45, -0.45), at(0.45, 0.45))]
        }
        Hex::Mend => {
            [Vec2::X, Vec2::Y].map(|arm| Shape::line(arm * -0.55, arm * 0.55, 0.45)).to_vec()
        }
        Hex::Famine => vec![
            Shape::arc(at(0.0, -0.2), 0.7, 0.22, TAU / 4.0, TAU / 2.0),
            line(at(-0.7, -0.2), at(0.7, -0.2)),
        ],
    };
    for shape in shapes {
        layer.draw(shape.fill(color));
    }
}
