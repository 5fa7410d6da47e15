//! Times one frame of one machine, with remote inputs that are twelve frames late.

use std::time::Duration;

use gemlock_core::{BotLevel, Choice, Game, Input, MAX_SEATS, Seat, World};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::{Cache, Command, GemTd, Happening, Priority, board, boards};
use serde_json::{Map, Value as Json};

use crate::competitors::Capture;
use crate::heat::{self, Field, Times};
use crate::scorecard::Scorecard;
use crate::script::IDLE;
use crate::shooter::Shooter;
use crate::workload::{Recorder, keyed};
use crate::{Competitor, DEPTH, Guest, Inputs, Script, Tick, Workload, timed};

/// The frames of a wave that are timed, and how often.
const FRAMES: usize = 240;
pub(crate) const PASSES: usize = 5;
/// A build phase has only five builds.
const BUILD_PASSES: usize = 15;
/// The shooter is timed for this long, after it has run for as long.
const ACTION_FRAMES: usize = 1200;
const ACTION_PASSES: usize = 3;

const COLUMNS: [&str; 7] = ["gemlock", "floor", "lean", "careful", "stock", "session", "bevy"];

pub(crate) fn report(card: &mut Scorecard, bevy: Option<&impl Guest>) {
    let (wave, building) = (Workload::late_wave(), Workload::late_build_phase());
    let (action, thumbs) = action();
    card.print_line(format_args!("\nOne frame in µs. Gem TD: {}", wave.description));
    card.print_line(format_args!("The shooter: {}", action.description));
    let titles = COLUMNS.map(|name| format!("{name:>10}")).concat();
    card.print_line(format_args!("  {:<28}{titles}", "Mispredicted"));

    let field = |workload: &Workload<_>, script: &_, capture: &Capture| {
        let mut field = heat::field(workload, script);
        field.push(("session", Box::new(capture.session())));
        field.extend(bevy.map(|bevy| ("bevy", bevy.gem_td(workload.world(), script))));
        field
    };
    let mut in_wave = |key, title, is_late: &dyn Fn(Seat) -> bool| {
        let script = priorities(&wave, is_late);
        let capture = Capture::of(&wave, &script);
        row(
            card,
            key,
            title,
            heat::time(&wave, &script, PASSES, || field(&wave, &script, &capture)),
        )
    };
    let (busiest, local) = (wave.busiest(), wave.local());
    let one = in_wave("one_seat", "One seat, the busiest", &|seat| seat == busiest);
    let seven = in_wave("seven_seats", "Seven seats", &|seat| seat != local);
    let none = in_wave("no_rollback", "Nobody", &|_| false);

    let script = builds(&building);
    let capture = Capture::of(&building, &script);
    let times = heat::time(&building, &script, BUILD_PASSES, || {
        WithView::around(field(&building, &script, &capture), building.busiest())
    });
    let build = row(card, "build", "A build, with its new route", times);

    // A session of the shooter sends on every second tick, so it cannot be made to do this work.
    let times = heat::time(&action, &thumbs, ACTION_PASSES, || {
        let mut field = heat::field(&action, &thumbs);
        field.extend(bevy.map(|bevy| ("bevy", bevy.shooter(action.world(), &thumbs))));
        field
    });
    let action = row(card, "action", "The shooter, seven seats", times);

    let mut at_least =
        |key, label: &str, ratio, target: f64| card.figure(key, label, ratio, target..);
    let vs = |times: &Times, peer| times[peer] / times["gemlock"];
    at_least("vs_stock", "One seat: times as fast as stock ggrs", vs(&one, "stock"), 25.0);
    at_least("vs_careful", "One seat: times as fast as careful ggrs", vs(&one, "careful"), 5.0);
    at_least("vs_lean", "One seat: times as fast as lean ggrs", vs(&one, "lean"), 5.0);
    for (key, peer, title, target) in
        [("session_vs_stock", "stock", "stock ggrs", 18.0), ("vs_bevy", "bevy", "bevy_ggrs", 20.0)]
    {
        if let Some(time) = one.get(peer) {
            let label = format!("One seat: a whole session, times as fast as {title}");
            at_least(key, &label, time / one["session"], target);
        }
    }
    at_least("build_vs_stock", "A build: times as fast as stock ggrs", vs(&build, "stock"), 10.0);
    at_least(
        "action_vs_stock",
        "The shooter: times as fast as stock ggrs",
        vs(&action, "stock"),
        3.0,
    );
    for (key, title, times, target) in [
        ("seven_seats_vs_fastest", "Seven seats", &seven, 1.0),
        ("no_rollback_vs_fastest", "No rollback", &none, 1.5),
        ("action_vs_fastest", "The shooter", &action, 1.0),
    ] {
        at_least(
            key,
            &format!("{title}: times as fast as the fastest peer"),
            vs_fastest(times),
            target,
        );
    }
    card.figure("vs_floor", "One seat: times the floor", 1.0 / vs(&one, "floor"), ..=2.5);
}

/// bevy_ggrs is a whole engine's way, so it is held against a whole session if there is one.
fn vs_fastest(times: &Times) -> f64 {
    let ggrs = ["lean", "careful", "stock"].map(|peer| times[peer] / times["gemlock"]);
    let bevy =
        times.get("bevy").map(|bevy| bevy / times.get("session").unwrap_or(&times["gemlock"]));
    ggrs.into_iter().chain(bevy).fold(f64::MAX, f64::min)
}

fn row(card: &mut Scorecard, key: &str, title: &str, times: Times) -> Times {
    let cell = |name| times.get(name).map(|us| format!("{us:.1}")).unwrap_or_default();
    let cells = COLUMNS.map(|name| format!("{:>10}", cell(name))).concat();
    card.print_line(format_args!("  {title:<28}{}", cells.trim_end()));
    let named = times.iter().map(|(name, &us)| (format!("{name}_us"), us.into()));
    card.record(key, named.collect::<Map<_, Json>>());
    times
}

/// On every frame, each of these seats gives a tower another priority.
pub(crate) fn priorities(workload: &Workload<GemTd>, is_late: impl Fn(Seat) -> bool) -> Script {
    let mut world = workload.world();
    world.listen();
    let inputs = |number: usize| {
        let (mut inputs, priority) = (IDLE, Priority::ALL[number % Priority::COUNT]);
        for (seat, board) in boards(&world).filter(|(seat, _)| is_late(*seat)) {
            inputs[seat.index()] =
                Input::command(&Command::SetPriority { at: board.towers[0].cell, priority });
        }
        world.step(&inputs);
        let is_refused = world.events().iter().any(|it| matches!(it.what, Happening::Refused(_)));
        assert!(!is_refused, "a command was refused");
        inputs
    };
    let frames = (0..FRAMES).map(inputs).collect();
    (0..DEPTH).for_each(|_| world.step(&IDLE));
    assert!(boards(&world).all(|(_, board)| !board.creeps.is_empty()), "a board went idle");
    Script::then_idle(workload.local(), frames)
}

/// One seat places all its gems, on a frame each.
fn builds(workload: &Workload<GemTd>) -> Script {
    let (mut world, seat) = (workload.world(), workload.busiest());
    let mut cells = world.game().layout().centre_first().to_vec().into_iter();
    let mut accepted = Vec::new();
    while board(&world, seat).player.lumber > 0 {
        let (cell, lumber): (Cell, _) =
            (cells.next().expect("there is room"), board(&world, seat).player.lumber);
        let mut inputs = IDLE;
        inputs[seat.index()] = Input::command(&Command::Build(cell));
        world.step(&inputs);
        accepted.extend((board(&world, seat).player.lumber < lumber).then_some(inputs));
    }
    Script::then_idle(workload.local(), accepted)
}

/// Eight bots in the shooter. Their sticks move in every frame, so every prediction is wrong.
fn action() -> (Workload<Shooter>, Script) {
    let mut recorder = Recorder::<Shooter>::new(keyed::<Shooter>("deathmatch"), |game, seat| {
        game.bot(seat, BotLevel::Normal, 1).expect("it has bots")
    });
    (0..ACTION_FRAMES).for_each(|_| _ = recorder.step());
    let workload = recorder.workload(|world| {
        format!("{} bodies, an image of {} bytes", world.state().space.len(), world.image().len())
    });
    let frames: Vec<Inputs> =
        (0..ACTION_FRAMES + DEPTH as usize).map(|_| recorder.step()).collect();
    let all_move = |[a, b]: &[Inputs; 2]| (0..MAX_SEATS).all(|seat| a[seat].held != b[seat].held);
    assert!(frames.array_windows().all(all_move), "a seat can be predicted");
    (workload, Script::new(Seat(0), frames))
}

/// A competitor that also brings a cache of one board up to date, as its window would after a build.
struct WithView {
    competitor: Box<dyn Competitor<GemTd>>,
    seat: Seat,
    cache: Cache,
}

impl WithView {
    fn around(field: Field<GemTd>, seat: Seat) -> Field<GemTd> {
        let wrap = |(name, competitor): (_, Box<dyn Competitor<GemTd>>)| {
            let cache = Cache::new(competitor.world().game());
            (name, Box::new(Self { competitor, seat, cache }) as _)
        };
        field.into_iter().map(wrap).collect()
    }
}

impl Competitor<GemTd> for WithView {
    fn frame(&mut self, tick: &Tick) -> Duration {
        let time = self.competitor.frame(tick);
        let world = self.competitor.world();
        time + timed(|| self.cache.refresh(world.game(), board(world, self.seat)))
    }

    fn world(&self) -> &World<GemTd> {
        self.competitor.world()
    }
}
