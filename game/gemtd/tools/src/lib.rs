//! The commands that only Gem TD has.

mod balance;
mod chances;
mod maze;

pub use balance::Balance;
pub use chances::FitChances;
use gemlock_cli::{Error, Games, Run, Status};
pub use maze::PlanMaze;

/// Gem TD's own commands, to be flattened into a program's.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum GemTdCommand {
    /// Play many seeded Gem TD bot matches, and check the figures against their targets
    Balance(Balance),
    /// Fit the coach's chances of winning on bot matches, and test them on others
    FitChances(FitChances),
    /// Measure the path through a maze that is drawn as text
    Maze(PlanMaze),
}

impl Run for GemTdCommand {
    fn run(self, games: &Games) -> Result<Status, Error> {
        match self {
            Self::Balance(command) => command.run(games),
            Self::FitChances(command) => command.run(games),
            Self::Maze(command) => command.run(games),
        }
    }
}
