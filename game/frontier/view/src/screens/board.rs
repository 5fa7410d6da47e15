//! A level's board. The pieces' animation follows from the state.

use std::f32::consts::PI;

use egui::{DragAndDrop, Ui};
use gemlock_frontier::state::Phase;
use gemlock_frontier::{
    CLEAR_FRAMES, Cell, FALL_FRAMES, Happening, Item, Piece, SWAP_FRAMES, TICK_RATE,
};
use gemlock_renderer::{Camera, Color, Layer, Rect, Scene, Shape, Vec2, vec2};
use gemlock_viewer::art::DrawArt;
use gemlock_viewer::page::{self, Gesture};

use super::{BOARD_AREA, PALETTE, ScreenContext, Target, UiAction, cell_center, cell_rect};
use crate::{art, descriptions};

/// A move is suggested after the player has been idle this long.
const HINT_AFTER_S: f32 = 5.0;
/// How long the pieces of a swap that makes no row wobble.
const FAILED_SWAP_S: f64 = 0.3;

/// The bounds of a board, with its rim, in cells.
pub(super) fn extent(cells: impl Iterator<Item = Cell>) -> Rect {
    Rect { min: Vec2::ZERO, max: cells.fold(Vec2::ONE, |max, cell| max.max(cell_rect(cell).max)) }
        .inset(-0.15)
}

/// Where a cell is on the page, if its board has the bounds `extent` and fills the board's area.
pub(super) fn on_page(extent: Rect, cell: Cell) -> Rect {
    let camera = Camera::fit(extent, BOARD_AREA);
    Rect::around(camera.to_pixel(cell_center(cell)), Vec2::splat(camera.scale()))
}

/// Whether the local player can move this board's pieces.
fn is_playable(screen: &ScreenContext<'_>) -> bool {
    screen.is_local() && screen.state.shown_seat().is_some() && screen.lord.level.is_running()
}

/// Adds a widget over each cell.
pub(super) fn show(ui: &Ui, screen: &ScreenContext<'_>) {
    let (board, extent) = (&screen.lord.board, extent(screen.lord.board.cells()));
    for cell in board.cells() {
        let mut tile = page::hotspot(ui, on_page(extent, cell));
        if let Some(item) = board.piece(cell).item() {
            tile = page::tooltip(tile, || descriptions::item(item));
        }
        if !is_playable(screen) {
            continue;
        }
        screen.emit_if(tile.hovered(), UiAction::Hover(Target::Cell(cell)));
        match (page::drag_and_drop(&tile, cell), page::dragged(ui.ctx())) {
            (Some(Gesture::Click), _) => screen.emit(UiAction::ClickTile(cell)),
            // A piece is swapped as soon as it is dragged onto another.
            (Some(Gesture::Drop(from)), _) | (_, Some(from))
                if from != cell && tile.contains_pointer() =>
            {
                DragAndDrop::clear_payload(ui.ctx());
                ui.ctx().stop_dragging();
                screen.emit(UiAction::DragTile(from, cell));
            }
            _ => {}
        }
    }
}

/// Draws the board as large as fits into `place` on the page.
pub(super) fn draw(scene: &mut Scene, camera: Camera, screen: &ScreenContext<'_>, place: Rect) {
    let (board, whole) = (&screen.lord.board, extent(screen.lord.board.cells()));
    let size = whole.size() * (place.size() / whole.size()).min_element();
    let camera = page::viewport(camera, whole, Rect::around(place.center(), size));
    let mut layer = scene.layer(camera);
    for cell in board.cells() {
        layer.draw(Shape::rect(cell_rect(cell).inset(-0.13)).rounded(0.2).fill(PALETTE.edge));
    }
    for cell in board.cells() {
        let sand = Color::hex(if (cell.x + cell.y) % 2 == 0 { 0xd9c7a0 } else { 0xcbb78c });
        layer.draw(Shape::rect(cell_rect(cell).inset(0.015)).rounded(0.1).fill(sand));
    }
    let is_playable = is_playable(screen);
    if is_playable {
        scene.settle();
    }
    let (mut layer, hint) = (scene.layer(camera), hint(screen).filter(|_| is_playable));
    for cell in board.cells() {
        if is_playable && screen.state.selected == Some(cell)
            || hint.is_some_and(|hint| hint.contains(&cell))
        {
            let highlight =
                Shape::rect(cell_rect(cell)).rounded(0.14).fill(Color::WHITE.alpha(0.6));
            layer.draw(highlight.outline(0.06, PALETTE.accent));
        }
        let (piece, (at, size, flash)) = (board.piece(cell), pose(screen, cell, hint));
        if piece.item().is_some() {
            let glow = PALETTE.accent.alpha(0.5 + 0.2 * (4.0 * screen.time).sin());
            layer.draw(Shape::glow(at, 0.7 * size).fill(glow));
        }
        let radius = if screen.state.hovered == Some(Target::Cell(cell)) { 0.48 } else { 0.43 };
        layer.tinted_drawing(art::piece(piece), at, size * radius, Color::WHITE, flash);
    }
    draw_effects(&mut layer, screen, whole);
}

fn hint(screen: &ScreenContext<'_>) -> Option<[Cell; 2]> {
    let (level, board) = (&screen.lord.level, &screen.lord.board);
    let is_idle = level.phase == Phase::Waiting
        && screen.now - level.until.0 as f32 > HINT_AFTER_S * TICK_RATE as f32;
    is_idle.then(|| board.moves().last())?
}

/// The position of a cell's piece, its scale, and how far it has flashed to white.
fn pose(screen: &ScreenContext<'_>, cell: Cell, hint: Option<[Cell; 2]>) -> (Vec2, f32, f32) {
    let (level, board, home) = (&screen.lord.level, &screen.lord.board, cell_center(cell));
    let left = |frames: u32| ((level.until.0 as f32 - screen.now) / frames as f32).clamp(0.0, 1.0);
    let towards = |pair: [Cell; 2], share: f32| match pair.iter().position(|&own| own == cell) {
        Some(index) => home.lerp(cell_center(pair[1 - index]), share),
        None => home,
    };
    let fall = |frames| {
        let rows = f32::from(board.fell[usize::from(cell.y)][usize::from(cell.x)]);
        home - vec2(0.0, rows * (1.0 - (1.0 - left(frames)).powi(2)))
    };
    let wobble = screen
        .state
        .failed_swap
        .map(|(pair, at)| (pair, (screen.showing.time - at) / FAILED_SWAP_S))
        .filter(|(_, age)| screen.is_local() && *age < 1.0);
    match (level.phase.get(), wobble, hint) {
        (Phase::Dealing, ..) => (fall(2 * FALL_FRAMES), 1.0, 0.0),
        (Phase::Falling, ..) => (fall(FALL_FRAMES), 1.0, 0.0),
        (Phase::Swapping, ..) => {
            (towards(level.swap, (1.0 - (PI * left(SWAP_FRAMES)).cos()) / 2.0), 1.0, 0.0)
        }
        _ if board.is_marked(cell) => {
            (home, 1.25 * left(CLEAR_FRAMES).sqrt(), 1.0 - left(CLEAR_FRAMES))
        }
        (_, Some((pair, age)), _) => (towards(pair, 0.45 * (PI * age as f32).sin()), 1.0, 0.0),
        (_, _, Some(pair)) => (towards(pair, 0.1 * (6.0 * screen.time).sin().max(0.0)), 1.0, 0.0),
        _ => (home, 1.0, 0.0),
    }
}

fn draw_effects(layer: &mut Layer<'_>, screen: &ScreenContext<'_>, whole: Rect) {
    for (what, age) in screen.recent(0.8) {
        let light = Color::hex(0xfff0b8).alpha(1.0 - age);
        match what {
            Happening::Matched { at, piece, value, .. } => {
                layer.sparks(cell_center(at), 1.3, light, age);
                let (size, color) = match piece {
                    Piece::Sword | Piece::Pickaxe => (0.6, PALETTE.accent),
                    Piece::Shield => (0.6, Color::hex(0x9cc8ff)),
                    _ => (0.38, PALETTE.text),
                };
                layer.floating_text(
                    format_args!("+{value}"),
                    cell_center(at).max(vec2(0.6, 1.0)),
                    size,
                    color,
                    age,
                );
            }
            Happening::Triggered { at, item: Item::Halberd } => {
                let (at, width) = (cell_center(at), 0.8 * (1.0 - age));
                layer.draw(
                    Shape::line(at.with_x(whole.min.x), at.with_x(whole.max.x), width).fill(light),
                );
                layer.draw(
                    Shape::line(at.with_y(whole.min.y), at.with_y(whole.max.y), width).fill(light),
                );
            }
            Happening::Triggered { at, item } => {
                let reach = if item == Item::Bomb { 2.2 } else { 9.0 };
                layer.draw(
                    Shape::glow(cell_center(at), 2.6).fill(Color::hex(0xff8a1e).alpha(1.0 - age)),
                );
                layer.draw(
                    Shape::ring(cell_center(at), reach * age.sqrt(), 0.4 * (1.0 - age)).fill(light),
                );
            }
            Happening::Placed { at, .. } => layer.draw(
                Shape::ring(cell_center(at), 2.0 - 1.5 * age, 0.14).fill(PALETTE.accent.alpha(age)),
            ),
            _ => {}
        }
    }
    if let Some((Happening::Matched { combo: combo @ 2.., .. }, age)) = screen.recent(0.8).last() {
        let percents = &screen.rules.matching.combo_percent;
        let factor = percents[usize::from(combo).min(percents.len()) - 1].get() as f32 / 100.0;
        layer.floating_text(
            format_args!("Combo ×{factor}"),
            whole.center(),
            0.8,
            PALETTE.accent,
            age,
        );
    }
}
