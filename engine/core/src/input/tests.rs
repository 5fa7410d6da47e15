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
    assert_eq!(Held::pack(&[1_u8; 8]), Err(PayloadError(7)));
    assert_eq!(Held::from_bytes(&[1; 8]), Err(PayloadError(7)));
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
    assert_eq!(log.bytes().len(), 8 + 7 + 8 + 4 + 6 + 7 + 7);
}

#[test]
fn a_frame_with_more_records_than_a_replay_holds_is_malformed() {
    let reads = |count| {
        let mut log = InputLog::new(1);
        log.push(&[], &vec![MatchRecord::PauseCall { peer: Peer(0) }; count]);
        Cursor::new(1).read(log.bytes()).is_some()
    };
    assert_eq!([16_384, 16_385].map(reads), [true, false]);
}
