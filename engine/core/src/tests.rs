//! The world, the ledger and the timeline, on the test games.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::test_games::{SharedTally, SplitTally, Tally};
use crate::*;

fn commands(amounts: [u32; 3]) -> [Input; 3] {
    amounts.map(|amount| if amount == 0 { Input::IDLE } else { Input::command(&amount) })
}

const IDLE: [Input; 3] = [Input::IDLE; 3];

fn split_world() -> World<SplitTally> {
    World::new(&SplitTally::setup(3, 1000)).unwrap()
}

#[test]
fn a_message_arrives_thirty_frames_later_at_everyone_but_its_sender() {
    let mut world = split_world();
    let untouched = world.parts()[0].digest;
    world.step(&commands([0, 5, 0]));
    let sender = world.parts()[1].digest;
    let pending: Vec<_> = world.mail_for(PartId(2)).map(|(due, from, _)| (due, from)).collect();
    assert_eq!(pending, [(Frame(30), PartId(1))]);

    (1..30).for_each(|_| world.step(&IDLE));
    assert_eq!(world.parts()[0].digest, untouched);
    world.step(&IDLE);
    assert_ne!(world.parts()[0].digest, untouched);
    assert_eq!(world.parts()[2].digest, world.parts()[0].digest);
    assert_eq!(world.parts()[1].digest, sender);
    assert_eq!(world.mail_for(PartId(2)).count(), 0);
}

#[test]
fn events_are_those_of_the_last_step() {
    let mut world = split_world();
    world.listen();
    world.step(&commands([4, 0, 6]));
    assert_eq!(world.events(), [(Seat(0), 4), (Seat(2), 6)]);
    world.step(&IDLE);
    assert_eq!(world.events(), []);
}

#[test]
fn json_has_the_first_part_on_top_and_messages_in_flight() {
    let mut world = split_world();
    world.step(&commands([4, 0, 6]));
    let state = world.to_json();
    assert_eq!(state.pointer("/sums/0"), Some(&json!("4")));
    assert_eq!(state.pointer("/parts/1/commands/2"), Some(&json!(1)));
    let letter = json!([{"due": 30, "from": 2, "to": 255, "message": {"amount": 6}}]);
    assert_eq!(state.pointer("/parts/1/outbox"), Some(&letter));
}

#[test]
fn an_image_from_outside_is_checked() {
    let mut world = split_world();
    world.step(&commands([0, 0, 6]));
    let good = world.image();
    let refusal = |frame, bytes: &[u8]| world.with_image(Frame(frame), bytes).err();
    assert_eq!(refusal(1, &good), None);
    assert_eq!(refusal(1, &good[..good.len() - 1]), Some(ImageError::TooShort));
    assert_eq!(refusal(1, &[&good[..], &[0, 0]].concat()), Some(ImageError::TooLong(2)));
    let overdue = "part 2 cannot have sent what is in its outbox";
    assert_eq!(refusal(31, &good), Some(ImageError::Impossible(overdue.into())));

    let mut bad_flag = good.clone();
    bad_flag[120] = 2;
    let problem = "in over, 2 stands for none of false, true";
    assert_eq!(refusal(1, &bad_flag), Some(ImageError::Impossible(problem.into())));
}

#[test]
fn the_hash_is_blake3_of_the_padded_image() {
    let expected = |bytes: &[u8]| Hash(blake3::hash(bytes).into());
    assert_eq!(hash_image(&[7; 2048]), expected(&[7; 2048]));
    assert_eq!(hash_image(&[7; 2049]), expected(&[&[7; 2049][..], &[0; 6143]].concat()));
    assert_eq!(hash_image(&[7; 16_384]), expected(&[7; 16_384]));

    let mut simulation = Simulation::<SplitTally>::new(&SplitTally::setup(3, 1000)).unwrap();
    for inputs in [IDLE, commands([1, 0, 0]), IDLE, IDLE, commands([0, 2, 0])] {
        let hash = simulation.step(&inputs, &[]).hash;
        assert_eq!(hash, hash_image(&simulation.world().image()));
    }
}

#[test]
fn the_chains_tell_other_inputs_from_other_state() {
    let after = |setup: &Setup, inputs: [Input; 3], records: &[MatchRecord]| {
        let mut simulation = Simulation::<SharedTally>::new(setup).unwrap();
        simulation.step(&inputs, records);
        simulation.step(&IDLE, &[]).chains
    };
    let setup = SharedTally::setup(3, 1000);
    let plain = after(&setup, IDLE, &[]);
    let differs = |other: Chains| (other.log != plain.log, other.state != plain.state);

    let noise = Input { command: Command::from_bytes(&[0xff]).unwrap(), ..Input::IDLE };
    let chat = MatchRecord::Chat { seat: Seat(0), text: "gl hf".into() };
    assert_eq!(differs(after(&setup, [noise; 3], &[])), (true, false));
    assert_eq!(differs(after(&setup, IDLE, &[chat])), (true, false));
    assert_eq!(differs(after(&Setup { seed: 8, ..setup.clone() }, IDLE, &[])), (true, false));
    assert_eq!(differs(after(&setup, commands([1, 0, 0]), &[])), (true, true));
}

#[test]
fn the_state_chain_remembers_a_difference_that_healed() {
    let last = |frames| {
        let mut simulation =
            Simulation::<SharedTally>::new(&SharedTally::setup(3, frames)).unwrap();
        [(); 3].map(|()| *simulation.step(&IDLE, &[]))[2]
    };
    assert_eq!(last(1).hash, last(2).hash);
    assert_ne!(last(1).chains.state, last(2).chains.state);
}

#[test]
fn a_setup_that_cannot_be_played_says_why() {
    let setup = SplitTally::setup(3, 10);
    let refusal = |setup: Setup| World::<SplitTally>::new(&setup).err().unwrap().to_string();
    let cases = [
        (Setup { game: "chess".into(), ..setup.clone() }, "the game \"chess\", not split-tally"),
        (Setup { revision: 2, ..setup.clone() }, "made by a newer version"),
        (Setup { tick_rate: 60, ..setup.clone() }, "60 frames a second, but the game at 30"),
        (Setup { mode: "duel".into(), ..setup.clone() }, "no mode \"duel\"; the modes are count"),
        (Setup { players: Vec::new(), ..setup.clone() }, "players must be from 1 to 8, not 0"),
        (Setup { ruleset: "frames = 0".into(), ..setup.clone() }, "line 1: frames: expected"),
        (Setup { ruleset: "extends = 'standard'".into(), ..setup }, "unknown key `extends`"),
    ];
    for (setup, expected) in cases {
        let message = refusal(setup);
        assert!(message.contains(expected), "{message}");
    }
}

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

/// Each input becomes known so many frames after it was simulated on a guess.
type LateInputs = Vec<[(Input, u32); 3]>;

fn late_inputs() -> impl Strategy<Value = LateInputs> {
    let input = prop_oneof![
        6 => Just(Input::IDLE),
        2 => (1_u32..1000).prop_map(|amount| Input::command(&amount)),
        1 => (1_u8..4).prop_map(|held| Input { held: Held::pack(&held).unwrap(), ..Input::IDLE }),
        1 => Just(Input::ABSENT),
    ];
    prop::collection::vec(prop::array::uniform3((input, 0..PREDICTION_WINDOW)), 1..150)
}

fn rolling_back_equals_playing_straight<const SPLIT: bool>(log: &LateInputs) {
    let setup = Tally::<SPLIT>::setup(3, 1000);
    let mut straight = Simulation::<Tally<SPLIT>>::new(&setup).unwrap();
    let mut timeline = Timeline::<Tally<SPLIT>>::new(&setup).unwrap();
    let known = |frame: u32, now: u32| {
        log[frame as usize].map(|(input, delay)| (frame + delay <= now).then_some(input))
    };
    for now in 0..log.len() as u32 + PREDICTION_WINDOW {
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
        let mut straight = split_world();
        play(&mut straight, before);
        let mut restored = straight.with_image(straight.frame(), &straight.image()).unwrap();
        play(&mut straight, after);
        play(&mut restored, after);
        prop_assert_eq!(restored.image(), straight.image());
    }
}

#[test]
fn a_rollback_tells_the_late_commands_event_and_repeats_no_other() {
    let mut timeline = Timeline::<SharedTally>::new(&SharedTally::setup(3, 100)).unwrap();
    let (start, image) = (*timeline.confirmed(), timeline.world().image());
    timeline.listen();
    let [five, six, seven] = [5_u32, 6, 7].map(|amount| Input::command(&amount));
    timeline.advance(&[five, Input::IDLE, Input::IDLE]);
    timeline.advance(&[six, Input::IDLE, Input::IDLE]);
    timeline.amend(Frame(0), &[five, Input::IDLE, seven]);
    timeline.advance(&IDLE);
    let told = [(Frame(0), (Seat(0), 5)), (Frame(1), (Seat(0), 6)), (Frame(0), (Seat(2), 7))];
    assert_eq!(timeline.take_events().collect::<Vec<_>>(), told);
    timeline.restore(&start, &image).unwrap();
    timeline.advance(&[five, Input::IDLE, seven]);
    assert_eq!(timeline.take_events().count(), 0);
}
