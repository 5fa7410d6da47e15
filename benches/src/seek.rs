//! Random seeks in long eight-player replays, and the memory that they take.

use std::time::Instant;

use gemlock_core::replay::{Reel, Replay, ReplayWriter};
use gemlock_core::{BotLevel, Frame, Game, MAX_SEATS, Rng, Seat, Setup, Simulation};
use gemlock_gemtd::{Cache, GemTd, TICK_RATE, boards};

const SEEKS: usize = 2000;

pub(crate) struct Figures {
    pub(crate) minutes: u32,
    pub(crate) indexing_s: f64,
    pub(crate) median_ms: f64,
    pub(crate) p99_ms: f64,
    pub(crate) keyframe_mb: f64,
}

/// All eight live to the end. With no timer, the bots wait before each round for long enough to
/// stretch the match to its length.
fn record(minutes: u32) -> Replay {
    let frames = minutes * 60 * TICK_RATE;
    let rules = "extends = 'standard'\nround = { lives = 10_000, first_build_s = 0, build_s = 0, time_bank_s = 0 }";
    let setup = Setup::new::<GemTd>("versus", MAX_SEATS, 1).expect("Versus takes eight");
    let setup = setup.with_ruleset::<GemTd>("bench", rules).expect("the rules are sound");
    let mut simulation = Simulation::<GemTd>::new(&setup).expect("the setup is sound");
    let game = simulation.world().game();
    let mut bots: Vec<_> =
        Seat::all(MAX_SEATS).filter_map(|seat| game.bot(seat, BotLevel::Normal, 1)).collect();
    let frames_a_wave = frames / u32::from(game.rules().last_wave() - 2);
    let mut writer = ReplayWriter::create(Vec::new(), &setup).expect("memory can be written");
    while simulation.world().frame().0 < frames {
        let world = simulation.world();
        assert!(!world.is_over(), "the match ended at frame {}", world.frame());
        let is_early = |board: &gemlock_gemtd::state::Board| {
            board.phase() == gemlock_gemtd::state::Phase::Build
                && world.frame().0 < u32::from(board.player.round - 1) * frames_a_wave
        };
        let turn = |(bot, (_, board)): (&mut Box<dyn gemlock_core::Bot<GemTd>>, _)| {
            if is_early(board) { gemlock_core::Input::IDLE } else { bot.input(world) }
        };
        let inputs: Vec<_> = bots.iter_mut().zip(boards(world)).map(turn).collect();
        writer.push(&inputs, &[], simulation.step(&inputs, &[])).expect("memory can be written");
    }
    let file = writer.finish(simulation.checkpoint(), &simulation.world().outcome());
    Replay::from_bytes(file.expect("memory can be written")).expect("it is sound")
}

/// A seek includes the caches of the simulation, and those that a view keeps of each board.
pub(crate) fn time(minutes: u32) -> Figures {
    let mut reel = Reel::<GemTd>::new(record(minutes)).expect("it is a match of Gem TD");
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
    Figures {
        minutes,
        indexing_s,
        median_ms: times[SEEKS / 2],
        p99_ms: times[SEEKS * 99 / 100],
        keyframe_mb: most_bytes as f64 / 1e6,
    }
}
