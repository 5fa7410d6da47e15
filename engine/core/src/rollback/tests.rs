use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::test_games::{IDLE, SharedTally, SplitTally, Tally, commands};
use crate::*;

#[test]
fn a_late_input_simulates_only_its_own_part_again() {
    let mut timeline = Timeline::<SplitTally>::new(&SplitTally::setup(3, 1000)).unwrap();
    (0..12).for_each(|_| timeline.advance(&IDLE));
    assert!(!timeline.amend(Frame(0), &IDLE));
    assert!(timeline.amend(Frame(2), &commands([0, 9, 0])));
    timeline.settle();
    assert_eq!(timeline.resimulated_parts(), 10);
    assert_eq!(timeline.world().parts()[1].sums[1], 9);
}

#[test]
fn the_end_counts_only_once_it_is_confirmed() {
    let mut timeline = Timeline::<SplitTally>::new(&SplitTally::setup(3, 2)).unwrap();
    (0..5).for_each(|_| timeline.advance(&commands([1, 0, 0])));
    timeline.confirm(&[]);
    assert!(timeline.world().is_over() && !timeline.is_over());
    timeline.confirm(&[]);
    assert!(timeline.is_over());
    timeline.rewind_to_confirmed();
    assert_eq!((timeline.head(), timeline.world().parts()[0].sums[0]), (Frame(2), 2));
}

const WINDOW: u32 = prediction_window::<SplitTally>();

/// For each frame and seat: the input, and the number of frames by which it arrives late.
type LateInputs = Vec<[(Input, u32); 3]>;

fn late_inputs() -> impl Strategy<Value = LateInputs> {
    let input = prop_oneof![
        6 => Just(Input::IDLE),
        2 => (1_u32..1000).prop_map(|amount| Input::command(&amount)),
        1 => (1_u8..4).prop_map(|held| Input { held: Held::pack(&held).unwrap(), ..Input::IDLE }),
        1 => Just(Input::ABSENT),
    ];
    prop::collection::vec(prop::array::uniform3((input, 0..WINDOW)), 1..150)
}

fn rolling_back_equals_playing_straight<const SPLIT: bool>(log: &LateInputs) {
    let setup = Tally::<SPLIT>::setup(3, 1000);
    let mut straight = Simulation::<Tally<SPLIT>>::new(&setup).unwrap();
    let mut timeline = Timeline::<Tally<SPLIT>>::new(&setup).unwrap();
    let known = |frame: u32, now: u32| {
        log[frame as usize].map(|(input, delay)| (frame + delay <= now).then_some(input))
    };
    for now in 0..log.len() as u32 + WINDOW {
        for frame in timeline.confirmed().frame.0..timeline.head().0 {
            timeline.amend(Frame(frame), &known(frame, now).map(Option::unwrap_or_default));
        }
        if now < log.len() as u32 {
            timeline.advance(&known(now, now).map(Option::unwrap_or_default));
        }
        while timeline.confirmed().frame < timeline.head() {
            let [Some(a), Some(b), Some(c)] = known(timeline.confirmed().frame.0, now) else {
                break;
            };
            assert_eq!(timeline.confirm(&[]), straight.step(&[a, b, c], &[]));
        }
    }
    assert_eq!(timeline.confirmed().frame.0 as usize, log.len());
    assert_eq!(timeline.world().image(), straight.world().image());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(128)
    })]

    #[test]
    fn rolling_back_parts_equals_playing_straight(log in late_inputs()) {
        rolling_back_equals_playing_straight::<true>(&log);
    }

    #[test]
    fn rolling_back_one_world_equals_playing_straight(log in late_inputs()) {
        rolling_back_equals_playing_straight::<false>(&log);
    }

    #[test]
    fn an_image_continues_like_its_world(log in late_inputs(), cut in any::<prop::sample::Index>()) {
        let (before, after) = log.split_at(cut.index(log.len()));
        let play = |world: &mut World<SplitTally>, frames: &[[(Input, u32); 3]]| {
            frames.iter().for_each(|frame| world.step(&frame.map(|(input, _)| input)));
        };
        let mut straight = World::new(&SplitTally::setup(3, 1000)).unwrap();
        play(&mut straight, before);
        let mut restored = straight.with_image(straight.frame(), &straight.image()).unwrap();
        play(&mut straight, after);
        play(&mut restored, after);
        prop_assert_eq!(restored.image(), straight.image());
    }
}

fn updates<G: Game>(timeline: &mut Timeline<G>) -> Vec<(u32, G::Event, EventStatus)> {
    timeline.take_events().map(|it| (it.frame.0, it.event, it.status)).collect()
}

#[test]
fn a_rollback_cancels_and_predicts_only_the_events_that_it_changes() {
    use EventStatus::*;
    let mut timeline = Timeline::<SharedTally>::new(&SharedTally::setup(3, 100)).unwrap();
    timeline.listen();
    timeline.advance(&commands([5, 4, 0]));
    timeline.advance(&commands([6, 0, 0]));
    assert_eq!(updates(&mut timeline).len(), 3);
    timeline.amend(Frame(0), &commands([5, 0, 7]));
    timeline.confirm(&[]);
    assert_eq!(
        updates(&mut timeline),
        [(0, (Seat(1), 4), Cancelled), (0, (Seat(2), 7), Predicted)]
    );
    timeline.confirm_events(Frame(1));
    assert_eq!(
        updates(&mut timeline),
        [(0, (Seat(0), 5), Confirmed), (0, (Seat(2), 7), Confirmed)]
    );

    timeline.rewind_to_confirmed();
    timeline.advance(&commands([6, 0, 0]));
    assert_eq!(updates(&mut timeline), []);
    timeline.rewind_to_confirmed();
    timeline.cancel_events_from(Frame(1));
    assert_eq!(updates(&mut timeline), [(1, (Seat(0), 6), Cancelled)]);
}

#[test]
fn a_jump_to_a_fetched_state_cancels_the_events_before_it() {
    let setup = SharedTally::setup(3, 100);
    let mut elsewhere = Simulation::<SharedTally>::new(&setup).unwrap();
    let reached = *elsewhere.step(&IDLE, &[]);
    let mut timeline = Timeline::<SharedTally>::new(&setup).unwrap();
    timeline.listen();
    timeline.advance(&commands([5, 0, 0]));
    timeline.restore(&reached, &elsewhere.world().image()).unwrap();
    timeline.confirm_events(reached.frame);
    let statuses: Vec<_> = timeline.take_events().map(|update| update.status).collect();
    assert_eq!(statuses, [EventStatus::Predicted, EventStatus::Cancelled]);
}
