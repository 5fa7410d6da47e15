//! The geometry of match-3: rows of three, blasts, moves and falling.

use gemlock_core::{Flag, Rng, Tag, records};
use serde::Deserialize;

use crate::{Item, Piece};

/// The most cells along a board's side.
pub const SIDE: usize = 16;

/// How often a board without a move is dealt again, at most. The ruleset's check ensures that each
/// deal has a move with a probability above 1 in 50.
const MAX_DEALS: usize = 5000;

records! {
    /// A place on a board or in the workshop, from the top left.
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    Cell {
        /// The column.
        x: u8,
        /// The row.
        y: u8,
    }

    /// A level's pieces, row by row.
    Board {
        /// What lies on each cell.
        pieces: [[Tag<Piece>; SIDE]; SIDE],
        /// Which pieces are about to be cleared.
        marked: [[Flag; SIDE]; SIDE],
        /// How many rows each piece fell in the last collapse.
        fell: [[u8; SIDE]; SIDE],
    }
}

impl Cell {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The cells of a rectangle at the top left, row by row.
    pub(crate) fn all(width: usize, height: usize) -> impl Iterator<Item = Self> + Clone {
        (0..height as u8).flat_map(move |y| (0..width as u8).map(move |x| Self::new(x, y)))
    }

    /// Whether the two cells share a side.
    pub fn touches(self, other: Self) -> bool {
        u32::from(self.x.abs_diff(other.x)) + u32::from(self.y.abs_diff(other.y)) == 1
    }

    /// The cell at an offset from this one. It may lie outside the board.
    pub fn shifted(self, right: i8, down: i8) -> Self {
        Self::new(self.x.wrapping_add_signed(right), self.y.wrapping_add_signed(down))
    }

    pub(crate) fn of<T: Copy + Default, const N: usize>(self, rows: &[[T; N]; N]) -> T {
        rows.get(usize::from(self.y))
            .and_then(|row| row.get(usize::from(self.x)))
            .copied()
            .unwrap_or_default()
    }

    pub(crate) fn set<T, const N: usize>(self, rows: &mut [[T; N]; N], value: impl Into<T>) {
        rows[usize::from(self.y)][usize::from(self.x)] = value.into();
    }
}

impl Board {
    /// What lies on a cell. Beyond the board is a hole.
    pub fn piece(&self, cell: Cell) -> Piece {
        cell.of(&self.pieces).get()
    }

    /// Whether a cell's piece is about to be cleared.
    pub fn is_marked(&self, cell: Cell) -> bool {
        cell.of(&self.marked).get()
    }

    /// Every cell that is not a hole.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        Cell::all(SIDE, SIDE).filter(|&cell| self.piece(cell) != Piece::Hole)
    }

    /// Every legal swap. If it involves an item, the item's cell comes first.
    pub fn moves(&self) -> impl Iterator<Item = [Cell; 2]> {
        let pairs =
            self.cells().flat_map(|cell| [[cell, cell.shifted(1, 0)], [cell, cell.shifted(0, 1)]]);
        pairs
            .filter(|&pair| self.is_move(pair))
            .map(|[a, b]| if self.piece(b).item().is_some() { [b, a] } else { [a, b] })
    }

    /// The board just after a swap, with the pieces that it clears marked.
    pub fn after(&self, swap: [Cell; 2]) -> Self {
        let mut board = *self;
        board.swap(swap);
        board.mark_blasts(swap);
        board.mark_rows();
        board
    }

    /// Whether swapping two neighbours makes a row or sets an item off.
    pub(crate) fn is_move(&self, [a, b]: [Cell; 2]) -> bool {
        let pieces = [a, b].map(|cell| self.piece(cell));
        let swapped = |cell| match cell {
            _ if cell == a => pieces[1],
            _ if cell == b => pieces[0],
            _ => self.piece(cell),
        };
        !pieces.contains(&Piece::Hole)
            && (pieces.iter().any(|piece| piece.item().is_some())
                || is_in_row(a, swapped)
                || is_in_row(b, swapped))
    }

    /// Fills a shape with no row of three, and with a move. Every piece falls in from above.
    pub(crate) fn deal(
        shape: impl Iterator<Item = Cell> + Clone,
        kinds: &[Piece],
        rng: &mut Rng,
    ) -> Self {
        let mut board = Self::default();
        for _ in 0..MAX_DEALS {
            board = Self { fell: [[SIDE as u8; SIDE]; SIDE], ..Self::default() };
            for cell in shape.clone() {
                // At most two kinds would make a row here, and there are at least four.
                let first = rng.below(kinds.len() as u32) as usize;
                for &kind in kinds.iter().cycle().skip(first).take(kinds.len()) {
                    cell.set(&mut board.pieces, kind);
                    if !is_in_row(cell, |cell| board.piece(cell)) {
                        break;
                    }
                }
            }
            if board.moves().next().is_some() {
                break;
            }
        }
        board
    }

    pub(crate) fn swap(&mut self, [a, b]: [Cell; 2]) {
        let pieces = [a, b].map(|cell| self.piece(cell));
        if !pieces.contains(&Piece::Hole) {
            a.set(&mut self.pieces, pieces[1]);
            b.set(&mut self.pieces, pieces[0]);
        }
    }

    /// Marks the pieces cleared by any item on the two cells that were just swapped.
    pub(crate) fn mark_blasts(&mut self, [a, b]: [Cell; 2]) {
        for (at, other) in [(a, b), (b, a)] {
            let (Some(item), partner) = (self.piece(at).item(), self.piece(other)) else {
                continue;
            };
            self.mark(|board, cell| match item {
                Item::Bomb => cell.x.abs_diff(at.x) <= 1 && cell.y.abs_diff(at.y) <= 1,
                Item::Rainbow => cell == at || board.piece(cell) == partner,
                Item::Halberd => cell.x == at.x || cell.y == at.y,
            });
        }
    }

    /// Marks every row and column of three or more.
    pub(crate) fn mark_rows(&mut self) {
        self.mark(|board, cell| is_in_row(cell, |cell| board.piece(cell)));
    }

    fn mark(&mut self, is_cleared: impl Fn(&Self, Cell) -> bool) {
        for cell in Cell::all(SIDE, SIDE) {
            if self.piece(cell) != Piece::Hole && is_cleared(self, cell) {
                cell.set(&mut self.marked, true);
            }
        }
    }

    /// Each group of equal marked pieces that touch: a cell in its middle, its piece and its size.
    pub fn groups(&self) -> impl Iterator<Item = (Cell, Piece, u16)> + use<> {
        let mut remaining = *self;
        Cell::all(SIDE, SIDE).filter_map(move |first| {
            let piece = Some(remaining.piece(first)).filter(|_| remaining.is_marked(first))?;
            let mut group = [first; SIDE * SIDE];
            let mut count = 1;
            let mut next = 0;
            first.set(&mut remaining.marked, false);
            while next < count {
                for cell in
                    [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| group[next].shifted(x, y))
                {
                    if remaining.is_marked(cell) && remaining.piece(cell) == piece {
                        cell.set(&mut remaining.marked, false);
                        group[count] = cell;
                        count += 1;
                    }
                }
                next += 1;
            }
            Some((group[count / 2], piece, count as u16))
        })
    }

    /// Removes what is marked. The rest falls straight down, past any holes, and `refill` gives each
    /// column's new pieces, the lowest first.
    pub(crate) fn collapse(&mut self, mut refill: impl FnMut(usize) -> Piece) {
        let old = *self;
        self.marked = Default::default();
        self.fell = Default::default();
        for x in 0..SIDE as u8 {
            let column = (0..SIDE as u8)
                .rev()
                .map(|y| Cell::new(x, y))
                .filter(|&cell| old.piece(cell) != Piece::Hole);
            let mut kept = column.clone().filter(|&cell| !old.is_marked(cell));
            let top = column.clone().next_back();
            let mut height = 0;
            for cell in column {
                let (piece, rows) = kept
                    .next()
                    .map(|from| (old.piece(from), cell.y - from.y))
                    .unwrap_or_else(|| {
                        height += 1;
                        (refill(x.into()), cell.y - top.unwrap_or(cell).y + height)
                    });
                cell.set(&mut self.pieces, piece);
                cell.set(&mut self.fell, rows);
            }
        }
    }
}

fn is_in_row(cell: Cell, piece_at: impl Fn(Cell) -> Piece) -> bool {
    let piece = piece_at(cell);
    let run = |x: i8, y: i8| {
        (1..=2).take_while(|steps| piece_at(cell.shifted(x * steps, y * steps)) == piece).count()
    };
    piece.matches() && (run(1, 0) + run(-1, 0) >= 2 || run(0, 1) + run(0, -1) >= 2)
}
