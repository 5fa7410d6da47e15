//! Random seeks in long eight-player replays, and the memory that they take.

use std::ops::Bound::{self, Included, Unbounded};
use std::time::Instant;

use gemlock_core::replay::{Replay, SeekableReplay};
use gemlock_core::{Frame, MAX_SEATS, Rng};
use gemlock_gemtd::{Cache, GemTd, boards};

use crate::long_match;
use crate::scorecard::Scorecard;
use crate::workload::Recorder;

const SEEKS: usize = 2000;

pub(crate) fn report(card: &mut Scorecard) {
    time(card, 60, Included(16.0));
    time(card, 600, Unbounded);
}

fn record(minutes: u32) -> Replay {
    let mut recorder = Recorder::new(long_match::setup(minutes), |game, seat| {
        long_match::bot(game, seat).expect("Gem TD has bots")
    });
    while recorder.world().frame() < long_match::frames(minutes) {
        recorder.step();
    }
    let is_late = boards(recorder.world()).all(|(_, board)| board.towers.len() >= 70);
    assert!(is_late, "the match has not got far");
    Replay::from_bytes(recorder.finish()).expect("it is valid")
}

/// A seek includes the caches of the simulation, and those that a view keeps of each board.
fn time(card: &mut Scorecard, minutes: u32, max_ms: Bound<f64>) {
    let mut replay =
        SeekableReplay::<GemTd>::new(record(minutes)).expect("it is a match of Gem TD");
    let (started, mut max_bytes) = (Instant::now(), 0);
    while replay.index(|_, _| ()) {
        max_bytes = max_bytes.max(replay.keyframe_bytes());
    }
    let (indexing_s, mut rng) = (started.elapsed().as_secs_f64(), Rng::new(1, 1));
    assert_eq!(replay.mismatch(), None);
    let mut caches: Vec<_> = (0..MAX_SEATS).map(|_| Cache::new(replay.world().game())).collect();
    let seek = |_| {
        let (goal, started) = (Frame(rng.below(replay.indexed().0)), Instant::now());
        replay.seek(goal);
        boards(replay.world())
            .zip(&mut caches)
            .for_each(|((_, board), cache)| cache.refresh(replay.world().game(), board));
        std::hint::black_box(replay.hash());
        started.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<_> = (0..SEEKS).map(seek).collect();
    times.sort_by(f64::total_cmp);
    card.print_line(format_args!(
        "\nSeeking in {minutes} minutes of eight players, which end on an image of {} bytes",
        replay.newest().image().len()
    ));
    let key = |name| format!("{name}_{minutes}_minutes");
    card.figure(&key("indexing_s"), "Indexing, s", indexing_s, ..);
    card.figure(&key("seek_ms"), "A random seek, median ms", times[SEEKS / 2], ..);
    card.figure(
        &key("seek_p99_ms"),
        "A random seek, ms at the 99th percentile",
        times[SEEKS * 99 / 100],
        (Unbounded, max_ms),
    );
    card.figure(
        &key("keyframe_mb"),
        "Keyframes at their most, MB",
        max_bytes as f64 / 1e6,
        ..=128.0,
    );
}
