//! The `desync` commands.

mod bisect;
mod diff;
mod page;
mod recorded;
mod reports;
mod synctest;
mod wording;

use std::path::PathBuf;

use gemlock_core::desync::{self, Divergence, ExplainError, Explanation, Report};
use gemlock_core::replay::Replay;
use gemlock_core::{Game, Peer, Peers, Setup};

pub use self::page::{Illustrate, Illustration};
use crate::{Disk, Error, Games, ReplayFile, Run, Status, terminal};

/// The commands under `desync`. Each exits with 1 if it finds a difference, and 0 if there is none.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum DesyncCommand {
    /// Judge the reports of a desync by playing the match again: the frame, the fields, and who is wrong
    #[command(after_help = "Example:\n  gemlock desync explain seat-0.desync --html bug.html")]
    #[non_exhaustive]
    Explain {
        /// Reports or folders of them. Each holds the state dumps of all peers that its writer could reach
        #[arg(value_name = "REPORT", required = true)]
        reports: Vec<PathBuf>,
        /// The match's replay, whose signatures show who repaired itself [default: the one beside
        /// each report]
        #[arg(long, value_name = "FILE")]
        replay: Option<PathBuf>,
        /// How the result is given
        #[command(flatten)]
        output: Output,
    },
    /// Compare two reports, two replays, or two outputs of `replay hashes`
    #[command(after_help = "Example:\n  gemlock desync diff seat-0.desync seat-5.desync")]
    #[non_exhaustive]
    Diff {
        /// The file whose values are `a`
        a: PathBuf,
        /// The file whose values are `b`
        b: PathBuf,
        /// How the result is given
        #[command(flatten)]
        output: Output,
    },
    /// Find the first frame and field on which this build and another disagree
    #[command(
        after_help = "Examples:\n  gemlock desync bisect match.replay --with old/gemlock\n  \
        gemlock desync bisect match.replay --with 'qemu-aarch64 -L /usr/aarch64-linux-gnu ./gemlock'"
    )]
    #[non_exhaustive]
    Bisect {
        /// The replay that both play
        file: PathBuf,
        /// The other program, or a command line that starts it
        #[arg(long, value_name = "OTHER_BINARY")]
        with: PathBuf,
        /// How the result is given
        #[command(flatten)]
        output: Output,
    },
    /// Play a replay or bots while rolling back and restoring on every frame, to find what a step
    /// takes from outside the state
    Synctest(synctest::Synctest),
}

/// How a `desync` command gives its result.
#[derive(Debug, clap::Args)]
pub struct Output {
    /// Print every field of a long difference
    #[arg(long)]
    all: bool,
    /// Also write one page for a bug report, with both states drawn
    #[arg(long, value_name = "X.html")]
    html: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

type Explain = fn(&[Report], &[Replay], Option<[Peer; 2]>) -> Result<Explanation, ExplainError>;

/// The generic `desync` code, instantiated for one game.
pub(crate) struct DesyncFunctions {
    explain: Explain,
    compare_replays: fn([&Replay; 2], [&str; 2]) -> Option<Divergence>,
    bisect: fn(&ReplayFile, &bisect::OtherBuild) -> Result<Conclusion, Error>,
    synctest: fn(&synctest::Synctest, Option<&ReplayFile>) -> Result<Conclusion, Error>,
}

impl DesyncFunctions {
    pub(crate) fn of<G: Game>() -> Self {
        Self {
            explain: desync::explain_with_replays::<G>,
            compare_replays: desync::compare_replays::<G>,
            bisect: bisect::run::<G>,
            synctest: synctest::run::<G>,
        }
    }
}

/// What a command found. Its texts may hold users' text, and are not escaped.
#[derive(Default)]
struct Conclusion {
    /// Why this machine may itself be the wrong one. It is shown before all else.
    warning: Option<String>,
    setup: Option<Setup>,
    finding: Option<Divergence>,
    /// The peers whose state this machine rebuilt.
    agrees_with: Peers,
    /// The peers whose state differs from the rebuilt one.
    differs_from: Peers,
    /// Each peer that sent a state dump, and its build.
    builds: Vec<(Peer, String)>,
    remarks: Vec<String>,
}

impl Run for DesyncCommand {
    fn run(self, games: &Games) -> Result<Status, Error> {
        let (Self::Explain { output, .. }
        | Self::Diff { output, .. }
        | Self::Bisect { output, .. }
        | Self::Synctest(synctest::Synctest { output, .. })) = &self;
        let page = output.html.as_deref().map(page::check_path).transpose()?;
        let conclusion = self.conclude(games)?;
        if output.json {
            terminal::print_json(&conclusion.to_json())
        } else {
            terminal::print(&conclusion.describe(games, output.all))
        }?;
        page.map(|file| file.write(conclusion.to_html(games).as_bytes())).transpose()?;
        Ok(if conclusion.finding.is_some() { Status::Failed } else { Status::Fine })
    }
}

impl DesyncCommand {
    fn conclude(&self, games: &Games) -> Result<Conclusion, Error> {
        match self {
            Self::Explain { reports, replay, .. } => {
                reports::explain(games, reports, replay.as_deref(), false)
            }
            Self::Diff { a, b, .. } => diff::run(games, [a, b]),
            Self::Bisect { file, with, .. } => {
                let file =
                    ReplayFile::open(&Disk, file)?.with_budget(gemlock_core::Work::UNLIMITED);
                (games.0.find_for(&file)?.front.desync.bisect)(
                    &file,
                    &bisect::OtherBuild::new(with)?,
                )
            }
            Self::Synctest(command) => {
                let file = command
                    .file
                    .as_deref()
                    .map(|path| ReplayFile::open(&Disk, path))
                    .transpose()?;
                let file = file.map(|file| file.with_budget(gemlock_core::Work::UNLIMITED));
                let chosen = || games.0.find(command.play.game.as_deref());
                let game = file.as_ref().map_or_else(chosen, |file| games.0.find_for(file))?;
                (game.front.desync.synctest)(command, file.as_ref())
            }
        }
    }
}
