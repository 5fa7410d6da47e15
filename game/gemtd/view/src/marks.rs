//! Points out the fields of a desync: a ring round whatever has a place, and a list of the values.

use gemlock_core::Seat;
use gemlock_renderer::{Color, Layer, Rect, Shape, TextStyle, Vec2, vec2};

use crate::field;
use crate::moment::Player;

const MARK: Color = Color::hex(0xff3df0);
const MAX_LISTED: usize = 6;
/// In pixels.
const LINE: f32 = 22.0;

/// The seat whose board a path leads into, and the rest of the path.
pub(crate) fn on_board(path: &str) -> Option<(Seat, &str)> {
    let (seat, rest) = path.strip_prefix("/boards/")?.split_once('/')?;
    Some((Seat(seat.parse().ok()?), rest))
}

/// What belongs to no board is listed on the first.
pub(crate) fn draw(layer: &mut Layer<'_>, player: &Player<'_>, fields: &[(&str, String)]) {
    let own = fields.iter().filter_map(|(path, value)| {
        let (seat, rest) = on_board(path).unwrap_or((Seat(0), path));
        (seat == player.seat).then_some((rest, value))
    });
    let (whole, pixel) = (field::extent(player.game.layout().terrain()), layer.pixel());
    for (index, (path, value)) in own.enumerate() {
        if index == 0 {
            field::draw_border(layer, whole, MARK);
        }
        if let Some(place) = place_of(player, path) {
            layer.draw(Shape::ring(place, 1.2, 6.0 * pixel).fill(Color::BLACK));
            layer.draw(Shape::ring(place, 1.2, 3.0 * pixel).fill(MARK));
        }
        if index < MAX_LISTED {
            let (text, style) = (format!("{path} = {value}"), TextStyle::new(15.0 * pixel).bold());
            let corner = whole.min + vec2(8.0, 8.0 + LINE * index as f32) * pixel;
            let label = Rect {
                min: corner,
                max: corner + vec2(style.measure(&text) + 12.0 * pixel, LINE * pixel),
            };
            layer.draw(Shape::rect(label).fill(Color::BLACK.alpha(0.85)));
            layer.text(text, vec2(corner.x + 6.0 * pixel, label.center().y), style.color(MARK));
        }
    }
}

fn place_of(Player { board, cache, rules, .. }: &Player<'_>, path: &str) -> Option<Vec2> {
    let mut steps = path.split('/');
    let (section, index) =
        (steps.next()?, steps.next().and_then(|index| index.parse::<usize>().ok()));
    let cell = match section {
        "hero" => board.hero.cell,
        "towers" | "turrets" => board.towers.get(index?)?.cell,
        "stones" => board.stones.get(index?)?.cell,
        "projectiles" => board.towers.get(usize::from(board.projectiles.get(index?)?.tower))?.cell,
        "creeps" => return Some(field::point(cache.position(rules, board.creeps.get(index?)?))),
        _ => return None,
    };
    Some(field::middle(cell))
}
