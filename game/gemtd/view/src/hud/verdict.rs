//! What is written across a board whose match has ended.

use gemlock_renderer::{Align, Layer, Rect, Shape, vec2};

use super::sheet::{bold, plain};
use crate::format::{abbreviated, ordinal};
use crate::moment::PlayerBoard;
use crate::palette;

/// Draws on the board's own layer. `unit` is in pixels.
pub(crate) fn draw(layer: &mut Layer<'_>, player: &PlayerBoard<'_>, unit: f32) {
    let Some(standing) = player.moment.standing(player.seat) else { return };
    if !player.has_fallen() && !player.moment.world.is_over() {
        return;
    }
    let (board, purse) = (layer.camera().visible(), &player.board.player);
    let (title, color) = match (standing.won, player.is_versus()) {
        (true, _) => ("Victory".to_owned(), palette::GOLD),
        (false, true) => (format!("{} place", ordinal(standing.rank)), palette::TEXT),
        (false, false) => ("Fallen".to_owned(), palette::TEXT),
    };
    let detail = match (player.has_fallen(), purse.surrendered.get()) {
        (true, true) => format!("Gave up in wave {}", purse.round),
        (true, false) => format!("Fell in wave {}", purse.round),
        (false, _) => format!("Wave {} · score {}", purse.round, abbreviated(standing.score)),
    };
    if player.has_fallen() {
        layer.draw(Shape::rect(board).fill(palette::OUTLINE.alpha(0.84)));
    }

    let unit = (unit * layer.pixel()).min((board.size() / vec2(170.0, 70.0)).min_element());
    // The band lies at the foot, since a maze's heart is in the middle.
    let center = vec2(board.center().x, board.max.y - 26.0 * unit);
    let band = Rect::around(center, vec2(board.size().x + 4.0 * unit, 54.0 * unit));
    layer.draw(
        Shape::rect(band).fill(palette::OUTLINE.alpha(0.97)).outline(unit, color.darken(0.6)),
    );
    let line = |y: f32| center + vec2(0.0, y * unit);
    layer.text(title, line(-9.0), bold(22.0 * unit, color).align(Align::Center));
    layer.text(detail, line(14.0), plain(13.0 * unit, palette::MUTED).align(Align::Center));
}
