//! Whether cells lie in a recipe's shape, however it is rotated or mirrored.

use crate::Pattern;
use crate::map::Cell;

impl Pattern {
    /// Whether these distinct cells form the shape. It reorders them.
    pub fn fits(self, cells: &mut [Cell]) -> bool {
        cells.sort_unstable();
        let beside = |a: &Cell| cells.iter().filter(|b| a.distance_squared(**b) == 1).count();
        match self {
            Self::Touching => is_one_piece(cells),
            Self::Line => {
                let step = |a: Cell, b: Cell| (b.x.wrapping_sub(a.x), b.y.wrapping_sub(a.y));
                let is_even = |run: &[Cell]| step(run[0], run[1]) == step(run[1], run[2]);
                cells[0].touches(cells[1]) && cells.windows(3).all(is_even)
            }
            Self::Corner | Self::Square => {
                cells.iter().all(|a| cells.iter().all(|b| a == b || a.touches(*b)))
            }
            Self::Cross => cells.iter().any(|cell| beside(cell) == 4),
        }
    }
}

/// Grows a piece at the front of the list until it holds every cell, or nothing more touches it.
fn is_one_piece(cells: &mut [Cell]) -> bool {
    for joined in 1..cells.len() {
        let (piece, rest) = cells.split_at_mut(joined);
        match rest.iter().position(|cell| piece.iter().any(|part| part.touches(*cell))) {
            Some(next) => rest.swap(0, next),
            None => return false,
        }
    }
    true
}
