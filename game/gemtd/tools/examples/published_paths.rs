//! Checks the game's path finder against the published optimal lengths of the Moving AI Lab's grid
//! benchmarks, whose rule of movement is Gem TD's.
//!
//! Usage: `published_paths FOLDER`, where the folder holds `.scen` files and their `.map` files.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use gemlock_gemtd::map::{Cell, Grid, PathFinder};

const TOLERANCE_CELLS: f64 = 0.01;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: published_paths FOLDER")?);
    let mut errors = Vec::new();
    for entry in fs::read_dir(&folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "scen") {
            for problem in fs::read_to_string(&path)?.lines().skip(1) {
                errors.push(error_of(&folder, problem)?);
            }
        }
    }
    let failed = errors.iter().filter(|&&error| error > TOLERANCE_CELLS).count();
    let worst = errors.iter().copied().reduce(f64::max).ok_or("the folder holds no problem")?;
    println!("The largest difference from a published length is {worst:.4} cells.");
    println!("paths: {} passed, {failed} failed", errors.len() - failed);
    if failed > 0 { Err("some lengths differ".into()) } else { Ok(()) }
}

/// How far our length is from the published one.
fn error_of(folder: &Path, problem: &str) -> Outcome<f64> {
    let [_, map, _, _, x0, y0, x1, y1, length] = problem.split('\t').collect::<Vec<_>>()[..] else {
        return Err(format!("not a problem: {problem:?}").into());
    };
    let grid = read_map(&folder.join(map))?;
    let (from, to) = (Cell::new(x0.parse()?, y0.parse()?), Cell::new(x1.parse()?, y1.parse()?));
    let found = PathFinder::new(&grid).find(&grid, from, to, |_| ());
    let found = found.map_or(f64::INFINITY, |found| found.thousandths() as f64 / 1000.0);
    Ok((found - length.parse::<f64>()?).abs())
}

fn read_map(path: &Path) -> Outcome<Grid> {
    let text = fs::read_to_string(path)?;
    let rows: Vec<&str> = text.lines().skip(4).collect();
    let mut grid = Grid::new(rows.first().ok_or("a map without rows")?.len(), rows.len());
    for (cell, mark) in grid.cells().zip(rows.concat().chars()) {
        grid.set_blocked(cell, mark != '.');
    }
    Ok(grid)
}
