use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Peer;

#[test]
fn a_frame_parses_from_a_number_or_a_time() {
    assert_eq!(Frame::parse("22500", 30), Ok(Frame(22_500)));
    assert_eq!(Frame::parse(" 12:30 ", 30), Ok(Frame(22_500)));
    assert_eq!(Frame::parse("90:00", 30), Ok(Frame(162_000)));
    assert_eq!(Frame::parse("1:02:03", 60), Ok(Frame(223_380)));
}

#[test]
fn text_that_is_no_frame_is_refused() {
    for text in ["", "-1", "1.5", "12:60", "1:60:00", "1:2:3:4", "12:", "4294967295:00"] {
        assert!(Frame::parse(text, 30).is_err(), "{text}");
    }
}

#[test]
fn a_frame_prints_as_match_time() {
    assert_eq!(Frame(22_529).clock(30), "12:30");
    assert_eq!(Frame(223_380).clock(60), "1:02:03");
}

#[test]
fn a_payload_packs_a_value_and_reads_it_back() {
    let command = Command::pack(&(7_u8, 300_u16)).unwrap();
    assert_eq!(command.as_bytes(), [7, 0xac, 2]);
    assert_eq!(command.unpack(), Some((7_u8, 300_u16)));
}

#[test]
fn bytes_that_are_no_value_read_as_none() {
    let command = Command::from_bytes(&[7, 8]).unwrap();
    assert_eq!(command.unpack::<u8>(), None);
    assert_eq!(command.unpack::<[u8; 3]>(), None);
}

#[test]
fn a_payload_refuses_what_does_not_fit() {
    assert_eq!(Held::pack(&[1_u8; 31]).unwrap().as_bytes(), [1; 31]);
    assert_eq!(Held::pack(&[1_u8; 32]), Err(PayloadError(31)));
    assert_eq!(Command::pack(&vec![1_u8; 253]).unwrap().as_bytes().len(), 255);
    assert_eq!(Command::from_bytes(&[1; 256]), Err(PayloadError(255)));
}

#[test]
fn a_command_that_packs_to_nothing_is_still_a_command() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Fire;
    assert_eq!(Input::command(&Fire).command.unpack(), Some(Fire));
    assert_eq!(Command::EMPTY.unpack::<Fire>(), None);
    assert_eq!(Command::from_bytes(&[7, 0]).unwrap().unpack::<u8>(), None);
}

#[test]
fn predicts_held_controls_and_no_command() {
    let held = Held::pack(&3_u8).unwrap();
    let input = Input { held, ..Input::command(&9_u8) };
    assert_eq!(input.predict_next(), Input { held, ..Input::IDLE });
    assert_eq!(Input::ABSENT.predict_next(), Input::ABSENT);
}

#[test]
fn the_log_returns_every_frame_and_stores_only_the_changes() {
    let holding = Input { held: Held::pack(&5_u8).unwrap(), ..Input::IDLE };
    let click = Input::command(&300_u32);
    let call = vec![MatchRecord::PauseCall { peer: Peer(1) }];
    let mut frames = vec![([click, holding], vec![]), ([click, holding], call)];
    frames.extend(vec![([Input::ABSENT, holding], vec![]); 10_000]);
    frames.push(([Input::IDLE, Input::IDLE], vec![]));
    let (mut log, mut cursor) = (InputLog::new(2), Cursor::new(2));
    frames.iter().for_each(|(inputs, records)| log.push(inputs, records));
    for (inputs, records) in &frames {
        cursor.read(log.bytes()).unwrap();
        assert_eq!((&cursor.inputs[..], &cursor.records), (&inputs[..], records));
    }
    assert_eq!(cursor.read(log.bytes()), None);
    assert!(log.bytes().len() < 60, "{}", log.bytes().len());
}

#[test]
fn a_frame_with_more_records_than_a_replay_holds_is_malformed() {
    let reads = |count| {
        let mut log = InputLog::new(1);
        log.push(&[Input::IDLE], &vec![MatchRecord::PauseCall { peer: Peer(0) }; count]);
        Cursor::new(1).read(log.bytes()).is_some()
    };
    assert_eq!([16_384, 16_385].map(reads), [true, false]);
}

fn holding(bytes: &[u8]) -> Input {
    Input { held: Held::from_bytes(bytes).unwrap(), ..Input::IDLE }
}

fn run_of(frames: &[Input]) -> Vec<u8> {
    let (mut run, mut encoder) = (Vec::new(), RunEncoder::new(1));
    frames.iter().for_each(|input| encoder.push(&mut run, [input].into_iter(), &[]));
    run
}

/// Stored replays depend on these bits, which `docs/replay-format.md` derives.
#[test]
fn a_run_has_the_documented_bits() {
    let run = run_of(&[Input::IDLE, holding(&[5]), holding(&[6]), Input::command(&3_u8)]);
    let bits: String = run.iter().map(|byte| format!("{:08b}", byte.reverse_bits())).collect();
    let expected =
        ["010 1 0 1 1 1 0 010 10100000 1", "1 1 1 1 01 1", "1 1 0 1 010 11000000 1 0 1 1"];
    assert_eq!(bits.trim_end_matches('0'), expected.concat().replace(' ', ""));
}

#[test]
fn a_stick_that_glides_takes_a_byte_a_frame_and_noise_little_more_than_its_own_bytes() {
    let glide = |frame: u32| holding(&[(frame * 7) as u8, (frame * frame / 16) as u8, 1]);
    assert!(run_of(&(0..600).map(glide).collect::<Vec<_>>()).len() < 750);
    let mut rng = crate::Rng::new(1, 1);
    let noise = |_| holding(&[(); 31].map(|()| rng.next_u32() as u8));
    assert!(run_of(&(0..600).map(noise).collect::<Vec<_>>()).len() <= 600 * 34);
}

#[test]
fn a_frame_that_would_outgrow_its_run_leaves_the_run_as_it_was() {
    let (first, mut run) = (holding(&[1, 2]), Vec::new());
    let encoder = RunEncoder::new(1).push_within(&mut run, [&first].into_iter(), 6).unwrap();
    assert!(encoder.push_within(&mut run, [&holding(&[9; 4])].into_iter(), 6).is_none());
    assert_eq!(run, run_of(&[first]));
}

#[test]
fn pages_and_cursors_start_at_any_frame() {
    let input = |frame: u32| holding(&frame.wrapping_mul(0x9e37_79b9).to_le_bytes());
    let mut log = InputLog::new(1);
    (0..10_000).for_each(|frame| log.push(&[input(frame)], &[]));
    for frame in [0, 4095, 4096, 4097, 9999] {
        let (std::ops::Range { start: first, end }, page) = log.page(Frame(frame), 1);
        assert_eq!((first.0, end.0), (frame / 4096 * 4096, 10_000.min(first.0 + 4096)));
        assert!(page.len() < log.bytes().len() / 2);
        let mut cursor = Cursor::at(Frame(Frame(frame) - first), page, 1).unwrap();
        cursor.read(page).unwrap();
        assert_eq!(cursor.inputs, [input(frame)]);
    }
    assert!(Cursor::at(Frame(10_001), log.bytes(), 1).is_none());
}

/// A step of one seat's input: nothing new, a nudge of each held byte, or any new input.
fn next_input() -> impl Strategy<Value = (Vec<i8>, Option<Input>)> {
    let bytes = |most| prop::collection::vec(any::<u8>(), 0..=most);
    let fresh = (any::<bool>(), bytes(31), prop_oneof![Just(Vec::new()), bytes(255)]).prop_map(
        |(present, held, command)| Input {
            present,
            command: Command::from_bytes(&command).unwrap(),
            ..holding(&held)
        },
    );
    let nudges = prop_oneof![
        Just(Vec::new()),
        prop::collection::vec(-3_i8..4, 31),
        prop::collection::vec(any::<i8>(), 0..31)
    ];
    (nudges, prop::option::weighted(0.1, fresh))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(128)
    })]

    #[test]
    fn a_growing_log_gives_back_any_inputs(
        steps in prop::collection::vec(prop::array::uniform2(next_input()), 1..200),
    ) {
        let (mut log, mut cursor, mut inputs) = (InputLog::new(2), Cursor::new(2), [Input::IDLE; 2]);
        for step in steps {
            for (input, (nudges, fresh)) in inputs.iter_mut().zip(step) {
                let mut held = input.held.as_bytes().to_vec();
                held.iter_mut().zip(nudges).for_each(|(byte, by)| *byte = byte.wrapping_add_signed(by));
                *input = fresh.unwrap_or(Input { present: input.present, ..holding(&held) });
            }
            log.push(&inputs, &[]);
            prop_assert_eq!(cursor.read(log.bytes()), Some(()));
            prop_assert_eq!(&cursor.inputs, &inputs);
        }
    }

    #[test]
    fn what_is_read_from_any_bytes_can_be_written_again(run in prop::collection::vec(any::<u8>(), 0..200)) {
        let (mut decoder, mut inputs, mut records) = (RunDecoder::default(), [Input::IDLE; 2], Vec::new());
        let (mut log, mut cursor) = (InputLog::new(2), Cursor::new(2));
        while decoder.frames() < 300 && decoder.read(&run, &mut inputs, &mut records).is_some() {
            log.push(&inputs, &records);
            cursor.read(log.bytes());
            prop_assert_eq!((&cursor.inputs[..], &cursor.records), (&inputs[..], &records));
        }
    }
}

#[test]
fn payloads_are_equal_by_their_bytes_whatever_lies_past_them() {
    for len in 0..12 {
        let mut shortened = Held::from_bytes(&[7; 31]).unwrap();
        shortened.resize(len).unwrap();
        assert_eq!(shortened, Held::from_bytes(&vec![7; len]).unwrap());
        assert_ne!(shortened, Held::from_bytes(&vec![7; len + 1]).unwrap());
        for differing in 0..len {
            let mut other = shortened;
            other.resize(len).unwrap()[differing] = 6;
            assert_ne!(shortened, other);
        }
    }
}
