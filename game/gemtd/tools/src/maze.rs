//! `gemlock maze`: measures mazes with the game's own path finder.

use std::path::{Path, PathBuf};

use gemlock_cli::terminal::{self, escape};
use gemlock_cli::{Disk, Error, Games, OutputFile, Run, Status, Storage};
use gemlock_gemtd::map::{BlockedLeg, Distance, Leg, Maze};
use gemlock_gemtd_view::maze_scene;
use gemlock_viewer::Still;
use serde_json::{Value as Json, json};

/// Enough for the largest grid in UTF-16, with generous whitespace around its rows.
const MAX_FILE_BYTES: usize = 1 << 20;

/// The arguments of `gemlock maze`.
#[derive(Debug, clap::Args)]
#[command(after_help = "A grid has one row a line, and is at most 256 by 256 cells:\n  \
    .  free    #  blocked    S  start    1-9  checkpoints in order    E  exit\n\n\
    Examples:\n  gemlock maze spiral.txt --out spiral.png\n  gemlock maze a.txt b.txt --json")]
pub struct PlanMaze {
    /// The grids
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also draw the one maze and its path
    #[arg(long, value_name = "X.png")]
    out: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Run for PlanMaze {
    fn run(self, _: &Games) -> Result<Status, Error> {
        if self.out.is_some() && self.files.len() > 1 {
            return Err(Error::new("--out draws one maze: give one file"));
        }
        let open = |path| OutputFile::new(path, "png", Still::is_png);
        let output = self.out.as_deref().map(open).transpose()?;
        let (mut status, mut entries) = (Status::Fine, Vec::new());
        for file in &self.files {
            let name = file.to_string_lossy();
            let maze = match read(file) {
                Ok(maze) => maze,
                Err(error) => {
                    terminal::error(&error);
                    status = Status::Unusable;
                    entries.push(json!({ "file": name, "ok": false, "error": error.to_string() }));
                    continue;
                }
            };
            let solution = maze.solve();
            match &solution {
                Ok(legs) if self.json => {
                    let lengths: Vec<_> = legs.iter().map(|leg| in_cells(leg.length)).collect();
                    let length = in_cells(total_length(legs));
                    entries.push(
                        json!({ "file": name, "ok": true, "length": length, "legs": lengths }),
                    );
                }
                Ok(legs) => terminal::print(&describe(&name, &maze, legs))?,
                Err(blocked) => {
                    terminal::error(Error::in_file(file, blocked));
                    status = status.max(Status::Failed);
                    entries.push(blocked_entry(&name, blocked));
                }
            }
            if let Some(output) = &output {
                let scene = maze_scene(&maze, solution.as_deref().map_err(|&blocked| blocked));
                output.write(&Still::new(scene).into_png().map_err(Error::new)?)?;
            }
        }
        if self.json {
            terminal::print_json(&if self.files.len() == 1 {
                entries.remove(0)
            } else {
                entries.into()
            })?;
        }
        Ok(status)
    }
}

fn read(file: &Path) -> Result<Maze, Error> {
    Disk.read_text(file, MAX_FILE_BYTES)?.parse().map_err(|error| Error::in_file(file, error))
}

fn total_length(legs: &[Leg]) -> Distance {
    legs.iter().fold(Distance::default(), |sum, leg| sum + leg.length)
}

fn in_cells(length: Distance) -> f64 {
    length.thousandths() as f64 / 1000.0
}

fn describe(name: &str, maze: &Maze, legs: &[Leg]) -> String {
    let line = |(index, leg): (usize, &Leg)| {
        format!("  {} to {} {:>10}\n", maze.mark(index), maze.mark(index + 1), leg.length)
    };
    let lines: String = legs.iter().enumerate().map(line).collect();
    format!("{}: {} cells\n{lines}", escape(name), total_length(legs))
}

fn blocked_entry(name: &str, blocked: &BlockedLeg) -> Json {
    let leg = json!({ "index": blocked.index, "from": blocked.from, "to": blocked.to });
    json!({ "file": name, "ok": false, "blocked_leg": leg, "error": blocked.to_string() })
}
