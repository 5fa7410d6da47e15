//! The `gemlock` program: the list of games, and little else.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use gemlock_cli::{Error, Games, ReplayCommand, Run, Status, terminal};
use gemlock_gemtd_tools::GemTdCommand;
use gemlock_gemtd_view::GemTdView;
use gemlock_shell::{Render, Views};

fn views() -> Views {
    Views::of::<GemTdView>()
}

/// Gem Tower Defense on a deterministic rollback, lockstep and replay engine
#[derive(Parser)]
#[command(version, after_help = "Example:\n  gemlock simulate")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Engine(gemlock_cli::Command<Replay>),
    #[command(flatten)]
    GemTd(GemTdCommand),
}

#[derive(Subcommand)]
enum Replay {
    #[command(flatten)]
    Headless(ReplayCommand),
    Render(Render),
}

impl Run for Replay {
    fn run(self, games: &Games) -> Result<Status, Error> {
        match self {
            Self::Headless(command) => command.run(games),
            Self::Render(command) => command.run(&views()),
        }
    }
}

fn main() -> ExitCode {
    gemlock_cli::exit(match Arguments::parse().command {
        Some(Command::Engine(command)) => command.run(views().games()),
        Some(Command::GemTd(command)) => command.run(views().games()),
        None => {
            terminal::print(&Arguments::command().render_help().to_string()).map(|()| Status::Fine)
        }
    })
}
