//! Shooter: eight players with twin sticks and shotguns in one arena, at 60 frames a second.
//! `docs/netcode.md` measures the netcode with it.

mod shooter;

use std::process::ExitCode;

use clap::Parser;
use gemlock_cli::{Games, Run};

/// A twin-stick shooter, with every command of the engine
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: gemlock_cli::Command,
}

fn main() -> ExitCode {
    gemlock_cli::exit(Arguments::parse().command.run(&Games::of::<shooter::Shooter>()))
}
