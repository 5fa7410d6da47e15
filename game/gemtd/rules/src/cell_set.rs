//! Many cells in one command.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::map::Cell;

/// A word packs to at most ten bytes, so this many leave room in a command for the rest of it.
const WORDS: usize = 24;

/// A set of cells within a rectangle of up to 1,536, which covers the standard board. It packs as a
/// bit for each cell of the rectangle, and is a list of cells in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellSet(Bitmap);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Bitmap {
    /// The rectangle's top left cell, and its width less one.
    corner: Cell,
    last_column: u8,
    /// Row by row, from the lowest bit of the first word.
    words: [u64; WORDS],
}

impl CellSet {
    /// The fewest sets that hold the cells, as bands of rows from the top.
    pub fn covering(cells: impl IntoIterator<Item = Cell>) -> Vec<Self> {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_by_key(|cell| cell.y);
        let left = cells.iter().map(|cell| cell.x).min().unwrap_or_default();
        let last_column = cells.iter().map(|cell| cell.x - left).max().unwrap_or_default();
        let width = usize::from(last_column) + 1;
        let mut sets = Vec::<Self>::new();
        for cell in cells {
            let has_row =
                |set: &&mut Self| usize::from(cell.y - set.0.corner.y) < 64 * WORDS / width;
            let Self(bitmap) = match sets.last_mut().filter(has_row) {
                Some(set) => set,
                None => {
                    let corner = Cell::new(left, cell.y);
                    sets.push_mut(Self(Bitmap { corner, last_column, words: [0; WORDS] }))
                }
            };
            let bit = usize::from(cell.y - bitmap.corner.y) * width + usize::from(cell.x - left);
            bitmap.words[bit / 64] |= 1 << (bit % 64);
        }
        sets
    }

    /// The cells, row by row. Bits that lie beyond any board are left out.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let Bitmap { corner, last_column, words } = self.0;
        let width = usize::from(last_column) + 1;
        let bits = (0..64 * WORDS).filter(move |bit| words[bit / 64] >> (bit % 64) & 1 == 1);
        bits.filter_map(move |bit| {
            let y = corner.y.checked_add((bit / width).try_into().ok()?)?;
            Some(Cell::new(corner.x.checked_add((bit % width) as u8)?, y))
        })
    }
}

impl Serialize for CellSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.collect_seq(self.cells()),
            false => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for CellSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Bitmap::deserialize(deserializer).map(Self);
        }
        match Self::covering(Vec::deserialize(deserializer)?)[..] {
            [set] => Ok(set),
            [] => Err(de::Error::custom("give at least one cell")),
            _ => Err(de::Error::custom("the cells must lie within a rectangle of 1,536 cells")),
        }
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::Input;

    use super::*;
    use crate::{Command, Order};

    fn board(size: u8) -> Vec<Cell> {
        (0..size).flat_map(|y| (0..size).map(move |x| Cell::new(x, y))).collect()
    }

    #[test]
    fn the_standard_board_takes_one_command_and_the_largest_two() {
        for (size, commands) in [(37, 1), (48, 2)] {
            let sets = CellSet::covering(board(size).into_iter().rev());
            assert_eq!(sets.len(), commands);
            assert_eq!(sets.iter().flat_map(CellSet::cells).collect::<Vec<_>>(), board(size));
            let command = Command::Order { order: Order::RemoveStone, cells: sets[0] };
            assert_eq!(Input::command(&command).command.unpack(), Some(command));
        }
    }

    #[test]
    fn in_json_it_is_a_list_of_cells() {
        let text = r#"[{"x":9,"y":2},{"x":3,"y":4}]"#;
        let set: CellSet = gemlock_core::serde_json::from_str(text).unwrap();
        assert_eq!(gemlock_core::serde_json::to_string(&set).unwrap(), text);
        let far = r#"[{"x":0,"y":0},{"x":47,"y":47}]"#;
        assert!(gemlock_core::serde_json::from_str::<CellSet>(far).is_err());
    }
}
