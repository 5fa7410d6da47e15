//! Loads and saves the maze template and the named mazes.
//!
//! A maze is stored as `X.txt`, in the format of `gemlock maze`. That format has no build order, so
//! the order is stored beside it in `X.order`.
//!
//! Versus draws a new board for every match. Its template has a file of its own, which serves a match
//! that is continued or rejoined, and which the next match writes over.

use std::path::{Path, PathBuf};

use gemlock_gemtd::map::{Cell, Layout, Maze};
use gemlock_viewer::{Access, FileError, Storage};

use super::template::{MazeMismatch, Template};
use crate::context::SeatContext;

/// The same limit as `gemlock maze` has.
const MAX_FILE_BYTES: usize = 1 << 20;

/// What the player does in the Maze tab's library.
pub(crate) enum LibraryAction {
    Paste(String),
    /// The name to save under was edited.
    SetName(String),
    Save,
    Load(PathBuf),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum LibraryError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("That is no maze: {0}.")]
    BadPaste(<Maze as std::str::FromStr>::Err),
    #[error("Give it a name of letters, digits, spaces, - and _.")]
    BadName,
    #[error("Windows keeps that name for a device. Give it another.")]
    DeviceName,
    #[error("A saved maze has that name already.")]
    NameTaken,
    #[error(transparent)]
    Mismatch(#[from] MazeMismatch),
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {0}: expected a column and then a row, such as `12 7`")]
struct BadOrderLine(usize);

/// What is known of the template's file.
#[derive(Clone, Copy, PartialEq)]
enum TemplateFile {
    NotLoaded,
    /// It holds the template, or does not exist.
    Writable,
    /// It is never overwritten, so that its owner can repair it.
    Unreadable,
    /// It holds a maze for another board, which is copied to the saved mazes before it is replaced.
    OtherBoard,
}

pub(crate) struct MazeLibrary {
    folder: PathBuf,
    /// Whether the board is played only once.
    has_new_layout: bool,
    template_file: TemplateFile,
    name: String,
    saved: Vec<PathBuf>,
    requests: Vec<LibraryAction>,
}

impl MazeLibrary {
    pub(super) fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            has_new_layout: false,
            template_file: TemplateFile::NotLoaded,
            name: String::new(),
            saved: Vec::new(),
            requests: Vec::new(),
        }
    }

    /// The name to save the template under.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The saved mazes, as they were last listed.
    pub(crate) fn saved(&self) -> &[PathBuf] {
        &self.saved
    }

    /// Queues an action for the next [`sync`](Self::sync).
    pub(super) fn request(&mut self, action: LibraryAction) {
        self.requests.push(action);
    }

    /// Loads the template on the first call, carries out the requests, and saves a changed template.
    /// If `is_listed`, it also lists the saved mazes. Returns a warning for the player, if there is one.
    pub(super) fn sync(
        &mut self,
        storage: &dyn Storage,
        template: &mut Template,
        cx: &SeatContext<'_>,
        is_listed: bool,
    ) -> Result<Option<&'static str>, LibraryError> {
        let (layout, mut warning) = (cx.game.layout(), None);
        if self.template_file == TemplateFile::NotLoaded {
            self.has_new_layout = cx.has_new_layout();
            self.load_template(storage, template, layout)?;
        }
        for action in std::mem::take(&mut self.requests) {
            match action {
                LibraryAction::Paste(text) => {
                    let maze = text.parse().map_err(LibraryError::BadPaste)?;
                    warning = import(template, layout, &maze, &[])?;
                }
                LibraryAction::SetName(name) => self.name = name,
                LibraryAction::Save => self.save_as_name(storage, template, layout)?,
                LibraryAction::Load(path) => {
                    let (maze, order) = read_maze(storage, &path)?;
                    warning = import(template, layout, &maze, &order)?;
                }
            }
        }
        if is_listed {
            self.saved = storage.files_in(&self.mazes_folder());
            self.saved.retain(|path| *path != path.with_extension("order"));
        }
        if template.take_changed() {
            self.save_template(storage, template, layout)?;
        }
        Ok(warning)
    }

    fn load_template(
        &mut self,
        storage: &dyn Storage,
        template: &mut Template,
        layout: &Layout,
    ) -> Result<(), LibraryError> {
        self.template_file = TemplateFile::Writable;
        match read_maze(storage, &self.template_path()) {
            Ok((maze, order)) => {
                let fits = maze.points == layout.points()
                    && template.restore(layout, &maze, &order).is_ok();
                if !fits && !self.has_new_layout {
                    self.template_file = TemplateFile::OtherBoard;
                }
            }
            Err(FileError::NotFound(_)) => {}
            Err(error) => {
                self.template_file = TemplateFile::Unreadable;
                return Err(error.into());
            }
        }
        Ok(())
    }

    fn save_template(
        &mut self,
        storage: &dyn Storage,
        template: &Template,
        layout: &Layout,
    ) -> Result<(), LibraryError> {
        if self.template_file == TemplateFile::Unreadable {
            return Ok(());
        }
        if self.template_file == TemplateFile::OtherBoard {
            let mut paths =
                (1..).map(|number| self.maze_path(&format!("Earlier template {number}")));
            let free = paths.find(|path| !storage.exists(path)).expect("numbers do not end");
            let (maze, order) = read_maze(storage, &self.template_path())?;
            write_maze(storage, &free, &maze.to_string(), &order)?;
            self.template_file = TemplateFile::Writable;
        }
        write_maze(storage, &self.template_path(), &template.text(layout), template.cells())
    }

    fn save_as_name(
        &mut self,
        storage: &dyn Storage,
        template: &Template,
        layout: &Layout,
    ) -> Result<(), LibraryError> {
        let name = self.name.trim();
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || " -_".contains(c)) {
            return Err(LibraryError::BadName);
        }
        if is_device_name(name) {
            return Err(LibraryError::DeviceName);
        }
        let path = self.maze_path(name);
        if storage.exists(&path) {
            return Err(LibraryError::NameTaken);
        }
        write_maze(storage, &path, &template.text(layout), template.cells())?;
        self.name.clear();
        Ok(())
    }

    fn template_path(&self) -> PathBuf {
        self.folder.join(if self.has_new_layout { "versus-template.txt" } else { "template.txt" })
    }

    fn mazes_folder(&self) -> PathBuf {
        self.folder.join("mazes")
    }

    fn maze_path(&self, name: &str) -> PathBuf {
        self.mazes_folder().join(format!("{name}.txt"))
    }
}

/// Makes a maze the template. Returns a warning if it was designed for another route.
fn import(
    template: &mut Template,
    layout: &Layout,
    maze: &Maze,
    order: &[Cell],
) -> Result<Option<&'static str>, MazeMismatch> {
    template.import(layout, maze, order)?;
    Ok((maze.points != layout.points()).then_some("That maze was made for other checkpoints"))
}

/// Whether Windows treats a file of this name, with any extension, as a device. Such names are refused
/// on every system, since people share their mazes.
fn is_device_name(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let port = name.strip_prefix("COM").or(name.strip_prefix("LPT"));
    let is_port = |number: &str| number.parse().is_ok_and(char::is_numeric);
    ["CON", "PRN", "AUX", "NUL"].contains(&&*name) || port.is_some_and(is_port)
}

fn write_maze(
    storage: &dyn Storage,
    path: &Path,
    text: &str,
    order: &[Cell],
) -> Result<(), LibraryError> {
    let order: String = order.iter().map(|Cell { x, y }| format!("{x} {y}\n")).collect();
    storage.write(path, text.as_bytes(), Access::Shared)?;
    Ok(storage.write(&path.with_extension("order"), order.as_bytes(), Access::Shared)?)
}

/// Reads a maze and its build order, which may be partial or missing.
fn read_maze(storage: &dyn Storage, path: &Path) -> Result<(Maze, Vec<Cell>), FileError> {
    let maze = storage.read_text(path, MAX_FILE_BYTES)?.parse();
    let maze = maze.map_err(|error| FileError::in_file(path, error))?;
    let path = path.with_extension("order");
    let order = match storage.read_text(&path, MAX_FILE_BYTES) {
        Err(FileError::NotFound(_)) => Vec::new(),
        text => parse_order(&text?).map_err(|error| FileError::in_file(&path, error))?,
    };
    Ok((maze, order))
}

/// Parses a build order: one `column row` pair a line, typed or saved by a spreadsheet. Leading lines
/// without a digit are skipped as titles, but a header that puts the row first is an error.
fn parse_order(text: &str) -> Result<Vec<Cell>, BadOrderLine> {
    let text = gemlock_text::normalize_line_ends(text).to_lowercase();
    let mut cells = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let words = line.split(|c: char| c.is_whitespace() || ",;|\"".contains(c));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let is_title = cells.is_empty()
            && !line.contains(char::is_numeric)
            && !matches!(words[..], ["y" | "row", ..]);
        if words.is_empty() || is_title {
            continue;
        }
        let values: Result<Vec<u8>, _> = words.into_iter().map(str::parse).collect();
        let Ok(&[x, y]) = values.as_deref() else {
            return Err(BadOrderLine(number));
        };
        cells.push(Cell::new(x, y));
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::{BadOrderLine, Cell, parse_order};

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
            let error =
                parse_order(&format!("Title\r\n12 7\r\n{line}\r\n1 1")).unwrap_err().to_string();
            assert!(error.starts_with("line 3: expected a column"), "{line}: {error}");
        }
        assert!(parse_order("Title\nRow,Column\n7,12") == Err(BadOrderLine(2)));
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
