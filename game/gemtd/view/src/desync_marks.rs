//! Marks the differing fields of a desync: rings on the board, and a list of their values.

use gemlock_core::Seat;
use gemlock_renderer::{Color, Layer, Rect, Shape, TextStyle, Vec2, vec2};

use crate::playfield;
use crate::playfield::PlayerBoard;

const MARK: Color = Color::hex(0xff3df0);
const MAX_LISTED: usize = 6;
const LINE_HEIGHT_PX: f32 = 22.0;

/// The seat whose board a path leads into, and the rest of the path.
pub(crate) fn on_board(path: &str) -> Option<(Seat, &str)> {
    let (seat, rest) = path.strip_prefix("/boards/")?.split_once('/')?;
    Some((Seat(seat.parse().ok()?), rest))
}

/// Marks the fields of one board. Fields that belong to no board are listed on seat 0's.
pub(crate) fn draw(layer: &mut Layer<'_>, player: &PlayerBoard<'_>, fields: &[(&str, String)]) {
    let own = fields.iter().filter_map(|(path, value)| {
        let (seat, rest) = on_board(path).unwrap_or((Seat(0), path));
        (seat == player.seat).then_some((rest, value))
    });
    let (whole, pixel) = (playfield::extent(player.game.layout().terrain()), layer.pixel());
    for (index, (path, value)) in own.enumerate() {
        if index == 0 {
            playfield::draw_border(layer, whole, MARK);
        }
        if let Some(position) = position_of(player, path) {
            layer.draw(Shape::ring(position, 1.2, 6.0 * pixel).fill(Color::BLACK));
            layer.draw(Shape::ring(position, 1.2, 3.0 * pixel).fill(MARK));
        }
        if index < MAX_LISTED {
            let (text, style) = (format!("{path} = {value}"), TextStyle::new(15.0 * pixel).bold());
            let corner = whole.min + vec2(8.0, 8.0 + LINE_HEIGHT_PX * index as f32) * pixel;
            let label = Rect {
                min: corner,
                max: corner + vec2(style.measure(&text) + 12.0 * pixel, LINE_HEIGHT_PX * pixel),
            };
            layer.draw(Shape::rect(label).fill(Color::BLACK.alpha(0.85)));
            layer.text(text, vec2(corner.x + 6.0 * pixel, label.center().y), style.color(MARK));
        }
    }
}

/// The board position of the object that a path leads into, if it has one.
fn position_of(
    PlayerBoard { board, cache, rules, .. }: &PlayerBoard<'_>,
    path: &str,
) -> Option<Vec2> {
    let mut steps = path.split('/');
    let (section, index) =
        (steps.next()?, steps.next().and_then(|index| index.parse::<usize>().ok()));
    let cell = match section {
        "hero" => board.hero.cell,
        "towers" | "turrets" => board.towers.get(index?)?.cell,
        "stones" => board.stones.get(index?)?.cell,
        "projectiles" => board.towers.get(usize::from(board.projectiles.get(index?)?.tower))?.cell,
        "creeps" => {
            return Some(playfield::point(cache.position(rules, board.creeps.get(index?)?)));
        }
        _ => return None,
    };
    Some(playfield::cell_center(cell))
}
