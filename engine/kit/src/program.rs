//! The whole `main` of a game.

use std::process::ExitCode;

use clap::{FromArgMatches, Subcommand};
use gemlock_cli::{Games, Run};
use gemlock_core::Game;

/// Runs the command line, with every command that needs no window. With no command, it lists them.
pub fn run_headless<G: Game>() -> ExitCode {
    let about = format!("{}, with no window", G::NAME);
    let command =
        parse::<G, gemlock_cli::Command>(|it| it.about(about).arg_required_else_help(true));
    gemlock_cli::exit(command.map_or(Ok(Default::default()), |it| it.run(&Games::of::<G>())))
}

/// Runs the command line. With no command, it opens the window at the game's menu.
#[cfg(feature = "window")]
pub fn run<V: gemlock_viewer::SimpleView>() -> ExitCode {
    run_with::<gemlock_viewer::Presented<V>, gemlock_viewer::Presented<V>>()
}

/// Like [`run`], for a game that has a [`View`](gemlock_viewer::View) and an
/// [`Interface`](gemlock_viewer::Interface) of its own.
#[cfg(feature = "window")]
pub fn run_with<V, I>() -> ExitCode
where
    V: gemlock_viewer::View,
    I: gemlock_viewer::Interface<Game = V::Game>,
{
    let titles = gemlock_shell::Titles::of::<I>();
    #[cfg(feature = "gamepad")]
    let titles = titles.with_gamepads(crate::gamepad::open);
    let about = format!("{}. With no command, it opens the window", I::TITLE);
    gemlock_cli::exit(match parse::<V::Game, gemlock_shell::Command>(|it| it.about(about)) {
        Some(command) => command.run(titles, &gemlock_shell::Views::of::<V>()),
        None => titles.menu(),
    })
}

/// Names the program after its game, and reads the command, if one is given. On wrong usage it exits.
fn parse<G: Game, C: Subcommand + FromArgMatches>(
    describe: impl FnOnce(clap::Command) -> clap::Command,
) -> Option<C> {
    gemlock_store::name_program(G::NAME);
    let version =
        format!("rules revision {}, on Gemlock {}", G::REVISION, env!("CARGO_PKG_VERSION"));
    gemlock_core::desync::Build::declare(format!("{} {version}", G::NAME).leak());
    let program = C::augment_subcommands(clap::Command::new(G::NAME)).version(version);
    let matches = fit_help::<G>(describe(program.long_about(None))).get_matches();
    matches.subcommand().map(|_| C::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))
}

/// Gives the examples in a command's help this program's name, and leaves out what is about other games.
fn fit_help<G: Game>(command: clap::Command) -> clap::Command {
    let is_foreign = |line: &str| {
        ["--game", "--mode", "--players", "--board"].iter().any(|it| line.contains(it))
    };
    let help = command.get_after_help().map(|help| {
        let help = help.to_string().replace("gemlock ", &format!("{} ", G::NAME));
        let kept = help.lines().filter(|line| !is_foreign(line)).collect::<Vec<_>>().join("\n");
        kept.trim_end_matches("Examples:").trim_end_matches("Example:").trim_end().to_owned()
    });
    let command = help.into_iter().fold(command, clap::Command::after_help);
    let hide_game =
        |option: clap::Arg| if option.get_id() == "game" { option.hide(true) } else { option };
    command.mut_args(hide_game).mut_subcommands(fit_help::<G>)
}
