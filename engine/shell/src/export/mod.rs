//! `replay export`: a replay as a video, or as statistics.

mod statistics;
mod video;

use std::path::PathBuf;

use gemlock_cli::{BudgetArguments, Error, ReplayFile, Status, terminal};
use serde_json::Value as Json;

use crate::{Interface, Titles};

/// Turn a replay into a video, or into each player's statistics
#[derive(Debug, clap::Args)]
#[command(after_help = "A video needs ffmpeg.\n\nExamples:\n  \
    gemlock replay export match.replay --out statistics.csv\n  \
    gemlock replay export match.replay --from 12:30 --to 13:00 --camera 3 --out leak.mp4")]
pub struct Export {
    /// The replay
    file: PathBuf,
    /// X.mp4, X.mkv or X.webm for a video, X.csv or X.json for statistics. Statistics replace
    /// earlier ones. No other file is replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The frame or time to start at [default: the first]
    #[arg(long, value_name = "N")]
    from: Option<String>,
    /// The frame or time to stop at [default: the last]
    #[arg(long, value_name = "N")]
    to: Option<String>,
    #[command(flatten)]
    video: video::VideoOptions,
    #[command(flatten)]
    budget: BudgetArguments,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Export {
    /// Writes the file. A replay that is cut short or damaged is exported as far as it goes, with a
    /// warning and the status that `replay state` gives.
    pub fn run(self, titles: &Titles) -> Result<Status, Error> {
        let file = self.budget.open(&self.file)?;
        (titles.table.find_for(&file)?.front.export)(&self, file)
    }
}

pub(crate) fn run<I: Interface>(command: &Export, file: ReplayFile) -> Result<Status, Error> {
    let (from, to) =
        (file.frame(command.from.as_deref().or(Some("0")))?, file.frame(command.to.as_deref())?);
    if from > to {
        return Err(Error::new(format_args!(
            "--from is frame {from}, which is after --to, frame {to}"
        )));
    }
    let (out, extension) =
        (&command.out, command.out.extension().unwrap_or_default().to_ascii_lowercase());
    let (noun, (count, status)) = match extension.to_str().unwrap_or_default() {
        kind @ ("csv" | "json") => {
            ("row", statistics::write::<I::Commentator>(&file, from..=to, out, kind)?)
        }
        kind @ ("mp4" | "mkv" | "webm") => {
            // The viewer that is filmed has no budget of its own, and plays the whole replay first.
            let mut playback = file.playback::<I::Game>()?;
            playback.advance_to(file.replay().frames());
            file.check_budget(playback.mismatch())?;
            ("picture", command.video.write::<I>(&file, from..=to, out, kind)?)
        }
        _ => {
            return Err(Error::in_file(
                out,
                "give a name that ends in .mp4, .mkv, .webm, .csv or .json",
            ));
        }
    };
    if command.json {
        let mut json = serde_json::json!({ "out": out.to_string_lossy(), "from": from, "to": to });
        json[format!("{noun}s")] = Json::from(count);
        terminal::print_json(&json)
    } else {
        terminal::print(&format!(
            "Wrote {} to {}\n",
            terminal::count(count, noun),
            terminal::escape(out.display())
        ))
    }?;
    Ok(status)
}
