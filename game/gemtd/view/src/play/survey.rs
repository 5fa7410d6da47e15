//! What a gem on a cell would do to the creeps' route.

use gemlock_gemtd::Refusal;
use gemlock_gemtd::map::{Cell, Grid, Layout, PathFinder, Route};
use gemlock_gemtd::state::Board;

pub(super) struct Survey {
    finder: PathFinder,
    walls: Grid,
    scratch: Grid,
    /// Of the route through the walls, in cells.
    length: f32,
    /// The cell that was tried last, and the route with a gem on it.
    tried: Option<(Cell, Result<(), Refusal>)>,
    route: Route,
}

impl Survey {
    pub(super) fn new(layout: &Layout) -> Self {
        let terrain = layout.terrain();
        let mut survey = Self {
            finder: PathFinder::new(terrain),
            walls: terrain.clone(),
            scratch: terrain.clone(),
            length: 0.0,
            tried: None,
            route: Route::with_room(terrain, layout.points().len()),
        };
        survey.measure(layout);
        survey
    }

    pub(super) fn refresh(&mut self, layout: &Layout, board: &Board) {
        board.write_walls(layout, &mut self.scratch);
        if self.scratch != self.walls {
            std::mem::swap(&mut self.walls, &mut self.scratch);
            self.measure(layout);
        }
    }

    fn measure(&mut self, layout: &Layout) {
        self.route.walk(&mut self.finder, &self.walls, layout.points());
        (self.length, self.tried) = (self.route.length().to_f32(), None);
    }

    pub(super) fn walls(&self) -> &Grid {
        &self.walls
    }

    pub(super) fn length(&self) -> f32 {
        self.length
    }

    /// The route with a gem on the cell, and how much longer that is.
    pub(super) fn with_gem(
        &mut self,
        layout: &Layout,
        cell: Cell,
    ) -> Result<(&Route, f32), Refusal> {
        let verdict = self.tried.filter(|&(tried, _)| tried == cell).map(|(_, verdict)| verdict);
        let verdict = verdict.unwrap_or_else(|| {
            layout.check_site(&mut self.finder, &self.walls, cell)?;
            self.walls.set_blocked(cell, true);
            self.route.walk(&mut self.finder, &self.walls, layout.points());
            self.walls.set_blocked(cell, false);
            Ok(())
        });
        self.tried = Some((cell, verdict));
        verdict.map(|()| (&self.route, self.route.length().to_f32() - self.length))
    }
}
