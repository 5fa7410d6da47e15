//! Draws a maze for `gemlock maze --out`.

use gemlock_gemtd::map::{BlockedLeg, Distance, Leg, Maze};
use gemlock_renderer::{Align, Camera, Rect, Scene, TextStyle, vec2};

use crate::palette;
use crate::playfield::{self, cell_center, route, terrain};

const TITLE_PX: f32 = 48.0;
const MARGIN_PX: f32 = 16.0;
const MIN_WIDTH_PX: f32 = 560.0;

/// Draws a maze with the result of [`Maze::solve`]: its route and length, or the leg that is
/// blocked. The scene's size follows the grid's, at 8 to 48 pixels a cell.
pub fn maze_scene(maze: &Maze, solution: Result<&[Leg], BlockedLeg>) -> Scene {
    let cells = playfield::extent(&maze.walls);
    let size = cells.size() * (1000.0 / cells.size().max_element()).floor().clamp(8.0, 48.0);
    let width = (size.x + 2.0 * MARGIN_PX).max(MIN_WIDTH_PX);
    let mut scene =
        Scene::new(width as u32, (TITLE_PX + size.y + MARGIN_PX) as u32, palette::BACKDROP);

    let (title, color) = match solution {
        Ok(legs) => {
            let length = legs.iter().fold(Distance::default(), |sum, leg| sum + leg.length);
            (format!("Length {length} cells"), palette::TEXT)
        }
        Err(BlockedLeg { from, to, .. }) => {
            (format!("Blocked: no path from {from} to {to}"), palette::DANGER)
        }
    };
    let (mut overlay, y) = (scene.overlay(), TITLE_PX / 2.0);
    overlay.text(title, vec2(MARGIN_PX, y), TextStyle::new(20.0).bold().color(color));
    overlay.text(
        format_args!("{} × {}", maze.walls.width(), maze.walls.height()),
        vec2(width - MARGIN_PX, y),
        TextStyle::new(16.0).color(palette::MUTED).align(Align::Right),
    );

    let viewport = Rect::new(((width - size.x) / 2.0).floor(), TITLE_PX, size.x, size.y);
    let mut layer = scene.layer(Camera::fit(cells, viewport));
    terrain::draw_ground(&mut layer, &maze.walls);
    terrain::draw_rocks(&mut layer, &maze.walls);
    match solution {
        Ok(legs) => route::draw_plan(&mut layer, legs),
        Err(BlockedLeg { index, .. }) => {
            if let Some(&[from, to, ..]) = maze.points.get(index..) {
                route::draw_dashes(
                    &mut layer,
                    cell_center(from),
                    cell_center(to),
                    0.25,
                    palette::DANGER,
                );
            }
        }
    }
    route::draw_points(&mut layer, &maze.points);
    scene
}
