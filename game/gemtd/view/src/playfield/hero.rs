//! The hero and its aura.

use gemlock_gemtd::{HeroClass, Talent};
use gemlock_renderer::{Color, Cut, Layer, Rect, Shape, Vec2, vec2};

use super::PlayerBoard;
use super::cell_center;
use crate::palette;

pub(super) fn draw_aura(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    let hero = &player.board.hero;
    if hero.aura_damage_percent(player.rules) + hero.rank(Talent::Drums) > 0 {
        let radius = hero.aura_radius(player.rules).to_f32();
        let (color, width) = (player.color(player.seat), layer.pixel().max(0.05));
        let aura = Shape::circle(cell_center(hero.cell), radius).fill(color.alpha(0.02));
        layer.draw(aura.outline(width, color.alpha(0.55)));
    }
}

/// The hero can share a cell with a tower. It is then drawn at the corner, so the tower is visible.
pub(super) fn draw(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    let cell = player.board.hero.cell;
    let (aside, size) = match player.board.tower_at(cell) {
        Some(_) => (vec2(0.5, -0.5), 0.95),
        None => (vec2(0.0, -0.1), 1.2),
    };
    let class = player.board.hero.class().filter(|_| player.rules.heroes.is_some());
    draw_figure(layer, cell_center(cell) + aside, size, player.color(player.seat), class);
}

/// Draws the hero: a hooded figure `size` tall, whose staff bears the emblem of its class.
pub(crate) fn draw_figure(
    layer: &mut Layer<'_>,
    at: Vec2,
    size: f32,
    color: Color,
    class: Option<HeroClass>,
) {
    let spot = |x, y| at + vec2(x, y) * size;
    let outlined = |shape: Shape| shape.outline(size * 0.04, palette::OUTLINE);
    let shadow = Shape::ellipse(spot(0.0, 0.42), vec2(0.42, 0.15) * size).blurred(size * 0.15);
    layer.draw(shadow.fill(Color::BLACK.alpha(0.7)));
    let cloak = Shape::polygon(spot(0.0, 0.17), size * 0.56, 3).stretched(0.8, 1.0);
    layer.draw(outlined(cloak.fill(color.lighten(0.15)).gradient(color.darken(0.45))));
    layer.draw(outlined(Shape::circle(spot(0.0, -0.14), size * 0.2).fill(Color::hex(0xffdcb8))));
    let hat = Shape::polygon(spot(0.0, -0.33), size * 0.33, 3).stretched(1.15, 0.95);
    layer.draw(outlined(hat.fill(color.lighten(0.3)).gradient(color)));
    layer.draw(
        Shape::line(spot(0.36, 0.42), spot(0.42, -0.25), size * 0.06).fill(Color::hex(0xd8b078)),
    );
    layer.draw(Shape::glow(spot(0.42, -0.32), size * 0.4).fill(color));
    match class {
        Some(class) => draw_emblem(layer, class, spot(0.46, -0.42), size * 0.27),
        None => layer.draw(Shape::circle(spot(0.42, -0.32), size * 0.085)),
    }
}

/// Draws the sign of a class: a sword, a cut gem, bricks or a bolt.
pub(crate) fn draw_emblem(layer: &mut Layer<'_>, class: HeroClass, at: Vec2, radius: f32) {
    let spot = |x, y| at + vec2(x, y) * radius;
    let stroke =
        |(x0, y0), (x1, y1), width: f32| Shape::line(spot(x0, y0), spot(x1, y1), width * radius);
    match class {
        HeroClass::Warlord => {
            layer.draw(stroke((-0.3, 0.3), (0.72, -0.72), 0.36).fill(palette::TEXT));
            layer.draw(stroke((-0.72, 0.72), (-0.3, 0.3), 0.26).fill(palette::GOLD));
            layer.draw(stroke((-0.68, -0.05), (0.05, 0.68), 0.26).fill(palette::GOLD));
        }
        HeroClass::Jeweller => {
            layer.draw(
                Shape::gem(at, radius, 5, Cut::Brilliant).flat_top().fill(Color::hex(0xff8ad8)),
            );
        }
        HeroClass::Mason => {
            for (x, y) in [(0.0, -0.38), (-0.48, 0.3), (0.48, 0.3)] {
                let brick = Rect::around(spot(x, y), vec2(0.82, 0.54) * radius);
                layer.draw(Shape::rect(brick).fill(Color::hex(0xe8a878)));
            }
        }
        HeroClass::Stormcaller => {
            for ends in [(0.3, -0.85), (-0.4, 0.1), (0.4, -0.1), (-0.3, 0.85)].windows(2) {
                layer.draw(stroke(ends[0], ends[1], 0.32).fill(Color::hex(0xffee70)));
            }
        }
    }
}
