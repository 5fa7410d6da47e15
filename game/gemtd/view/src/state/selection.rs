//! The selected towers and stones.

use std::collections::BTreeSet;

use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Board, Tower};
use gemlock_gemtd::{Gem, Refusal};

use crate::context::SeatContext;

/// A tower's type, ignoring its quality and upgrades.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TowerType {
    Special(u8),
    Gem(Gem),
}

impl TowerType {
    pub(crate) fn of(tower: &Tower) -> Self {
        tower.recipe().map_or(Self::Gem(tower.gem.get()), Self::Special)
    }
}

/// Cells of the subject's board.
#[derive(Clone, Default)]
pub(crate) struct Selection(BTreeSet<Cell>);

impl Selection {
    pub(crate) fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        Self(cells.into_iter().collect())
    }

    pub(crate) fn of_towers(board: &Board, is_wanted: impl Fn(&Tower) -> bool) -> Self {
        Self::of(board.towers.iter().filter(|tower| is_wanted(tower)).map(|tower| tower.cell))
    }

    /// All towers of the selected types. `None` if no tower is selected.
    pub(crate) fn with_same_types(&self, board: &Board) -> Option<Self> {
        let towers = self.towers(board).into_iter();
        let types: Vec<_> = towers.map(|at| TowerType::of(&board.towers[at])).collect();
        let is_same_type = |tower: &Tower| types.contains(&TowerType::of(tower));
        (!types.is_empty()).then(|| Self::of_towers(board, is_same_type))
    }

    pub(crate) fn toggle(&mut self, cell: Cell) {
        if !self.0.remove(&cell) {
            self.0.insert(cell);
        }
    }

    pub(super) fn retain(&mut self, is_kept: impl FnMut(&Cell) -> bool) {
        self.0.retain(is_kept);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.0.contains(&cell)
    }

    pub(crate) fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.0.iter().copied()
    }

    /// The indices in `board.towers` of the selected towers.
    pub(crate) fn towers(&self, board: &Board) -> Vec<usize> {
        let towers = board.towers.iter().enumerate();
        towers.filter(|(_, tower)| self.contains(tower.cell)).map(|(at, _)| at).collect()
    }

    /// The index of the selected tower, if it is the only one and a gem of this round.
    pub(crate) fn fresh_gem(&self, board: &Board) -> Option<usize> {
        match self.towers(board)[..] {
            [at] if board.towers[at].fresh.get() => Some(at),
            _ => None,
        }
    }

    /// The indices of the selected special towers, which have an active ability.
    pub(crate) fn specials(&self, board: &Board) -> Vec<usize> {
        let mut towers = self.towers(board);
        towers.retain(|&at| board.towers[at].recipe().is_some());
        towers
    }

    /// The selected towers whose ability is ready, or else why the first one's is not.
    pub(crate) fn ready_specials(&self, cx: &SeatContext<'_>) -> Result<Vec<Cell>, Refusal> {
        let check =
            |at| cx.board.ready_active(cx.rules, at, cx.now).map(|_| cx.board.towers[at].cell);
        let checks: Vec<_> = self.specials(cx.board).into_iter().map(check).collect();
        match checks.first() {
            None => Err(Refusal::NoActive),
            Some(&Err(refusal)) if checks.iter().all(Result::is_err) => Err(refusal),
            _ => Ok(checks.into_iter().flatten().collect()),
        }
    }

    pub(crate) fn stones(&self, board: &Board) -> Vec<Cell> {
        board.stones.iter().map(|stone| stone.cell).filter(|&cell| self.contains(cell)).collect()
    }
}
