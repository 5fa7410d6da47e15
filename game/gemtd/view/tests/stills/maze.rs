use gemlock_gemtd::map::{Cell, Grid, Maze};
use gemlock_gemtd_view::maze_scene;
use gemlock_renderer::{Color, Image};
use gemlock_viewer::Still;

use crate::capture;

fn image_of(maze: &Maze) -> Image {
    capture(Still::new(maze_scene(maze, maze.solve().as_deref().map_err(|leg| *leg))))
}

/// The pixels in the blue of a first leg.
fn route_pixels(image: &Image) -> usize {
    image.pixels().iter().filter(|&&Color { r, b, .. }| b > 240 && r < 110).count()
}

#[test]
fn a_longer_route_takes_more_pixels_and_a_blocked_one_none() {
    let [direct, detour, blocked] =
        ["S...E\n.....\n.....", "S.#.E\n..#..\n.....", "S.#.E\n..#..\n..#.."]
            .map(|text| route_pixels(&image_of(&text.parse().unwrap())));
    assert!(direct > 1000 && detour > direct * 3 / 2, "{direct} and {detour}");
    assert_eq!(blocked, 0);
}

#[test]
fn draws_the_largest_maze_with_the_longest_route() {
    let mut walls = Grid::new(256, 256);
    for cell in walls.cells() {
        let door = if cell.y % 4 == 1 { 255 } else { 0 };
        walls.set_blocked(cell, cell.y % 2 == 1 && cell.x != door);
    }
    // Each of ten legs winds through the whole grid.
    let points = (0..11).map(|point| Cell::new(point, point % 2 * 254)).collect();
    let image = image_of(&Maze { walls, points });
    assert!(image.size().iter().all(|side| (2048..2200).contains(side)), "{image:?}");
    let colourful = image.pixels().iter().filter(|pixel| pixel.r.max(pixel.g).max(pixel.b) > 190);
    assert!(colourful.count() > 128 * 256 * 8);
}
