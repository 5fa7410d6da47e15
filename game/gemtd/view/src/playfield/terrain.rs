//! Grass, rocks and stones.

use gemlock_gemtd::map::{Cell, Grid};
use gemlock_renderer::{Color, Cut, Layer, Rect, Shape, Vec2, vec2};

use super::{BORDER, cell_center, extent, is_detailed, sides};
use crate::palette;

const WALL: Color = Color::hex(0x0e1a1c);
const GRASS: Color = Color::hex(0x1c3a33);
const GRASS_OTHER: Color = Color::hex(0x1a3630);
const SUNLIGHT: Color = Color::hex(0x16260f);
const TUFT: Color = Color::hex(0x2f5a45);
/// Dull enough that no flower is taken for a gem.
const PETALS: [Color; 3] = [Color::hex(0x6f8060), Color::hex(0x5a7088), Color::hex(0x7a6470)];
const COBBLE: Color = Color::hex(0x4e5a60);
const ROCK: Color = Color::hex(0x7c7466);
const STONE: Color = Color::hex(0x69707e);

/// A hash of a cell's position, which varies its decoration.
fn cell_hash(cell: Cell) -> [u8; 4] {
    let mixed = u32::from_le_bytes([cell.x, cell.y, 1, 0]).wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 13).to_le_bytes()
}

pub(crate) fn draw_ground(layer: &mut Layer<'_>, grid: &Grid) {
    let cells = extent(grid).inset(BORDER);
    for side in sides(extent(grid).inset(BORDER)) {
        layer.draw(
            Shape::rect(
                Rect { min: side[0].min(side[1]), max: side[0].max(side[1]) }.inset(-BORDER),
            )
            .fill(WALL),
        );
    }
    layer.draw(Shape::chequer(cells, 1.0, GRASS_OTHER).fill(GRASS).rounded(0.3));
    let reach = cells.size() * 0.72;
    layer.draw(Shape::glow(cells.center(), 1.0).stretched(reach.x, reach.y).fill(SUNLIGHT));
    if !is_detailed(layer, 1.0) {
        return;
    }
    draw_wall(layer, grid);
    for cell in grid.cells() {
        let [roll, x, y, kind] = cell_hash(cell);
        let root = cell_center(cell) + vec2(x.into(), y.into()) / 640.0 - vec2(0.2, 0.1);
        if roll >= 248 {
            let petals = PETALS[usize::from(kind) % PETALS.len()];
            layer.draw(Shape::star(root, 0.17, 5, 0.55).rotated(x.into()).fill(petals));
        } else if roll < 26 {
            for blade in [vec2(-0.13, -0.16), vec2(0.0, -0.25), vec2(0.13, -0.17)] {
                layer.draw(
                    Shape::line(root + vec2(blade.x * 0.4, 0.0), root + blade, 0.05).fill(TUFT),
                );
            }
        }
    }
}

/// Draws a row of cobbles around the board.
fn draw_wall(layer: &mut Layer<'_>, grid: &Grid) {
    for (side, ends) in (0..).zip(sides(extent(grid).inset(BORDER / 2.0))) {
        let cobbles = (ends[0].distance(ends[1]) / 0.8).round();
        for cobble in 0..cobbles as u32 {
            let [_, _, length, shade] = cell_hash(Cell::new(cobble as u8, side));
            let at = ends[0].lerp(ends[1], (cobble as f32 + 0.3) / cobbles);
            let half = (ends[1] - ends[0]).normalize() * (0.13 + f32::from(length) / 4000.0);
            let color = COBBLE.darken(f32::from(shade) / 800.0);
            layer.draw(
                Shape::line(at - half, at + half, 0.42).fill(color).gradient(color.darken(0.3)),
            );
        }
    }
}

/// Draws a rock on each blocked cell.
pub(crate) fn draw_rocks(layer: &mut Layer<'_>, grid: &Grid) {
    for cell in grid.cells().filter(|&cell| !grid.is_free(cell)) {
        draw_boulder(layer, cell, 0.58, ROCK);
    }
}

pub(crate) fn draw_stone(layer: &mut Layer<'_>, cell: Cell) {
    draw_boulder(layer, cell, 0.5, STONE);
}

fn draw_boulder(layer: &mut Layer<'_>, cell: Cell, radius: f32, color: Color) {
    let ([_, seed, turn, shade], at) = (cell_hash(cell), cell_center(cell));
    // The dark square shows that the whole cell is blocked, including its corners.
    layer.draw(
        Shape::rect(Rect::around(at, Vec2::ONE)).rounded(0.16).fill(palette::OUTLINE.alpha(0.6)),
    );
    let boulder = Shape::gem(at, radius, 6 + seed % 2, Cut::Rough { seed });
    layer.draw(boulder.rotated(turn.into()).fill(color.darken(f32::from(shade) / 1400.0)));
}
