//! Tug: a tug of war in Gemlock's window. `docs/rendering.md` explains the traits that it implements.

mod rules;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use gemlock_cli::Run;
use gemlock_shell::{Play, Render, Titles, Views};

use crate::view::{TugInterface, TugView};

/// Tug. With no command, it opens the window
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(Play),
    Render(Render),
    #[command(flatten)]
    Engine(gemlock_cli::Command),
}

fn main() -> ExitCode {
    let (titles, views) = (Titles::of::<TugInterface>(), Views::of::<TugView>());
    gemlock_cli::exit(match Arguments::parse().command {
        None => titles.menu(),
        Some(Command::Play(command)) => titles.play(command),
        Some(Command::Render(command)) => command.run(&views),
        Some(Command::Engine(command)) => command.run(views.games()),
    })
}
