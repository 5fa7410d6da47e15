//! The commands that only Descent has. They play on a profile of their own, and touch no file.

mod check;
mod economy;

use std::path::PathBuf;

use gemlock_cli::{Disk, Error, Games, MatchOptions, Run, Status};
use gemlock_core::Setup;
use gemlock_descent::Descent;

/// The commands under `descent`.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum DescentCommand {
    /// Walk down some floors, and check light, weight, supplies, the tree and the profile in real play
    Check(check::Check),
    /// Print what floors pay in experience, and what the tree costs
    Economy(economy::Economy),
}

/// What both commands take.
#[derive(Debug, clap::Args)]
struct SharedOptions {
    /// A ruleset's name or file [default: standard]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl SharedOptions {
    fn setup(&self, seed: u64) -> Result<Setup, Error> {
        MatchOptions { rules: self.rules.clone(), ..MatchOptions::default() }
            .setup::<Descent>(&Disk, seed)
    }
}

impl Run for DescentCommand {
    fn run(self, _: &Games) -> Result<Status, Error> {
        match self {
            Self::Check(command) => command.run(),
            Self::Economy(command) => command.run(),
        }
    }
}
