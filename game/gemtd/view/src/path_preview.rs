//! The length of the creeps' route, and what a gem on the hovered cell would do to it.

use gemlock_gemtd::Refusal;
use gemlock_gemtd::map::{Cell, Grid, Layout, PathFinder, Route};
use gemlock_gemtd::state::Board;

pub(crate) struct PathPreview {
    finder: PathFinder,
    walls: Grid,
    scratch: Grid,
    length: f32,
    /// The previewed cell, and whether a gem may go there. If so, `route` is the route around it.
    site: Option<(Cell, Result<(), Refusal>)>,
    route: Route,
}

impl PathPreview {
    pub(crate) fn new(layout: &Layout) -> Self {
        let terrain = layout.terrain();
        let mut preview = Self {
            finder: PathFinder::new(terrain),
            walls: terrain.clone(),
            scratch: terrain.clone(),
            length: 0.0,
            site: None,
            route: Route::with_capacity(terrain, layout.points().len()),
        };
        preview.measure(layout);
        preview
    }

    /// Measures the route again if the board's walls have changed.
    pub(crate) fn refresh(&mut self, layout: &Layout, board: &Board) {
        board.write_walls(layout, &mut self.scratch);
        if self.scratch != self.walls {
            std::mem::swap(&mut self.walls, &mut self.scratch);
            self.measure(layout);
        }
    }

    fn measure(&mut self, layout: &Layout) {
        self.route.walk(&mut self.finder, &self.walls, layout.points());
        self.length = self.route.length().to_f32();
        self.site = None;
    }

    /// The board's rocks, towers and stones.
    pub(crate) fn walls(&self) -> &Grid {
        &self.walls
    }

    /// The length in cells of the route around those walls.
    pub(crate) fn length(&self) -> f32 {
        self.length
    }

    /// Up to `count` of `cells`, in order, that can all be built on.
    pub(crate) fn buildable(
        &self,
        layout: &Layout,
        cells: impl Iterator<Item = Cell>,
        count: usize,
    ) -> Vec<Cell> {
        let (mut finder, mut walls) = (PathFinder::new(&self.walls), self.walls.clone());
        let claim = |&cell: &Cell| {
            let is_allowed = layout.check_site(&mut finder, &walls, cell).is_ok();
            if is_allowed {
                walls.set_blocked(cell, true);
            }
            is_allowed
        };
        cells.filter(claim).take(count).collect()
    }

    /// Chooses the cell to preview a gem on.
    pub(crate) fn set_site(&mut self, layout: &Layout, site: Option<Cell>) {
        if self.site.map(|(cell, _)| cell) == site {
            return;
        }
        self.site = site.map(|cell| (cell, layout.check_site(&mut self.finder, &self.walls, cell)));
        if let Some((cell, Ok(()))) = self.site {
            self.walls.set_blocked(cell, true);
            self.route.walk(&mut self.finder, &self.walls, layout.points());
            self.walls.set_blocked(cell, false);
        }
    }

    /// The previewed cell, and the route with a gem on it.
    pub(crate) fn site(&self) -> Option<(Cell, Result<&Route, Refusal>)> {
        self.site.map(|(cell, verdict)| (cell, verdict.map(|()| &self.route)))
    }
}
