//! Reads and verifies the golden eight-player match, on one core.

use std::time::Instant;

use gemlock_core::replay::{Replay, verify};
use gemlock_gemtd::{GemTd, TICK_RATE};

use crate::median;

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../replays/versus-standard.replay");
const RUNS: usize = 5;

pub(crate) struct Figures {
    /// In multiples of real time.
    pub(crate) speed: f64,
    pub(crate) kb_per_30_minutes: f64,
    pub(crate) description: String,
}

pub(crate) fn time() -> Figures {
    let read =
        || Replay::from_bytes(std::fs::read(GOLDEN).expect("it is there")).expect("it is sound");
    let run = |_| {
        let start = Instant::now();
        let verdict = verify::<GemTd>(&read(), |_| ()).expect("it is a match of Gem TD");
        assert_eq!(verdict.mismatch, None);
        start.elapsed().as_secs_f64()
    };
    let (replay, taken_s) = (read(), median((0..RUNS).map(run).collect()));
    let (match_s, bytes) =
        (f64::from(replay.frames().0) / f64::from(TICK_RATE), replay.size_bytes());
    let clock = replay.frames().clock(TICK_RATE);
    Figures {
        speed: match_s / taken_s,
        kb_per_30_minutes: bytes as f64 / 1000.0 * 1800.0 / match_s,
        description: format!(
            "An eight-player replay of {clock} and {bytes} bytes took {taken_s:.2} s."
        ),
    }
}
