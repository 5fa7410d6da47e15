//! Gemlock's headless commands, for any game. `docs/cli.md` is their reference.
//!
//! A program lists its games and hands over:
//!
//! ```no_run
//! # use gemlock_core::test_games::SharedTally as MyGame;
//! use clap::Parser;
//! use gemlock_cli::{Command, Games, Run};
//!
//! #[derive(Parser)]
//! struct Arguments {
//!     #[command(subcommand)]
//!     command: Command,
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     gemlock_cli::exit(Arguments::parse().command.run(&Games::of::<MyGame>()))
//! }
//! ```
//!
//! To add commands, flatten [`Command`] into an enum of your own with `#[command(flatten)]`. To add
//! some under `replay`, flatten [`ReplayCommand`] likewise and use `Command<YourReplayCommand>`.
//! Everything else that is public here is what such commands are built from.

mod arguments;
mod desync;
mod drive;
mod games;
pub mod logging;
#[cfg(feature = "online")]
mod online;
#[cfg(feature = "relay-server")]
mod relay;
mod replay;
mod rules;
mod simulate;
mod spectate;
mod standings;
mod status;
pub mod terminal;

pub use arguments::MatchArguments;
pub use desync::{DesyncCommand, Illustrate, Illustration};
pub use drive::Drive;
pub use games::Games;
pub use gemlock_runtime::{Error, MatchOptions, ReplayFile, RulesText, Storage, parse_choice};
pub use gemlock_store::{Disk, OutputFile};
#[cfg(feature = "online")]
pub use online::{Host, Join, ShowKey, write_result};
#[cfg(feature = "relay-server")]
pub use relay::ServeRelay;
pub use replay::{BudgetArguments, PlayInTerminal, ReplayCommand};
pub use rules::RulesCommand;
pub use simulate::Simulate;
#[cfg(feature = "online")]
pub use spectate::Broadcast;
pub use spectate::Watch;
pub use status::{Status, exit};

/// A command whose arguments have been parsed.
pub trait Run {
    /// Does the work and prints the result.
    fn run(self, games: &Games) -> Result<Status, Error>;
}

/// The commands that every game gets. `R` is the set of commands under `replay`.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum Command<R: clap::Subcommand = ReplayCommand> {
    /// Play a whole match of bots without a window, then verify its replay
    Simulate(Simulate),
    /// Open a lobby for an online match, and print its invite
    #[cfg(feature = "online")]
    Host(Box<Host>),
    /// Join an online match, or take your seat in one back
    #[cfg(feature = "online")]
    Join(Join),
    /// Watch a replay, a broadcast or a running match
    Watch(Watch),
    /// Publish a running match as static files, for any web server
    #[cfg(feature = "online")]
    Broadcast(Broadcast),
    /// Run a relay, through which players reach each other over the internet
    #[cfg(feature = "relay-server")]
    Relay(ServeRelay),
    /// Print your public key, for a roster
    #[cfg(feature = "online")]
    Key(ShowKey),
    /// Work on replay files
    #[command(subcommand, after_help = "Example:\n  gemlock replay verify match.replay")]
    Replay(R),
    /// Find the frame, the field and the peer of a desync
    #[command(subcommand, after_help = "Example:\n  gemlock desync explain match.desync")]
    Desync(DesyncCommand),
    /// List, print and check rulesets
    #[command(subcommand, after_help = "Example:\n  gemlock rules show standard > mine.toml")]
    Rules(RulesCommand),
    /// Let another program play every seat, one JSON request a line
    Drive(Drive),
}

impl<R: clap::Subcommand + Run> Run for Command<R> {
    fn run(self, games: &Games) -> Result<Status, Error> {
        self.run_with(games, R::run)
    }
}

impl<R: clap::Subcommand> Command<R> {
    /// Like [`Run::run`], for commands under `replay` that need more than the games.
    pub fn run_with(
        self,
        games: &Games,
        run_replay: impl FnOnce(R, &Games) -> Result<Status, Error>,
    ) -> Result<Status, Error> {
        match self {
            Self::Simulate(command) => command.run(games),
            #[cfg(feature = "online")]
            Self::Host(command) => command.run(games),
            #[cfg(feature = "online")]
            Self::Join(command) => command.run(games),
            Self::Watch(command) => command.run(games),
            #[cfg(feature = "online")]
            Self::Broadcast(command) => command.run(games),
            #[cfg(feature = "relay-server")]
            Self::Relay(command) => command.run(games),
            #[cfg(feature = "online")]
            Self::Key(command) => command.run(games),
            Self::Replay(command) => run_replay(command, games),
            Self::Desync(command) => command.run(games),
            Self::Rules(command) => command.run(games),
            Self::Drive(command) => command.run(games),
        }
    }
}
