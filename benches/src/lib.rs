//! The benchmarks behind `docs/performance.md`. Run them with `benches/compare`.
//!
//! It is a library so that `benches/bevy`, which is outside the workspace, can add its competitor.

mod action;
mod collision;
mod competitors;
mod heat;
mod long_match;
mod memory;
mod program;
#[cfg(feature = "pictures")]
mod rendering;
mod rollback;
mod scorecard;
mod script;
mod seek;
#[path = "../../docs/examples/shooter/src/shooter/mod.rs"]
mod shooter;
mod stress;
mod workload;

use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use clap::{Parser, ValueEnum};
use gemlock_core::{Game, World};
use gemlock_gemtd::GemTd;

pub use self::competitors::{Competitor, timed};
use self::scorecard::Scorecard;
pub use self::script::{DEPTH, Inputs, Script, Tick};
use self::workload::Workload;

/// Time Gemlock beside its peers, and hold the figures against their targets
#[derive(Parser)]
struct Arguments {
    /// Also time bevy_ggrs, which takes some minutes to build
    #[arg(long)]
    bevy: bool,
    /// Run only these parts [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Benchmark>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Where the release builds are
    #[arg(long, value_name = "FOLDER")]
    builds: PathBuf,
    /// The part `memory` runs the program again with this
    #[arg(long, hide = true)]
    session_memory: Option<u32>,
}

/// The benchmarks, in the order in which they run.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    Memory,
    Rollback,
    Stress,
    Action,
    Collision,
    Program,
    Seek,
    #[cfg(feature = "pictures")]
    Picture,
}

/// Makes the competitors of a crate that is built only on request. Each starts from `world`, and plays
/// the script's opening.
pub trait Guest {
    /// For Gem TD.
    fn gem_td(&self, world: World<GemTd>, script: &Script) -> Box<dyn Competitor<GemTd>>;

    /// For the shooter, whose image starts with the bodies of its space.
    fn shooter<G: Game>(&self, world: World<G>, script: &Script) -> Box<dyn Competitor<G>>;
}

/// Stands for a guest where there is none.
enum Nobody {}

impl Guest for Nobody {
    fn gem_td(&self, _: World<GemTd>, _: &Script) -> Box<dyn Competitor<GemTd>> {
        match *self {}
    }

    fn shooter<G: Game>(&self, _: World<G>, _: &Script) -> Box<dyn Competitor<G>> {
        match *self {}
    }
}

/// The program `compare-bevy`: runs the rollback benchmark with one more competitor, and prints its
/// scorecard as JSON for `compare` to merge.
pub fn run_with(bevy: &impl Guest) {
    let mut card = Scorecard::new(false);
    rollback::report(&mut card, Some(bevy));
    println!("{}", serde_json::json!(card));
}

/// The program `compare`.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    if let Some(minutes) = arguments.session_memory {
        println!("{}", memory::of_session(minutes));
        return ExitCode::SUCCESS;
    }
    let mut card = Scorecard::new(!arguments.json);
    for &part in Benchmark::value_variants() {
        match part {
            _ if !arguments.only.is_empty() && !arguments.only.contains(&part) => {}
            Benchmark::Memory => memory::report(&mut card),
            Benchmark::Rollback if arguments.bevy => {
                let output = Command::new(arguments.builds.join("compare-bevy"))
                    .stderr(Stdio::inherit())
                    .output();
                card.merge(
                    serde_json::from_slice(&output.expect("it was built").stdout)
                        .expect("it has run to its end"),
                );
            }
            Benchmark::Rollback => rollback::report(&mut card, None::<&Nobody>),
            Benchmark::Stress => stress::report(&mut card),
            Benchmark::Action => action::report(&mut card),
            Benchmark::Collision => collision::report(&mut card),
            Benchmark::Program => program::report(&mut card, &arguments.builds.join("gemlock")),
            Benchmark::Seek => seek::report(&mut card),
            #[cfg(feature = "pictures")]
            Benchmark::Picture => rendering::report(&mut card),
        }
    }
    card.finish()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
