//! Every command of a program that has a window.

use gemlock_cli::{Command as Headless, Error, Games, Run, Status};

use crate::{Export, Play, Render, Titles, Views};

/// The headless commands, and those that open the window or draw. Flatten it into an enum of your own
/// to add more.
#[derive(Debug, clap::Subcommand)]
#[allow(missing_docs, reason = "clap would show a comment in place of the command's own help")]
pub enum Command {
    Play(Play),
    #[command(flatten)]
    Engine(Headless<ReplayCommand>),
}

/// The commands under `replay`.
#[derive(Debug, clap::Subcommand)]
#[allow(missing_docs, reason = "clap would show a comment in place of the command's own help")]
pub enum ReplayCommand {
    #[command(flatten)]
    Headless(gemlock_cli::ReplayCommand),
    Render(Render),
    Export(Export),
}

impl Command {
    /// Does the work. `host`, `join` and `watch` open the window, unless they are given `--headless`.
    pub fn run(self, titles: Titles, views: &Views) -> Result<Status, Error> {
        let command = match self {
            Self::Play(command) => return titles.play(command),
            Self::Engine(command) => command,
        };
        match command {
            #[cfg(feature = "online")]
            Headless::Host(command) if !command.is_headless() => titles.host(*command),
            #[cfg(feature = "online")]
            Headless::Join(command) if !command.is_headless() => titles.join(command),
            Headless::Watch(command) if !command.is_headless() => titles.watch(&command),
            command => command.run_with(views.games(), |replay, games: &Games| match replay {
                ReplayCommand::Headless(command) => command.run(games),
                ReplayCommand::Render(command) => command.run(views),
                ReplayCommand::Export(command) => command.run(&titles),
            }),
        }
    }
}
