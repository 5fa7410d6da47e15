use gemlock_core::Rng;

use super::{Cell, Grid, PathFinder};
use crate::ruleset::BoardRules;
use crate::{Mode, Refusal};

/// The empty board of a match, which is the same for all its players.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    terrain: Grid,
    points: Vec<Cell>,
    centre_first: Vec<Cell>,
}

/// The RNG stream that draws a shuffled layout.
const STREAM: u64 = 1;

/// Each random checkpoint is the one of this many candidates that is farthest from the points so
/// far, which spreads them out.
const CANDIDATES: usize = 6;

/// Drawn points keep one in so many of the board's cells between them and the edge.
const MARGIN_PARTS: usize = 9;

impl Layout {
    /// The ruleset's board. Only a shuffled one depends on the seed.
    pub(crate) fn new(rules: &BoardRules, mode: Mode, seed: u64) -> Self {
        let (width, height) = (rules.width.get() as usize, rules.height.get() as usize);
        let mut terrain = Grid::new(width, height);
        let mut points: Vec<Cell> = rules.points().collect();
        if let Some(side) =
            rules.versus_side.filter(|_| mode.is_versus() && rules.is_shuffled(mode))
        {
            let side = (side.get() as usize).min(width).min(height);
            let [near, far] =
                [side / MARGIN_PARTS, side - 1 - side / MARGIN_PARTS].map(|it| it as u8);
            terrain = Grid::new(side, side);
            points.fill(Cell::new(far, far));
            points[0] = Cell::new(near, near);
        }
        let centre = Cell::new(terrain.width() as u8 / 2, terrain.height() as u8 / 2);
        let mut centre_first: Vec<_> = terrain.cells().collect();
        centre_first.sort_by_key(|cell| cell.distance_squared(centre));
        let mut layout = Self { terrain, points, centre_first };
        if rules.is_shuffled(mode) {
            layout.shuffle(rules.shuffled_rocks.get() as usize, &mut Rng::new(seed, STREAM));
        }
        layout
    }

    /// The grid with its rocks and nothing else.
    pub fn terrain(&self) -> &Grid {
        &self.terrain
    }

    /// The entrance, the checkpoints in order, and the exit.
    pub fn points(&self) -> &[Cell] {
        &self.points
    }

    /// Every cell, nearest to the middle first, then row by row.
    pub fn centre_first(&self) -> &[Cell] {
        &self.centre_first
    }

    /// Whether a gem may go on a cell of a board with these walls.
    pub fn check_site(
        &self,
        finder: &mut PathFinder,
        walls: &Grid,
        cell: Cell,
    ) -> Result<(), Refusal> {
        if !walls.contains(cell) {
            Err(Refusal::OffBoard)
        } else if self.points.contains(&cell) {
            Err(Refusal::RoutePoint)
        } else if !walls.is_free(cell) {
            Err(Refusal::Occupied)
        } else if finder.would_disconnect(walls, &self.points, cell) {
            Err(Refusal::BlocksPath)
        } else {
            Ok(())
        }
    }

    fn shuffle(&mut self, rocks: usize, rng: &mut Rng) {
        let entrance = self.points[0];
        let exit = self.points[self.points.len() - 1];
        let checkpoints = self.points.len() - 2;
        let margin = (self.terrain.width().min(self.terrain.height()) / MARGIN_PARTS) as i32;
        let is_inner = |cell: &Cell| {
            let fits = |shift| cell.offset(shift, shift).is_some_and(|c| self.terrain.contains(c));
            fits(margin) && fits(-margin) && ![entrance, exit].contains(cell)
        };
        let mut deck: Vec<_> = self.terrain.cells().filter(is_inner).collect();
        rng.shuffle(&mut deck);

        self.points = vec![entrance, exit];
        let choices = CANDIDATES.min(deck.len() / checkpoints.max(1));
        for candidates in deck.chunks(choices).take(checkpoints) {
            let clearance =
                |cell: &&Cell| self.points.iter().map(|p| p.distance_squared(**cell)).min();
            let farthest =
                *candidates.iter().max_by_key(clearance).expect("a chunk is never empty");
            self.points.insert(self.points.len() - 1, farthest);
        }
        let mut finder = PathFinder::new(&self.terrain);
        for &cell in deck.iter().rev().take(rocks) {
            let is_clear = !self.points.iter().any(|point| point.touches(cell));
            if is_clear && self.check_site(&mut finder, &self.terrain, cell).is_ok() {
                self.terrain.set_blocked(cell, true);
            }
        }
    }
}
