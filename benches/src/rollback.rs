//! Times one frame of one machine, with remote inputs that are twelve frames late.

use gemlock_core::{Choice, Input, MAX_SEATS, Seat};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::{Cache, Command, Happening, Priority, board, boards};
use serde_json::{Map, Value as Json};

use crate::competitors::{Careful, Floor, Ggrs, Stock, WholeSession};
use crate::scorecard::Scorecard;
use crate::{Competitor, DEPTH, IDLE, Inputs, MakeCompetitor, Workload, median, timed};

const FRAMES: usize = 240;
/// How many frames are timed for each figure, in as many passes as that takes.
const SAMPLES: usize = 1200;
/// The competitors take turns of this many frames. So each runs with warm caches, and other load on the
/// machine affects all alike.
const TURN_FRAMES: usize = 20;

const NAMES: [&str; 6] = ["gemlock", "floor", "careful", "stock", "session", "bevy"];
const TITLES: [&str; 6] = ["Gemlock", "Floor", "Careful", "Stock", "Session", "bevy_ggrs"];

pub(crate) fn report(card: &mut Scorecard, bevy: Option<MakeCompetitor>) {
    let (wave, building) = (Workload::late_wave(), Workload::late_build_phase());
    card.print_line(format_args!("\nOne frame in µs; {}", wave.description));
    card.print_line(format_args!(
        "  {:<28}{}",
        "Mispredicted",
        TITLES[..5 + usize::from(bevy.is_some())]
            .iter()
            .map(|title| format!("{title:>11}"))
            .collect::<String>()
    ));
    let mut row = |key: &str, title: &str, workload: &Workload, late: Vec<Inputs>| {
        let make = || {
            let mut competitors: Vec<Box<dyn Competitor>> = vec![
                Box::new(workload.timeline()),
                Box::new(Floor(Careful::new(workload.world()))),
                Box::new(Ggrs::new(Careful::new(workload.world()))),
                Box::new(Ggrs::new(Stock::new(workload.world()))),
                Box::new(WholeSession::new(workload, &late)),
            ];
            competitors.extend(bevy.map(|make| make(workload)));
            competitors
        };
        let times = time(workload, &late, make);
        card.print_line(format_args!(
            "  {title:<28}{}",
            times.iter().map(|us| format!("{us:>11.1}")).collect::<String>()
        ));
        let named =
            NAMES.iter().zip(&times).map(|(name, &us)| (format!("{name}_us"), Json::from(us)));
        card.record(key, named.collect::<Map<_, _>>());
        times
    };
    let one = row(
        "one_seat",
        "One seat, the busiest",
        &wave,
        priorities(&wave, |seat| seat == wave.busiest),
    );
    let seven =
        row("seven_seats", "Seven seats", &wave, priorities(&wave, |seat| seat != wave.local()));
    let none = row("no_rollback", "Nobody", &wave, priorities(&wave, |_| false));
    row("build", "A build, with its new route", &building, builds(&building));

    card.figure("vs_stock", "One seat: times as fast as stock ggrs", one[3] / one[0], 10.0..);
    card.figure("vs_careful", "One seat: times as fast as careful ggrs", one[2] / one[0], 5.0..);
    card.figure("vs_floor", "One seat: times the floor", one[0] / one[1], ..=2.5);
    if bevy.is_some() {
        card.figure(
            "vs_bevy",
            "One seat: a whole session, times as fast as bevy_ggrs",
            one[5] / one[4],
            20.0..,
        );
    }
    for (key, title, times) in
        [("seven_seats", "Seven seats", seven), ("no_rollback", "No rollback", none)]
    {
        let worst = [times[2] / times[0], times[3] / times[0]]
            .into_iter()
            .chain(times.get(5).map(|bevy| bevy / times[4]));
        let label = format!("{title}: times as fast as the fastest peer");
        card.figure(&format!("{key}_vs_fastest"), &label, worst.fold(f64::MAX, f64::min), 1.0..);
    }
}

/// On every frame, each of these seats gives a tower another priority.
pub(crate) fn priorities(workload: &Workload, is_late: impl Fn(Seat) -> bool) -> Vec<Inputs> {
    let world = workload.world();
    let inputs = |number: usize| {
        let (mut inputs, priority) = (IDLE, Priority::ALL[number % Priority::COUNT]);
        for (seat, board) in boards(&world).filter(|(seat, _)| is_late(*seat)) {
            inputs[seat.index()] =
                Input::command(&Command::SetPriority { at: board.towers[0].cell, priority });
        }
        inputs
    };
    (0..FRAMES).map(inputs).collect()
}

/// One seat places all its gems, on a frame each.
fn builds(workload: &Workload) -> Vec<Inputs> {
    let (mut world, seat) = (workload.world(), workload.busiest);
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
    accepted
}

/// Each competitor's median time for a frame, in µs. After a build, each also brings a cache of that board up to date, as
/// its window would. All must end on the same state.
pub(crate) fn time(
    workload: &Workload,
    late: &[Inputs],
    make: impl Fn() -> Vec<Box<dyn Competitor>>,
) -> Vec<f64> {
    let mut straight = workload.world();
    straight.listen();
    for inputs in late {
        straight.step(inputs);
        assert!(
            !straight.events().iter().any(|event| matches!(event.what, Happening::Refused(_))),
            "a command was refused"
        );
    }
    let behind = straight.image();
    (0..DEPTH).for_each(|_| straight.step(&IDLE));
    let is_building = late.len() < FRAMES;
    assert!(
        is_building || boards(&straight).all(|(_, board)| !board.creeps.is_empty()),
        "a board went idle"
    );

    let mut samples = vec![Vec::new(); MAX_SEATS];
    for _ in 0..if is_building { 3 } else { SAMPLES / FRAMES } {
        let mut competitors: Vec<_> = make()
            .into_iter()
            .map(|competitor| (competitor, Cache::new(straight.game())))
            .collect();
        for turn in late.chunks(TURN_FRAMES) {
            for ((competitor, cache), samples) in competitors.iter_mut().zip(&mut samples) {
                for inputs in turn {
                    let mut time = competitor.frame(inputs);
                    if is_building {
                        time += timed(|| {
                            cache.refresh(
                                competitor.world().game(),
                                board(competitor.world(), workload.busiest),
                            )
                        });
                    }
                    samples.push(time.as_secs_f64() * 1e6);
                }
            }
        }
        for (competitor, _) in &competitors {
            let is_ahead = competitor.world().frame() == straight.frame();
            assert!(
                competitor.world().image()
                    == if is_ahead { straight.image() } else { behind.clone() },
                "a peer has another state"
            );
        }
    }
    samples.into_iter().filter(|samples| !samples.is_empty()).map(median).collect()
}
