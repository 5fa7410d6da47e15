//! Keeps the shortest path of each leg, and searches again only for the legs that a new wall is in the
//! way of.
//!
//! A wall beside a path leaves the distances along that path as they are, and can only raise the others.
//! So no step becomes better than the one that was taken, and a search would find the same path, ties
//! included. A wall that goes can open a shorter path anywhere, and then every leg is searched.

use super::{Cell, Grid, PathFinder};

/// The paths between a layout's points, through the walls that were given last.
pub(crate) struct Legs {
    walls: Grid,
    /// The cells of each leg after its first. A blocked leg has none.
    paths: Vec<Vec<Cell>>,
}

impl Legs {
    pub(crate) fn new(finder: &mut PathFinder, walls: &Grid, points: &[Cell]) -> Self {
        let search = |&[from, to]: &[Cell; 2]| {
            // No shortest path crosses a cell twice.
            let mut path = Vec::with_capacity(walls.width() * walls.height());
            finder.find(walls, from, to, |cell| path.push(cell));
            path
        };
        Self { paths: points.array_windows().map(search).collect(), walls: walls.clone() }
    }

    pub(super) fn paths(&self) -> &[Vec<Cell>] {
        &self.paths
    }

    /// Leads the legs through other walls. Returns whether any had to be searched.
    pub(crate) fn update(
        &mut self,
        finder: &mut PathFinder,
        walls: &Grid,
        points: &[Cell],
    ) -> bool {
        if self.walls == *walls {
            return false;
        }
        let (has_only_grown, mut has_searched) = (walls.blocks_all_of(&self.walls), false);
        self.walls.copy_from(walls);
        for (path, &[from, to]) in self.paths.iter_mut().zip(points.array_windows()) {
            if !(has_only_grown && is_open(walls, from, path)) {
                path.clear();
                finder.find(walls, from, to, |cell| path.push(cell));
                has_searched = true;
            }
        }
        has_searched
    }
}

/// Whether every step of a path can be taken. A diagonal one needs both side cells free.
fn is_open(walls: &Grid, mut from: Cell, path: &[Cell]) -> bool {
    path.iter().all(|&to| {
        let touched = [from, to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
        from = to;
        touched.into_iter().all(|cell| walls.is_free(cell))
    })
}
