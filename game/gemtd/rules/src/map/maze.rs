//! A maze as text: `.` free, `#` blocked, `S` start, `1` to `9` checkpoints, `E` exit.

use std::fmt;
use std::str::FromStr;

use super::{Cell, Distance, Grid, PathFinder};

/// Walls and a route, as people draw and share them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    /// The blocked cells.
    pub walls: Grid,
    /// The start, at most nine checkpoints in order, and the exit.
    pub points: Vec<Cell>,
}

/// The shortest path from one route point to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leg {
    /// Its length.
    pub length: Distance,
    /// Its cells, with both ends.
    pub cells: Vec<Cell>,
}

/// The first leg that has no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the route is blocked: there is no path from {from} to {to} (leg {})", index + 1)]
#[non_exhaustive]
pub struct BlockedLeg {
    /// Its position among the legs, from 0.
    pub index: usize,
    /// The mark where it starts.
    pub from: char,
    /// The mark where it ends.
    pub to: char,
}

/// Why text is not a maze. Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
#[non_exhaustive]
pub enum MazeError {
    #[error("there is no grid: the file is empty")]
    Empty,
    #[error("line {line}: a grid is at most {0} by {0} cells", Grid::MAX_SIDE)]
    TooLarge { line: usize },
    #[error("line {line}: this row has {found} cells, but the first has {expected}")]
    Ragged { line: usize, found: usize, expected: usize },
    #[error("line {line}, column {column}: {found:?} is none of . # S E and 1 to 9")]
    UnknownMark { line: usize, column: usize, found: char },
    #[error("line {line}: a second {mark}; the first is on line {first_line}")]
    Repeated { line: usize, mark: char, first_line: usize },
    #[error("there is no {0}: a route is S, then checkpoints numbered from 1 without gaps, then E")]
    Missing(char),
}

const MARKS: &str = "S123456789E";

impl Maze {
    /// Each leg's shortest path, by the game's own path finder.
    pub fn solve(&self) -> Result<Vec<Leg>, BlockedLeg> {
        let mut finder = PathFinder::new(&self.walls);
        let solve = |(index, ends): (usize, &[Cell])| {
            let mut cells = vec![ends[0]];
            let length = finder.find(&self.walls, ends[0], ends[1], |cell| cells.push(cell));
            let blocked = BlockedLeg { index, from: self.mark(index), to: self.mark(index + 1) };
            Ok(Leg { length: length.ok_or(blocked)?, cells })
        };
        self.points.windows(2).enumerate().map(solve).collect()
    }

    /// The character that stands for a route point.
    pub fn mark(&self, point: usize) -> char {
        if point + 1 == self.points.len() { 'E' } else { MARKS.chars().nth(point).unwrap_or('?') }
    }
}

impl FromStr for Maze {
    type Err = MazeError;

    /// Blank lines, spaces around a row and letter case make no difference.
    fn from_str(text: &str) -> Result<Self, MazeError> {
        // Old Mac files end their lines with a carriage return alone.
        let lines = text.lines().flat_map(|line| line.split('\r'));
        let rows = (1..).zip(lines).filter(|(_, row)| !row.trim().is_empty());
        let rows: Vec<(usize, &str)> = rows.take(Grid::MAX_SIDE + 1).collect();
        let &(first_line, first_row) = rows.first().ok_or(MazeError::Empty)?;
        let width = first_row.trim().chars().count();
        if width > Grid::MAX_SIDE {
            return Err(MazeError::TooLarge { line: first_line });
        }
        if let Some(&(line, _)) = rows.get(Grid::MAX_SIDE) {
            return Err(MazeError::TooLarge { line });
        }

        let mut walls = Grid::new(width, rows.len());
        let mut marked = [None; MARKS.len()];
        for (y, &(line, row)) in rows.iter().enumerate() {
            let indent = row.chars().take_while(|c| c.is_whitespace()).count();
            for (x, found) in row.trim().chars().enumerate().take(width) {
                let cell = Cell::new(x as u8, y as u8);
                let mark = found.to_ascii_uppercase();
                if let Some(index) = MARKS.find(mark) {
                    if let Some((_, first_line)) = marked[index].replace((cell, line)) {
                        return Err(MazeError::Repeated { line, mark, first_line });
                    }
                } else if mark == '#' {
                    walls.set_blocked(cell, true);
                } else if mark != '.' {
                    return Err(MazeError::UnknownMark { line, column: indent + x + 1, found });
                }
            }
            let found = row.trim().chars().count();
            if found != width {
                return Err(MazeError::Ragged { line, found, expected: width });
            }
        }

        let exit = MARKS.len() - 1;
        let last_checkpoint = marked[..exit].iter().rposition(Option::is_some).unwrap_or(0);
        let point = |index: usize| {
            let mark = char::from(MARKS.as_bytes()[index]);
            marked[index].map(|(cell, _)| cell).ok_or(MazeError::Missing(mark))
        };
        let points = (0..=last_checkpoint).chain([exit]).map(point).collect::<Result<_, _>>()?;
        Ok(Self { walls, points })
    }
}

impl fmt::Display for Maze {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in self.walls.cells() {
            let ground = if self.walls.is_free(cell) { '.' } else { '#' };
            let point = self.points.iter().position(|&point| point == cell);
            write!(formatter, "{}", point.map_or(ground, |point| self.mark(point)))?;
            if usize::from(cell.x) + 1 == self.walls.width() {
                writeln!(formatter)?;
            }
        }
        Ok(())
    }
}
