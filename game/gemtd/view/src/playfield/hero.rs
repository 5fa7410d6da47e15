//! The hero and its aura.

use gemlock_gemtd::Talent;
use gemlock_renderer::{Color, Layer, Shape, Vec2, vec2};

use super::PlayerBoard;
use super::cell_center;
use crate::palette;

pub(super) fn draw_aura(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    let hero = &player.board.hero;
    if hero.rank(Talent::Banner) + hero.rank(Talent::Drums) > 0 {
        let radius = player.rules.hero.aura_radius_cells.fx().to_f32();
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
    draw_figure(layer, cell_center(cell) + aside, size, player.color(player.seat));
}

/// Draws the hero: a hooded figure with a staff, `size` tall.
pub(crate) fn draw_figure(layer: &mut Layer<'_>, at: Vec2, size: f32, color: Color) {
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
    layer.draw(Shape::circle(spot(0.42, -0.32), size * 0.085));
}
