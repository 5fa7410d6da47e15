//! The benchmarks behind `docs/performance.md`. Run them with `benches/compare`.
//!
//! It is a library so that `benches/bevy`, which is outside the workspace, can add its peer.

mod card;
mod memory;
mod peers;
#[cfg(feature = "pictures")]
mod picture;
mod program;
mod rollback;
mod seek;
mod stress;
mod stretch;
mod workload;

use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use clap::{Parser, ValueEnum};

use self::card::Card;
pub use self::peers::{DEPTH, IDLE, Inputs, Peer, timed};
pub use self::workload::Workload;

/// Time Gemlock beside its peers, and hold the figures against their targets
#[derive(Parser)]
struct Arguments {
    /// Also time bevy_ggrs, which takes some minutes to build
    #[arg(long)]
    bevy: bool,
    /// Run only these parts [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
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

/// In the order in which they run. Memory is first, since it is read off this process.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Memory,
    Rollback,
    Stress,
    Program,
    Seek,
    #[cfg(feature = "pictures")]
    Picture,
}

/// Makes a peer that stands at a workload's frame.
pub type MakePeer = fn(&Workload) -> Box<dyn Peer>;

/// The program `compare-bevy`: the rollbacks with one more peer, as a card for `compare` to take in.
pub fn run_with(bevy: MakePeer) {
    let mut card = Card::new(false);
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
    let mut card = Card::new(!arguments.json);
    for &part in Part::value_variants() {
        match part {
            _ if !arguments.only.is_empty() && !arguments.only.contains(&part) => {}
            Part::Memory => memory::report(&mut card),
            Part::Rollback if arguments.bevy => {
                let output = Command::new(arguments.builds.join("compare-bevy"))
                    .stderr(Stdio::inherit())
                    .output();
                card.take_in(
                    serde_json::from_slice(&output.expect("it was built").stdout)
                        .expect("it has run to its end"),
                );
            }
            Part::Rollback => rollback::report(&mut card, None),
            Part::Stress => stress::report(&mut card),
            Part::Program => program::report(&mut card, &arguments.builds.join("gemlock")),
            Part::Seek => seek::report(&mut card),
            #[cfg(feature = "pictures")]
            Part::Picture => picture::report(&mut card),
        }
    }
    card.finish()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
