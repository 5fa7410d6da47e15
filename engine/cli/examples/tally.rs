//! All the headless commands for two games that the `gemlock` binary does not have:
//!
//! ```sh
//! cargo run -p gemlock-cli --example tally -- simulate --game shared-tally
//! ```

use std::process::ExitCode;

use clap::Parser;
use gemlock_cli::{Command, Games, Run};
use gemlock_core::test_games::{SharedTally, SplitTally};

/// Plays the engine's test games.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let games = Games::of::<SplitTally>().and::<SharedTally>();
    gemlock_cli::exit(Arguments::parse().command.run(&games))
}
