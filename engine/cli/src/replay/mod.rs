//! The `replay` commands.

mod file;
mod info;
mod review;
mod signatures;
mod text;
mod verify;

use std::fmt::Write;
use std::path::PathBuf;

use gemlock_core::Game;
use gemlock_core::replay::Replay;
use gemlock_runtime::Recording;

pub use self::file::{BudgetArguments, PlayInTerminal};
pub(crate) use self::file::{Rebuild, rebuild, worst_problem};
pub(crate) use self::review::review;
#[cfg(feature = "online")]
pub(crate) use self::signatures::Signatures;
pub(crate) use self::text::{Script, build, dump};
pub(crate) use self::verify::verify_one;
use crate::{Disk, Error, Games, ReplayFile, Run, Status, Storage, terminal};

/// The commands under `replay`.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum ReplayCommand {
    /// Print a replay's setup, length and recorded result, without playing it
    #[command(after_help = "Example:\n  gemlock replay info match.replay")]
    #[non_exhaustive]
    Info {
        /// The replay
        file: PathBuf,
        /// Print one JSON value
        #[arg(long)]
        json: bool,
    },
    /// Rebuild matches from their inputs, and check every hash and the result
    #[command(
        after_help = "Exit codes: 0 verified, 1 damaged or not as recorded, 2 unreadable or over the budget, \
                            3 sound but cut short.\n\nExamples:\n  \
                            gemlock replay verify match.replay\n  \
                            gemlock replay verify league/ --rules standard --json"
    )]
    #[non_exhaustive]
    Verify {
        /// Replays, or folders to search for *.replay
        #[arg(value_name = "FILE|FOLDER", required = true)]
        paths: Vec<PathBuf>,
        /// Fail a match that was played under other rules than these
        #[arg(long, value_name = "NAME|FILE")]
        rules: Option<PathBuf>,
        /// Fail a match with a player or referee who is not in this file, or whose result is not
        /// certified and, if it has a referee, signed by them
        #[arg(long, value_name = "FILE")]
        roster: Option<PathBuf>,
        /// Exit as `git bisect run` expects: 1 if this build plays a replay otherwise than it was
        /// recorded, 125 if it cannot read one, and else 0
        #[arg(long)]
        bisect: bool,
        /// How much work it may take
        #[command(flatten)]
        budget: BudgetArguments,
        /// Print one JSON value
        #[arg(long)]
        json: bool,
    },
    /// Print each player's chance of winning over time, the turning points, and a coach's advice
    #[command(after_help = "Example:\n  gemlock replay review match.replay")]
    #[non_exhaustive]
    Review {
        /// The replay
        file: PathBuf,
        /// How much work it may take
        #[command(flatten)]
        budget: BudgetArguments,
        /// Print one JSON value
        #[arg(long)]
        json: bool,
    },
    /// Print the whole state at one frame, as JSON
    #[command(after_help = "Example:\n  gemlock replay state match.replay --frame 12:30")]
    #[non_exhaustive]
    State {
        /// The replay
        file: PathBuf,
        /// A frame number, or a time such as 12:30 [default: the last frame]
        #[arg(long, value_name = "N")]
        frame: Option<String>,
        /// How much work it may take
        #[command(flatten)]
        budget: BudgetArguments,
        /// Changes nothing: the state is always JSON
        #[arg(long)]
        json: bool,
    },
    /// Print each frame's number and state hash, from frame 0
    #[command(after_help = "Example:\n  gemlock replay hashes match.replay > hashes.txt")]
    #[non_exhaustive]
    Hashes {
        /// The replay
        file: PathBuf,
        /// How much work it may take
        #[command(flatten)]
        budget: BudgetArguments,
        /// Print one JSON list of the hashes
        #[arg(long)]
        json: bool,
    },
    /// Print the setup and the input log as text that can be edited
    #[command(after_help = "Example:\n  gemlock replay dump match.replay > match.txt")]
    #[non_exhaustive]
    Dump {
        /// The replay
        file: PathBuf,
    },
    /// Play such a text, and record it as a replay
    #[command(after_help = "Example:\n  gemlock replay build match.txt --out short.replay")]
    #[non_exhaustive]
    Build {
        /// What `replay dump` printed
        text: PathBuf,
        /// The replay to write; one that is already there is kept under a numbered name
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

impl Run for ReplayCommand {
    fn run(self, games: &Games) -> Result<Status, Error> {
        match self {
            Self::Info { file, json } => info::run(games, &ReplayFile::open(&Disk, &file)?, json),
            Self::Verify { paths, rules, roster, bisect, budget, json } => verify::run(
                games,
                &paths,
                rules.as_deref(),
                roster.as_deref(),
                budget,
                bisect,
                json,
            ),
            Self::Dump { file } => {
                let file = ReplayFile::open(&Disk, &file)?;
                (games.0.find_for(&file)?.front.dump)(&file)?;
                Ok(file.warn_of_problems(None))
            }
            Self::Build { text: path, out } => {
                if path.is_file() && Replay::is_replay(&Disk.read_start(&path, 16)?) {
                    return Err(Error::in_file(
                        &path,
                        "this is a replay: `replay dump` makes its text",
                    ));
                }
                let text = Disk.read_text(&path, text::MAX_BYTES)?;
                let text = gemlock_text::normalize_line_ends(&text);
                let script = Script::split(&path, &text)?;
                (script.game(games)?.front.build)(&script, &out)
            }
            Self::Review { file, budget, json } => {
                let file = budget.open(&file)?;
                (games.0.find_for(&file)?.front.review)(&file, json)
            }
            Self::State { file, frame, budget, json: _ } => {
                let file = budget.open(&file)?;
                (games.0.find_for(&file)?.front.print_state)(&file, frame.as_deref())
            }
            Self::Hashes { file, budget, json } => {
                let file = budget.open(&file)?;
                (games.0.find_for(&file)?.front.print_hashes)(&file, json)
            }
        }
    }
}

pub(crate) fn print_state<G: Game>(
    file: &ReplayFile,
    frame: Option<&str>,
) -> Result<Status, Error> {
    let (playback, status) = file.seek::<G>(file.frame(frame)?)?;
    terminal::print_json(&playback.world().to_json())?;
    Ok(status)
}

/// Hashes are printed in pieces of about this size.
const PIECE_BYTES: usize = 16 << 10;

pub(crate) fn print_hashes<G: Game>(file: &ReplayFile, json: bool) -> Result<Status, Error> {
    let mut playback = file.playback::<G>()?;
    let mut piece = String::from(if json { "[\n" } else { "" });
    loop {
        let (frame, hash) = (playback.checkpoint().frame, playback.checkpoint().hash);
        let is_last = !playback.advance();
        let _ = match json {
            true => writeln!(piece, "  \"{hash}\"{}", if is_last { "\n]" } else { "," }),
            false => writeln!(piece, "{frame} {hash}"),
        };
        if is_last || piece.len() >= PIECE_BYTES {
            if !terminal::stream(&piece)? || is_last {
                file.check_budget(playback.mismatch())?;
                return Ok(file.warn_of_problems(playback.mismatch()));
            }
            piece.clear();
        }
    }
}

/// Starts a replay at paths that the user may have named. Replays that are there are moved aside.
pub(crate) fn record_at(
    paths: &[PathBuf],
    setup: &gemlock_core::Setup,
) -> Result<Recording, Error> {
    paths.iter().try_for_each(|path| gemlock_store::replay_path::clear(path, terminal::warn))?;
    let recording = Recording::create(&Disk, paths, setup);
    recording.check().map(|()| recording)
}
