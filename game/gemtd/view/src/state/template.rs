//! The maze template: a plan of walls that the player builds on.

use std::collections::BTreeMap;

use gemlock_core::Rng;
use gemlock_gemtd::Refusal;
use gemlock_gemtd::bot::{Mazing, blueprint};
use gemlock_gemtd::map::{BlockedLeg, Cell, Grid, Layout, Maze, PathFinder, Route};

use crate::context::SeatContext;
use crate::path_preview::PathPreview;

const MAX_UNDO_STEPS: usize = 100;

pub(crate) enum TemplateEdit {
    /// Starts a drag, which is one undo step and is saved when it ends.
    BeginStroke,
    /// Adds a wall or removes it. One that would block the route is refused.
    Paint {
        cell: Cell,
        is_wall: bool,
    },
    EndStroke,
    /// Replaces the template with a random maze of the kind that bots build.
    Suggest,
    /// Replaces the template with the board's towers and stones.
    CopyBoard,
    Clear,
    Undo,
    SetEnabled(bool),
    SetAutoFill(bool),
}

/// Why a maze does not fit this board.
#[derive(Debug, thiserror::Error)]
pub(super) enum MazeMismatch {
    #[error("That maze is {}×{} cells, and this board is {}×{}.", .maze[0], .maze[1], .board[0], .board[1])]
    Size { maze: [usize; 2], board: [usize; 2] },
    #[error("With that maze {0}.")]
    Blocked(BlockedLeg),
}

pub(crate) struct Template {
    /// In build order, which is the order in which they were drawn.
    cells: Vec<Cell>,
    path_length: f32,
    is_enabled: bool,
    auto_fills: bool,
    is_changed: bool,
    is_mid_stroke: bool,
    undo_stack: Vec<Vec<Cell>>,
}

impl Template {
    pub(super) fn new(layout: &Layout) -> Self {
        Self {
            cells: Vec::new(),
            path_length: path_length(layout, &[]),
            is_enabled: true,
            auto_fills: true,
            is_changed: false,
            is_mid_stroke: false,
            undo_stack: Vec::new(),
        }
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The route's length in cells, with the template's walls and no others.
    pub(crate) fn path_length(&self) -> f32 {
        self.path_length
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Whether the remaining gems are placed on it just before the build timer ends.
    pub(crate) fn auto_fills(&self) -> bool {
        self.auto_fills
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    /// The template in the format of `gemlock maze`.
    pub(crate) fn text(&self, layout: &Layout) -> String {
        maze_of(layout, &self.cells).to_string()
    }

    /// Up to `count` of its next cells that can be built on together.
    pub(crate) fn next_sites(
        &self,
        layout: &Layout,
        path: &PathPreview,
        count: usize,
    ) -> Vec<Cell> {
        path.buildable(layout, self.cells.iter().copied(), count)
    }

    pub(super) fn edit(&mut self, cx: &SeatContext<'_>, edit: TemplateEdit) -> Result<(), Refusal> {
        let layout = cx.game.layout();
        match edit {
            TemplateEdit::BeginStroke => {
                self.push_undo_step();
                self.is_mid_stroke = true;
            }
            TemplateEdit::Paint { cell, is_wall } => self.paint(layout, cell, is_wall)?,
            TemplateEdit::EndStroke => self.is_mid_stroke = false,
            TemplateEdit::Suggest => {
                let mut rng = Rng::new(cx.showing.time.to_bits(), 0);
                self.replace(layout, blueprint(layout, Mazing::Expert, &mut rng));
            }
            TemplateEdit::CopyBoard => {
                let towers = cx.board.towers.iter().map(|tower| (tower.round, tower.cell));
                let stones = cx.board.stones.iter().map(|stone| (stone.round, stone.cell));
                let mut built: Vec<_> = towers.chain(stones).collect();
                built.sort_by_key(|&(round, _)| round);
                self.replace(layout, built.into_iter().map(|(_, cell)| cell).collect());
            }
            TemplateEdit::Clear => self.replace(layout, Vec::new()),
            TemplateEdit::Undo => {
                if let Some(cells) = self.undo_stack.pop() {
                    self.set(layout, cells);
                }
            }
            TemplateEdit::SetEnabled(is_enabled) => self.is_enabled = is_enabled,
            TemplateEdit::SetAutoFill(auto_fills) => self.auto_fills = auto_fills,
        }
        Ok(())
    }

    /// Replaces the template with a maze's walls, except those on this board's checkpoints and rocks.
    /// Walls that `order` does not list are built last, from the centre outwards.
    pub(super) fn import(
        &mut self,
        layout: &Layout,
        maze: &Maze,
        order: &[Cell],
    ) -> Result<(), MazeMismatch> {
        let size = |grid: &Grid| [grid.width(), grid.height()];
        if size(&maze.walls) != size(layout.terrain()) {
            return Err(MazeMismatch::Size {
                maze: size(&maze.walls),
                board: size(layout.terrain()),
            });
        }
        let is_site =
            |cell: &Cell| layout.terrain().is_free(*cell) && !layout.points().contains(cell);
        let mut cells: Vec<_> =
            maze.walls.cells().filter(|&cell| !maze.walls.is_free(cell)).filter(is_site).collect();
        maze_of(layout, &cells).solve().map_err(MazeMismatch::Blocked)?;
        let ranks: BTreeMap<_, _> = order.iter().zip(0..).collect();
        let centre = layout.centre_first()[0];
        cells.sort_by_key(|cell| {
            (ranks.get(cell).copied().unwrap_or(u32::MAX), cell.distance_squared(centre))
        });
        self.replace(layout, cells);
        Ok(())
    }

    /// Imports the stored template, which is neither an undo step nor a change to be saved.
    pub(super) fn restore(
        &mut self,
        layout: &Layout,
        maze: &Maze,
        order: &[Cell],
    ) -> Result<(), MazeMismatch> {
        self.import(layout, maze, order)?;
        self.undo_stack.clear();
        self.is_changed = false;
        Ok(())
    }

    /// Whether it has changed since this last returned true. A stroke counts once it has ended.
    pub(super) fn take_changed(&mut self) -> bool {
        !self.is_mid_stroke && std::mem::take(&mut self.is_changed)
    }

    fn paint(&mut self, layout: &Layout, cell: Cell, is_wall: bool) -> Result<(), Refusal> {
        if self.cells.contains(&cell) == is_wall {
            return Ok(());
        }
        if is_wall {
            let walls = maze_of(layout, &self.cells).walls;
            layout.check_site(&mut PathFinder::new(&walls), &walls, cell)?;
        }
        let others = self.cells.iter().copied().filter(|&other| other != cell);
        self.set(layout, others.chain(is_wall.then_some(cell)).collect());
        Ok(())
    }

    fn replace(&mut self, layout: &Layout, cells: Vec<Cell>) {
        self.push_undo_step();
        self.set(layout, cells);
    }

    fn push_undo_step(&mut self) {
        self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDO_STEPS));
        self.undo_stack.push(self.cells.clone());
    }

    fn set(&mut self, layout: &Layout, cells: Vec<Cell>) {
        self.path_length = path_length(layout, &cells);
        self.cells = cells;
        self.is_changed = true;
        self.is_enabled = true;
    }
}

/// The board's terrain and checkpoints, with walls on `cells`.
fn maze_of(layout: &Layout, cells: &[Cell]) -> Maze {
    let mut walls = layout.terrain().clone();
    for &cell in cells {
        walls.set_blocked(cell, true);
    }
    Maze { walls, points: layout.points().to_vec() }
}

fn path_length(layout: &Layout, cells: &[Cell]) -> f32 {
    let Maze { walls, points } = maze_of(layout, cells);
    let mut route = Route::with_capacity(&walls, points.len());
    route.walk(&mut PathFinder::new(&walls), &walls, &points);
    route.length().to_f32()
}
