//! A maze to build towards. It is stored and shared as `gemlock maze` reads it. That format has no
//! order of building, so a stored `X.txt` has it in `X.order`, a column and a row a line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gemlock_core::Rng;
use gemlock_gemtd::bot::{Mazing, blueprint};
use gemlock_gemtd::map::{Cell, Grid, Layout, Maze, PathFinder, Route};

/// As for `gemlock maze`.
const MAX_BYTES: usize = 1 << 20;

const MAX_HISTORY: usize = 100;

pub(super) struct Template {
    folder: PathBuf,
    /// In the order of building, which is that of drawing.
    cells: Vec<Cell>,
    /// Of the route through it alone, in cells.
    pub(super) length: f32,
    pub(super) is_shown: bool,
    pub(super) fills_in: bool,
    is_saved: bool,
    /// Its file is then left as it is, for its owner to mend.
    is_unreadable: bool,
    /// Whether its file holds a maze for another board.
    is_foreign: bool,
    /// What it was before each of the last changes.
    history: Vec<Vec<Cell>>,
}

impl Template {
    /// The one that was used last, if it fits this board, and what is wrong with its file.
    pub(super) fn open(folder: &Path, layout: &Layout) -> (Self, Option<String>) {
        let (folder, cells) = (folder.to_owned(), Vec::new());
        let mut template = Self {
            folder,
            cells,
            length: 0.0,
            is_shown: true,
            fills_in: true,
            is_saved: true,
            is_unreadable: false,
            is_foreign: false,
            history: Vec::new(),
        };
        template.set(layout, Vec::new());
        let path = template.current_path();
        let maze = path.exists().then(|| read(&path)).transpose();
        if let Ok(Some((maze, order))) = &maze {
            // One that does not fit is put with the saved mazes before another replaces it.
            template.is_foreign =
                maze.points != layout.points() || template.adopt(layout, maze, order).is_err();
        }
        template.history.clear();
        (template.is_saved, template.is_unreadable) = (true, maze.is_err());
        (template, maze.err())
    }

    pub(super) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub(super) fn replace(&mut self, layout: &Layout, cells: Vec<Cell>) {
        self.remember();
        self.set(layout, cells);
    }

    /// Lets `undo` come back to how it is now.
    pub(super) fn remember(&mut self) {
        self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY));
        self.history.push(self.cells.clone());
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    pub(super) fn undo(&mut self, layout: &Layout) {
        self.history.pop().into_iter().for_each(|cells| self.set(layout, cells));
    }

    fn set(&mut self, layout: &Layout, cells: Vec<Cell>) {
        (self.cells, self.is_saved, self.is_shown) = (cells, false, true);
        let walls = self.walls(layout);
        let mut route = Route::with_room(&walls, layout.points().len());
        route.walk(&mut PathFinder::new(&walls), &walls, layout.points());
        self.length = route.length().to_f32();
    }

    /// Adds a cell or takes it out. One that would block the route is refused.
    pub(super) fn paint(
        &mut self,
        layout: &Layout,
        cell: Cell,
        is_wall: bool,
    ) -> Result<(), gemlock_gemtd::Refusal> {
        if self.cells.contains(&cell) != is_wall {
            let walls = self.walls(layout);
            is_wall
                .then(|| layout.check_site(&mut PathFinder::new(&walls), &walls, cell))
                .transpose()?;
            let others = self.cells.iter().copied().filter(|&other| other != cell);
            self.set(layout, others.chain(is_wall.then_some(cell)).collect());
        }
        Ok(())
    }

    /// Becomes a maze of the kind that bots build.
    pub(super) fn suggest(&mut self, layout: &Layout, seed: u64) {
        self.replace(layout, blueprint(layout, Mazing::Expert, &mut Rng::new(seed, 0)));
    }

    /// Takes on a maze's walls, but for those on this board's route points and rocks. Those that
    /// `order` lacks come last, from the middle outwards.
    pub(super) fn adopt(
        &mut self,
        layout: &Layout,
        maze: &Maze,
        order: &[Cell],
    ) -> Result<(), String> {
        let size = |grid: &Grid| format!("{}×{}", grid.width(), grid.height());
        let (found, wanted) = (size(&maze.walls), size(layout.terrain()));
        if found != wanted {
            return Err(format!("That maze is {found} cells, and this board is {wanted}."));
        }
        let is_site =
            |cell: &Cell| layout.terrain().is_free(*cell) && !layout.points().contains(cell);
        let mut cells: Vec<_> =
            maze.walls.cells().filter(|&cell| !maze.walls.is_free(cell)).filter(is_site).collect();
        let mut here = Maze { walls: layout.terrain().clone(), points: layout.points().to_vec() };
        cells.iter().for_each(|&cell| here.walls.set_blocked(cell, true));
        here.solve().map_err(|leg| format!("With that maze {leg}."))?;
        let (ranks, middle): (BTreeMap<_, _>, _) =
            (order.iter().zip(0..).collect(), layout.centre_first()[0]);
        cells.sort_by_key(|cell| {
            (ranks.get(cell).copied().unwrap_or(u32::MAX), cell.distance_squared(middle))
        });
        self.replace(layout, cells);
        Ok(())
    }

    /// The next cells to build on, as many as are wanted and allowed.
    pub(super) fn next_sites(&self, layout: &Layout, walls: &Grid, count: usize) -> Vec<Cell> {
        let (mut finder, mut walls) = (PathFinder::new(walls), walls.clone());
        let claim = |cell: &Cell| {
            let is_allowed = layout.check_site(&mut finder, &walls, *cell).is_ok();
            is_allowed.then(|| walls.set_blocked(*cell, true)).is_some()
        };
        self.cells.iter().copied().filter(claim).take(count).collect()
    }

    pub(super) fn text(&self, layout: &Layout) -> String {
        Maze { walls: self.walls(layout), points: layout.points().to_vec() }.to_string()
    }

    /// Stores it for the next match, if it has changed.
    pub(super) fn keep(&mut self, layout: &Layout) -> Result<(), String> {
        let is_saved = std::mem::replace(&mut self.is_saved, true);
        if is_saved || self.is_unreadable {
            return Ok(());
        }
        if self.is_foreign {
            let mut names = (1..)
                .map(|number| self.folder.join(format!("mazes/Earlier template {number}.txt")));
            let free = names.find(|path| !path.exists()).expect("numbers do not end");
            read(&self.current_path())
                .and_then(|(maze, order)| write(&free, &maze.to_string(), &order))?;
            self.is_foreign = false;
        }
        write(&self.current_path(), &self.text(layout), &self.cells)
    }

    /// Stores it under a name that no saved maze has.
    pub(super) fn save_as(&self, layout: &Layout, name: &str) -> Result<PathBuf, String> {
        let is_plain = |letter: char| letter.is_alphanumeric() || " -_".contains(letter);
        if name.is_empty() || !name.chars().all(is_plain) {
            return Err("Give it a name of letters, digits, spaces, - and _.".into());
        }
        if is_device_name(name) {
            return Err("Windows keeps that name for a device. Give it another.".into());
        }
        let path = self.folder.join("mazes").join(format!("{name}.txt"));
        if path.exists() {
            return Err("A saved maze has that name already.".into());
        }
        write(&path, &self.text(layout), &self.cells).map(|()| path)
    }

    pub(super) fn saved(&self) -> Vec<PathBuf> {
        let mut paths = gemlock_text::files_in(&self.folder.join("mazes"));
        paths.retain(|path| *path != path.with_extension("order"));
        paths
    }

    fn walls(&self, layout: &Layout) -> Grid {
        let mut walls = layout.terrain().clone();
        self.cells.iter().for_each(|&cell| walls.set_blocked(cell, true));
        walls
    }

    fn current_path(&self) -> PathBuf {
        self.folder.join("template.txt")
    }
}

/// Whether Windows takes a file of this name, with any extension, for a device. Such names are refused
/// on every system, since people share their mazes.
fn is_device_name(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let port = name.strip_prefix("COM").or(name.strip_prefix("LPT"));
    let is_port = |number: &str| number.parse().is_ok_and(char::is_numeric);
    ["CON", "PRN", "AUX", "NUL"].contains(&&*name) || port.is_some_and(is_port)
}

fn write(path: &Path, text: &str, order: &[Cell]) -> Result<(), String> {
    let order: String = order.iter().map(|Cell { x, y }| format!("{x} {y}\n")).collect();
    gemlock_text::replace(path, text.as_bytes())
        .and_then(|()| gemlock_text::replace(&path.with_extension("order"), order.as_bytes()))
        .map_err(|error| format!("{}: cannot be written: {error}", path.display()))
}

/// A maze, and as much of its order as there is.
pub(super) fn read(path: &Path) -> Result<(Maze, Vec<Cell>), String> {
    let named = |error: &dyn std::error::Error| format!("{}: {error}", path.display());
    let text = gemlock_text::read(path, MAX_BYTES).map_err(|error| named(&error))?;
    let maze = text.parse().map_err(|error| named(&error))?;
    let order_path = path.with_extension("order");
    let order = match gemlock_text::read(&order_path, MAX_BYTES) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| format!("{}: {error}", order_path.display()))?,
    };
    let order =
        parse_order(&order).map_err(|error| format!("{}: {error}", order_path.display()))?;
    Ok((maze, order))
}

/// Reads a column and a row a line, as they are typed or as a spreadsheet saves them. Lines without a
/// digit above the first cell are titles, but a header that puts the row first is an error.
fn parse_order(text: &str) -> Result<Vec<Cell>, String> {
    let text = gemlock_text::normalize_line_ends(text).to_lowercase();
    let mut cells = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let words = line.split(|letter: char| letter.is_whitespace() || ",;|\"".contains(letter));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let is_title = cells.is_empty()
            && !line.contains(char::is_numeric)
            && !matches!(words[..], ["y" | "row", ..]);
        if words.is_empty() || is_title {
            continue;
        }
        let values: Result<Vec<u8>, _> = words.into_iter().map(str::parse).collect();
        let Ok(&[x, y]) = values.as_deref() else {
            return Err(format!("line {number}: expected a column and then a row, such as `12 7`"));
        };
        cells.push(Cell::new(x, y));
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::{Cell, parse_order};

    #[test]
    fn an_order_reads_the_same_as_editors_and_spreadsheets_save_it() {
        for text in [
            "12 7\n3 40\n",
            "12\t7\r3\t40\r",
            "My order\r\n\r\nColumn,Row\r\n12,7\r\n,\r\n3,40\r\n",
            "\"12\";\"7\";\n 3 ; 40 ;\n",
        ] {
            assert_eq!(parse_order(text), Ok(vec![Cell::new(12, 7), Cell::new(3, 40)]), "{text:?}");
        }
    }

    #[test]
    fn a_mistake_in_an_order_is_named_by_its_line() {
        for line in ["3", "3,0;4,0", "3 x", "3 256", "-3 4", "3.5 4", "then"] {
            let error = parse_order(&format!("Title\r\n12 7\r\n{line}\r\n1 1")).unwrap_err();
            assert!(error.starts_with("line 3: expected a column"), "{line}: {error}");
        }
        assert!(parse_order("Title\nRow,Column\n7,12").unwrap_err().starts_with("line 2:"));
    }

    #[test]
    fn the_names_of_windows_devices_are_known_in_any_letter_case() {
        assert!(
            ["con", "Nul", "AUX", "prn", "COM1", "lpt9", "com²"].map(super::is_device_name)
                == [true; 7]
        );
        assert!(["cone", "com", "com10", "my con"].map(super::is_device_name) == [false; 4]);
    }
}
