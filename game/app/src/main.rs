//! The `gemlock` program: the list of games, and little else.

use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, Parser, Subcommand};
use gemlock_cli::{Error, Run, Status};
use gemlock_descent_tools::DescentCommand;
use gemlock_descent_view::{DescentInterface, DescentView};
use gemlock_frontier_view::{FrontierInterface, FrontierView};
use gemlock_gemtd_tools::GemTdCommand;
use gemlock_gemtd_view::{GemTdInterface, GemTdView};
use gemlock_shell::{Titles, Views};

macro_rules! version {
    () => {
        concat!(env!("CARGO_PKG_VERSION"), " (", env!("GEMLOCK_COMMIT"), ")")
    };
}

fn views() -> Views {
    Views::of::<GemTdView>().and::<FrontierView>().and::<DescentView>()
}

fn titles() -> Titles {
    Titles::of::<GemTdInterface>().and::<FrontierInterface>().and::<DescentInterface>()
}

static LONG_VERSION: LazyLock<String> = LazyLock::new(|| {
    use gemlock_core::{desync::Report, replay};
    let (replay, report, protocol) =
        (replay::FORMAT_VERSION, Report::FORMAT_VERSION, gemlock_net::lobby::PROTOCOL_VERSION);
    let revisions: Vec<_> =
        views().games().revisions().map(|(game, revision)| format!("{game} {revision}")).collect();
    format!(
        "{}\nformats: replay {replay}, report {report}, protocol {protocol}\nrules: {}",
        version!(),
        revisions.join(", ")
    )
});

/// Three games on a deterministic rollback, lockstep and replay engine
#[derive(Parser)]
#[command(
    version = version!(),
    long_version = LONG_VERSION.as_str(),
    after_help = "With no command, it opens the game.\n\nExample:\n  gemlock simulate"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "a program has one")]
enum Command {
    #[command(flatten)]
    Engine(gemlock_shell::Command),
    #[command(flatten)]
    GemTd(GemTdCommand),
    /// Check Descent's rules in real play, or print its economy
    #[command(subcommand, after_help = "Example:\n  gemlock descent check --floors 7")]
    Descent(DescentCommand),
    /// Print the script that completes commands in a shell
    #[command(
        after_help = "Example:\n  gemlock completions bash > ~/.local/share/bash-completion/completions/gemlock"
    )]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn print_completions(shell: clap_complete::Shell) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "gemlock", &mut script);
    gemlock_cli::terminal::print(&String::from_utf8_lossy(&script)).map(|()| Status::Fine)
}

fn main() -> ExitCode {
    gemlock_core::desync::Build::declare(concat!("gemlock ", version!()));
    gemlock_cli::exit(match Arguments::parse().command {
        None => titles().menu(),
        Some(Command::Engine(command)) => command.run(titles(), &views()),
        Some(Command::GemTd(command)) => command.run(views().games()),
        Some(Command::Descent(command)) => command.run(views().games()),
        Some(Command::Completions { shell }) => print_completions(shell),
    })
}
