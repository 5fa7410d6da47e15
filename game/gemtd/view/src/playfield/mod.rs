//! Draws a board. Lengths are in cells, and the centre of cell (x, y) is the point (x, y).

pub(crate) mod creep;
pub(crate) mod gem;
pub(crate) mod hero;
mod player_board;
mod projectiles;
pub(crate) mod route;
pub(crate) mod terrain;
mod towers;

use gemlock_core::Choice;
use gemlock_gemtd::Hex;
use gemlock_gemtd::map::{Cell, Grid};
use gemlock_renderer::{Color, Layer, Rect, Shape, Vec2, vec2};

pub(crate) use self::player_board::PlayerBoard;
use crate::palette;

/// The width of the wall around a board. It leaves room for shapes that overhang an edge cell.
pub(crate) const BORDER: f32 = 0.5;

/// Fine detail is drawn only on things at least this many pixels across.
const MIN_DETAIL_PX: f32 = 13.0;

/// The bounds of a board, border included.
pub(crate) fn extent(grid: &Grid) -> Rect {
    Rect::new(-0.5, -0.5, grid.width() as f32, grid.height() as f32).inset(-BORDER)
}

pub(crate) fn cell_center(cell: Cell) -> Vec2 {
    vec2(cell.x.into(), cell.y.into())
}

pub(crate) fn point(exact: gemlock_core::Vec2) -> Vec2 {
    vec2(exact.x.to_f32(), exact.y.to_f32())
}

/// The two end points of each of a rectangle's sides, clockwise from the top.
fn sides(Rect { min, max }: Rect) -> [[Vec2; 2]; 4] {
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
    std::array::from_fn(|side| [corners[side], corners[(side + 1) % 4]])
}

/// Whether something `size` across is large enough for fine detail.
pub(crate) fn is_detailed(layer: &Layer<'_>, size: f32) -> bool {
    size * layer.camera().scale() >= MIN_DETAIL_PX
}

/// Draws what changes only with the towers, the stones, the hero and [`has_flyers`].
pub(crate) fn draw_static(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    let (layout, board) = (player.game.layout(), player.board);
    terrain::draw_ground(layer, layout.terrain());
    route::draw_road(layer, layout.terrain(), player.cache.route(false));
    hero::draw_aura(layer, player);
    terrain::draw_rocks(layer, layout.terrain());
    board.stones.iter().for_each(|stone| terrain::draw_stone(layer, stone.cell));
    towers::draw(layer, player);
    if has_flyers(player) {
        route::draw_flight(layer, layout.points());
    }
    route::draw_points(layer, layout.points());
    hero::draw(layer, player);
}

/// Draws the parts of a board that change from frame to frame.
pub(crate) fn draw_dynamic(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    towers::draw_status(layer, player);
    creep::draw_all(layer, player);
    projectiles::draw(layer, player);
    draw_alert_border(layer, player);
}

/// Whether this round's wave, or a send that joins it, has flying creeps.
pub(crate) fn has_flyers(player: &PlayerBoard<'_>) -> bool {
    let PlayerBoard { rules, board, .. } = player;
    let sends =
        rules.versus.sends.iter().filter(|(send, _)| board.versus.incoming[send.index()] > 0);
    let names = sends.map(|(_, send)| &send.creep).chain([&rules.wave(board.player.round).creep]);
    let kinds = names.map(|name| rules.creep_named(name));
    kinds.chain(board.creeps.iter().map(|creep| creep.kind)).any(|kind| rules.creeps[kind].flying)
}

/// Lights the border of a board that is enraged, hexed or shielded by a dispel.
fn draw_alert_border(layer: &mut Layer<'_>, player: &PlayerBoard<'_>) {
    let hex = Hex::ALL.iter().find(|&&hex| player.board.is_hexed(hex, player.now));
    let color = (player.is_enraged().then_some(palette::DANGER))
        .or(hex.map(|&hex| palette::hex(hex)))
        .or(player.board.is_shielded(player.now).then_some(palette::TEXT));
    if let Some(color) = color.filter(|_| !player.has_fallen()) {
        draw_border(layer, extent(player.game.layout().terrain()), color);
    }
}

/// Draws a glowing border as four lines. One outlined rectangle would shade every pixel inside it.
pub(crate) fn draw_border(layer: &mut Layer<'_>, whole: Rect, color: Color) {
    for side in sides(whole.inset(layer.pixel())) {
        layer.draw(Shape::line(side[0], side[1], 1.0).fill(color.alpha(0.3)).blurred(1.0));
        layer.draw(Shape::line(side[0], side[1], 2.0 * layer.pixel()).fill(color));
    }
}
