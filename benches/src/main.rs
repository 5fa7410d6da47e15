//! The benchmarks behind `docs/performance.md`. Run them with `benches/compare`.

mod rollback;
mod stock;
mod verify;
mod workload;

use std::process::ExitCode;

use clap::Parser;
use serde_json::json;

use self::rollback::Late;
use self::workload::Workload;

const LEAST_VS_STOCK: f64 = 2.0;
const LEAST_VERIFY_SPEED: f64 = 1000.0;
const MOST_KB_PER_30_MINUTES: f64 = 100.0;

/// Time a rollback beside the stock ggrs recipe, and the verifying of a replay
#[derive(Parser)]
struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let workload = Workload::late_wave();
    let [one, all, none] =
        [Late::OneSeat, Late::SevenSeats, Late::Nobody].map(|late| rollback::time(&workload, late));
    let replay = verify::time();

    if arguments.json {
        let figures = |times: &rollback::Times| json!({ "gemlock_us": times.ours_us, "stock_us": times.stock_us, "vs_stock": times.ratio() });
        let report = json!({
            "vs_stock": one.ratio(),
            "one_seat": figures(&one),
            "seven_seats": figures(&all),
            "no_rollback": figures(&none),
            "verify_times_real_time": replay.speed,
            "replay_kb_per_30_minutes": replay.kb_per_30_minutes,
        });
        println!("{report:#}");
    } else {
        println!("{}\n", workload.description);
        println!("{:<34}{:>10}{:>12}{:>8}", "One frame", "Gemlock", "Stock ggrs", "Ratio");
        let rows = [
            ("12-frame rollback, one seat", &one),
            ("12-frame rollback, seven seats", &all),
            ("No rollback", &none),
        ];
        for (name, times) in rows {
            println!(
                "{name:<34}{:>7.0} µs{:>9.0} µs{:>7.1}×",
                times.ours_us,
                times.stock_us,
                times.ratio()
            );
        }
        println!("\n{}", replay.description);
        println!(
            "Verified at {:.0}× real time; {:.1} kB for each 30 minutes.",
            replay.speed, replay.kb_per_30_minutes
        );
    }

    let targets = [
        (one.ratio() >= LEAST_VS_STOCK, format!("a rollback {LEAST_VS_STOCK}× as fast as stock")),
        (
            replay.speed >= LEAST_VERIFY_SPEED,
            format!("verifying at {LEAST_VERIFY_SPEED}× real time"),
        ),
        (
            replay.kb_per_30_minutes <= MOST_KB_PER_30_MINUTES,
            format!("{MOST_KB_PER_30_MINUTES} kB for 30 minutes"),
        ),
    ];
    let missed = targets.iter().filter(|(is_met, _)| !is_met);
    missed.clone().for_each(|(_, target)| eprintln!("Missed: {target}."));
    if missed.count() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
