//! Cells, walls and the paths through them.

mod grid;
mod layout;
mod legs;
mod maze;
mod pathfinder;
mod route;

pub use grid::{Cell, Grid};
pub use layout::Layout;
pub(crate) use legs::Legs;
pub use maze::{BlockedLeg, Leg, Maze, MazeError};
pub use pathfinder::{Distance, PathFinder};
pub use route::Route;

#[cfg(test)]
mod tests;
