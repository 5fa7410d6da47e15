//! A level's board in motion. How far the pieces have moved follows from the state.

use std::f32::consts::PI;

use gemlock_frontier::state::Phase;
use gemlock_frontier::{
    CLEAR_FRAMES, Cell, FALL_FRAMES, Happening, Item, Piece, SWAP_FRAMES, TICK_RATE,
};
use gemlock_renderer::{Color, Rect, Shape, Vec2, vec2};

use super::{Act, Canvas, PALETTE, Table, middle, square};
use crate::{art, words};

const HINT_AFTER_S: f32 = 5.0;
const NUDGE_S: f64 = 0.3;

pub(super) fn extent(cells: impl Iterator<Item = Cell>) -> Rect {
    Rect { min: Vec2::ZERO, max: cells.fold(Vec2::ONE, |max, cell| max.max(square(cell).max)) }
        .inset(-0.15)
}

/// `is_live` says whether the pointer can take its pieces.
pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>, place: Rect, is_live: bool) {
    let (board, whole) = (&table.lord.board, extent(table.lord.board.cells()));
    let place =
        Rect::around(place.center(), whole.size() * (place.size() / whole.size()).min_element());
    let mut canvas = canvas.window(whole, place);
    board.cells().for_each(|cell| {
        canvas.draw(Shape::rect(square(cell).inset(-0.13)).rounded(0.2).fill(PALETTE.edge))
    });
    for cell in board.cells() {
        let sand = Color::hex(if (cell.x + cell.y) % 2 == 0 { 0xd9c7a0 } else { 0xcbb78c });
        canvas.draw(Shape::rect(square(cell).inset(0.015)).rounded(0.1).fill(sand));
    }
    if is_live {
        canvas.settle();
    }
    let hint = hint(table).filter(|_| is_live);
    for cell in board.cells() {
        let is_pointed = is_live && canvas.spot(square(cell), Some(Act::Tile(cell)));
        if is_live && table.mind.picked == Some(cell)
            || hint.is_some_and(|hint| hint.contains(&cell))
        {
            canvas.draw(
                Shape::rect(square(cell))
                    .rounded(0.14)
                    .fill(Color::WHITE.alpha(0.6))
                    .outline(0.06, PALETTE.accent),
            );
        }
        let (piece, (at, size, flash)) = (board.piece(cell), pose(table, cell, hint));
        if let Some(tip) = words::piece(piece) {
            canvas.draw(
                Shape::glow(at, 0.7 * size)
                    .fill(PALETTE.accent.alpha(0.5 + 0.2 * (4.0 * table.time).sin())),
            );
            canvas.tip(square(cell), || tip);
        }
        canvas.tinted(
            art::piece(piece),
            at,
            size * if is_pointed { 0.48 } else { 0.43 },
            Color::WHITE,
            flash,
        );
    }
    draw_effects(&mut canvas, table, whole);
}

fn hint(table: &Table<'_>) -> Option<[Cell; 2]> {
    let (level, board) = (&table.lord.level, &table.lord.board);
    let is_idle = level.phase == Phase::Waiting
        && table.now - level.until.0 as f32 > HINT_AFTER_S * TICK_RATE as f32;
    is_idle.then(|| board.moves().last())?
}

/// Where a cell's piece is, how large, and how white.
fn pose(table: &Table<'_>, cell: Cell, hint: Option<[Cell; 2]>) -> (Vec2, f32, f32) {
    let (level, board, home) = (&table.lord.level, &table.lord.board, middle(cell));
    let left = |frames: u32| ((level.until.0 as f32 - table.now) / frames as f32).clamp(0.0, 1.0);
    let towards = |pair: [Cell; 2], share: f32| match pair.iter().position(|&own| own == cell) {
        Some(index) => home.lerp(middle(pair[1 - index]), share),
        None => home,
    };
    let fall = |frames| {
        let rows = f32::from(board.fell[usize::from(cell.y)][usize::from(cell.x)]);
        home - vec2(0.0, rows * (1.0 - (1.0 - left(frames)).powi(2)))
    };
    let nudge = table
        .mind
        .nudged
        .map(|(pair, at)| (pair, (table.showing.time - at) / NUDGE_S))
        .filter(|(_, age)| table.is_own() && *age < 1.0);
    match (level.phase.get(), nudge, hint) {
        (Phase::Dealing, ..) => (fall(2 * FALL_FRAMES), 1.0, 0.0),
        (Phase::Falling, ..) => (fall(FALL_FRAMES), 1.0, 0.0),
        (Phase::Swapping, ..) => {
            (towards(level.swap, (1.0 - (PI * left(SWAP_FRAMES)).cos()) / 2.0), 1.0, 0.0)
        }
        _ if board.is_marked(cell) => {
            (home, 1.25 * left(CLEAR_FRAMES).sqrt(), 1.0 - left(CLEAR_FRAMES))
        }
        (_, Some((pair, age)), _) => (towards(pair, 0.45 * (PI * age as f32).sin()), 1.0, 0.0),
        (_, _, Some(pair)) => (towards(pair, 0.1 * (6.0 * table.time).sin().max(0.0)), 1.0, 0.0),
        _ => (home, 1.0, 0.0),
    }
}

fn draw_effects(canvas: &mut Canvas<'_>, table: &Table<'_>, whole: Rect) {
    for (what, age) in table.recent(0.8) {
        let light = Color::hex(0xfff0b8).alpha(1.0 - age);
        match what {
            Happening::Matched { at, piece, value, .. } => {
                canvas.burst(middle(at), 1.3, light, age);
                let (size, color) = match piece {
                    Piece::Sword | Piece::Pickaxe => (0.6, PALETTE.accent),
                    Piece::Shield => (0.6, Color::hex(0x9cc8ff)),
                    _ => (0.38, PALETTE.text),
                };
                canvas.float(
                    format_args!("+{value}"),
                    middle(at).max(vec2(0.6, 1.0)),
                    size,
                    color,
                    age,
                );
            }
            Happening::Triggered { at, item: Item::Halberd } => {
                let (at, width) = (middle(at), 0.8 * (1.0 - age));
                canvas.draw(
                    Shape::line(at.with_x(whole.min.x), at.with_x(whole.max.x), width).fill(light),
                );
                canvas.draw(
                    Shape::line(at.with_y(whole.min.y), at.with_y(whole.max.y), width).fill(light),
                );
            }
            Happening::Triggered { at, item } => {
                let reach = if item == Item::Bomb { 2.2 } else { 9.0 };
                canvas
                    .draw(Shape::glow(middle(at), 2.6).fill(Color::hex(0xff8a1e).alpha(1.0 - age)));
                canvas.draw(
                    Shape::ring(middle(at), reach * age.sqrt(), 0.4 * (1.0 - age)).fill(light),
                );
            }
            Happening::Placed { at, .. } => canvas.draw(
                Shape::ring(middle(at), 2.0 - 1.5 * age, 0.14).fill(PALETTE.accent.alpha(age)),
            ),
            _ => {}
        }
    }
    if let Some((Happening::Matched { combo: combo @ 2.., .. }, age)) = table.recent(0.8).last() {
        let percents = &table.rules.matching.combo_percent;
        let factor = percents[usize::from(combo).min(percents.len()) - 1].get() as f32 / 100.0;
        canvas.float(format_args!("Combo ×{factor}"), whole.center(), 0.8, PALETTE.accent, age);
    }
}
