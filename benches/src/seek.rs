//! Random seeks in long eight-player replays, and the memory that they take.

use std::ops::Bound::{self, Included, Unbounded};
use std::time::Instant;

use gemlock_core::replay::{Replay, ReplayWriter, SeekableReplay};
use gemlock_core::{Frame, MAX_SEATS, Rng, Seat, Simulation};
use gemlock_gemtd::{Cache, GemTd, boards};

use crate::card::Card;
use crate::stretch;

const SEEKS: usize = 2000;

pub(crate) fn report(card: &mut Card) {
    time(card, 60, Included(16.0));
    time(card, 600, Unbounded);
}

fn record(minutes: u32) -> Replay {
    let setup = stretch::setup(minutes);
    let mut simulation = Simulation::<GemTd>::new(&setup).expect("the setup is sound");
    let mut bots: Vec<_> = Seat::all(MAX_SEATS)
        .filter_map(|seat| stretch::bot(simulation.world().game(), seat))
        .collect();
    let mut writer = ReplayWriter::create(Vec::new(), &setup).expect("memory can be written");
    while simulation.world().frame() < stretch::frames(minutes) {
        assert!(!simulation.world().is_over(), "the match ended early");
        let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(simulation.world())).collect();
        writer.push(&inputs, &[], simulation.step(&inputs, &[])).expect("memory can be written");
    }
    let is_late = boards(simulation.world()).all(|(_, board)| board.towers.len() >= 70);
    assert!(is_late, "the match has not got far");
    let file = writer.finish(simulation.checkpoint(), &simulation.world().outcome());
    Replay::from_bytes(file.expect("memory can be written")).expect("it is sound")
}

/// A seek includes the caches of the simulation, and those that a view keeps of each board.
fn time(card: &mut Card, minutes: u32, most_ms: Bound<f64>) {
    let mut reel = SeekableReplay::<GemTd>::new(record(minutes)).expect("it is a match of Gem TD");
    let (started, mut most_bytes) = (Instant::now(), 0);
    while reel.index(|_, _| ()) {
        most_bytes = most_bytes.max(reel.keyframe_bytes());
    }
    let (indexing_s, mut rng) = (started.elapsed().as_secs_f64(), Rng::new(1, 1));
    assert_eq!(reel.mismatch(), None);
    let mut caches: Vec<_> = (0..MAX_SEATS).map(|_| Cache::new(reel.world().game())).collect();
    let seek = |_| {
        let (goal, started) = (Frame(rng.below(reel.indexed().0)), Instant::now());
        reel.seek(goal);
        boards(reel.world())
            .zip(&mut caches)
            .for_each(|((_, board), cache)| cache.refresh(reel.world().game(), board));
        std::hint::black_box(reel.hash());
        started.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<_> = (0..SEEKS).map(seek).collect();
    times.sort_by(f64::total_cmp);
    card.say(format_args!(
        "\nSeeking in {minutes} minutes of eight players, which end on an image of {} bytes",
        reel.newest().image().len()
    ));
    let key = |name| format!("{name}_{minutes}_minutes");
    card.figure(&key("indexing_s"), "Indexing, s", indexing_s, ..);
    card.figure(&key("seek_ms"), "A random seek, median ms", times[SEEKS / 2], ..);
    card.figure(
        &key("seek_p99_ms"),
        "A random seek, ms at the 99th percentile",
        times[SEEKS * 99 / 100],
        (Unbounded, most_ms),
    );
    card.figure(
        &key("keyframe_mb"),
        "Keyframes at their most, MB",
        most_bytes as f64 / 1e6,
        ..=128.0,
    );
}
