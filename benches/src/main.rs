//! The benchmarks behind `docs/performance.md`. Run them with `benches/compare`.

mod picture;
mod rollback;
mod seek;
mod stock;
mod verify;
mod workload;

use std::process::ExitCode;

use clap::Parser;
use gemlock_renderer::Offscreen;
use gemlock_viewer::Effects;
use serde_json::json;

use self::picture::Sight;
use self::rollback::Late;
use self::workload::Workload;

const LEAST_VS_STOCK: f64 = 2.0;
const LEAST_VERIFY_SPEED: f64 = 1000.0;
const MOST_KB_PER_30_MINUTES: f64 = 100.0;
const MOST_SEEK_MS: f64 = 16.0;
const MOST_KEYFRAME_MB: f64 = 128.0;
const MOST_BUILD_MS: f64 = 1.0;
const MOST_DRAW_CALLS: u32 = 20;
const LEAST_PICTURES_A_SECOND: f64 = 30.0;

/// Time a rollback beside the stock ggrs recipe, the verifying of a replay, and the window's pictures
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
    let seeks = [60, 600].map(seek::time);
    let gpu = match Offscreen::new() {
        Ok(gpu) => gpu,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    };
    let adapter = gpu.gpu().0.adapter_info().name;
    let pictures = [
        ("Eight boards, low effects", Sight::AllBoards, Effects::Low),
        ("Eight boards, high effects", Sight::AllBoards, Effects::High),
        ("One board, low effects", Sight::OwnBoard, Effects::Low),
        ("One board, high effects", Sight::OwnBoard, Effects::High),
        ("Gliding, low effects", Sight::Gliding, Effects::Low),
    ]
    .map(|(name, sight, effects)| (name, picture::time(&gpu, &workload, sight, effects)));

    if arguments.json {
        let figures = |times: &rollback::Times| json!({ "gemlock_us": times.ours_us, "stock_us": times.stock_us, "vs_stock": times.ratio() });
        let picture = |(name, figures): &(_, picture::Figures)| {
            let picture::Figures { build_ms, build_while_painting_ms, draw_calls, per_second } =
                figures;
            json!({ "name": name, "build_ms": build_ms, "build_while_painting_ms": build_while_painting_ms,
                "draw_calls": draw_calls, "per_second": per_second })
        };
        let report = json!({
            "vs_stock": one.ratio(),
            "one_seat": figures(&one),
            "seven_seats": figures(&all),
            "no_rollback": figures(&none),
            "verify_times_real_time": replay.speed,
            "replay_kb_per_30_minutes": replay.kb_per_30_minutes,
            "seeks": seeks.iter().map(|it| json!({ "minutes": it.minutes, "indexing_s": it.indexing_s,
                "median_ms": it.median_ms, "p99_ms": it.p99_ms, "keyframe_mb": it.keyframe_mb })).collect::<Vec<_>>(),
            "adapter": adapter,
            "pictures": pictures.iter().map(picture).collect::<Vec<_>>(),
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
        for seek::Figures { minutes, indexing_s, median_ms, p99_ms, keyframe_mb } in &seeks {
            println!(
                "{minutes} minutes: indexed in {indexing_s:.1} s into {keyframe_mb:.0} MB at most; a seek takes {median_ms:.1} ms, and {p99_ms:.1} ms at the 99th percentile."
            );
        }
        println!("\nOn {adapter}:");
        println!(
            "{:<34}{:>10}{:>16}{:>12}{:>10}",
            "One picture", "Building", "While painting", "Draw calls", "A second"
        );
        for (name, figures) in &pictures {
            let picture::Figures {
                build_ms,
                build_while_painting_ms: cold_ms,
                draw_calls,
                per_second,
            } = figures;
            println!(
                "{name:<34}{build_ms:>7.2} ms{cold_ms:>13.2} ms{draw_calls:>12}{per_second:>10.0}"
            );
        }
    }

    let [(_, low), (_, high), ..] = &pictures;
    let targets = [
        (seeks[0].p99_ms <= MOST_SEEK_MS, format!("a seek in {MOST_SEEK_MS} ms")),
        (
            seeks.iter().all(|it| it.keyframe_mb <= MOST_KEYFRAME_MB),
            format!("{MOST_KEYFRAME_MB} MB of keyframes"),
        ),
        (
            low.build_ms.max(high.build_ms) <= MOST_BUILD_MS,
            format!("a picture built in {MOST_BUILD_MS} ms"),
        ),
        (high.draw_calls <= MOST_DRAW_CALLS, format!("{MOST_DRAW_CALLS} draw calls")),
        (
            low.per_second >= LEAST_PICTURES_A_SECOND,
            format!("{LEAST_PICTURES_A_SECOND} pictures a second"),
        ),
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
