//! Replays that are whole, cut short, damaged, forged or past a limit.

use crate::replay::block::Block;
use crate::replay::chunk::Chunk;
use crate::replay::*;
use crate::test_games::SplitTally;
use crate::*;

type Frames = Vec<(Vec<Input>, Vec<MatchRecord>)>;

/// A setup and 100 frames that use every field.
fn sample() -> (Setup, Frames) {
    let mut setup = SplitTally::setup(3, 100);
    setup.players[1] = Player { name: "Игрок 二".into(), key: Some(Key([9; 32])) };
    setup.start_data = vec![1, 2, 3];
    setup.referee = Some(Player { name: "Судья".into(), key: Some(Key([8; 32])) });
    let mut frames = vec![(vec![Input::IDLE; 3], Vec::new()); 100];
    let held = Held::pack(&2_u8).unwrap();
    (25..40).for_each(|frame| frames[frame].0[0].held = held);
    (70..100).for_each(|frame| frames[frame].0[1] = Input::ABSENT);
    for frame in [0, 29, 30, 31, 99] {
        frames[frame].0[2] = Input::command(&(1000 * frame as u32));
    }
    frames[30].1 = vec![
        MatchRecord::Chat { seat: Seat(2), text: "gg".into() },
        MatchRecord::Pause { peer: Peer(1), duration_ms: 4000 },
    ];
    frames[70].1 = vec![MatchRecord::Membership { epoch: 1, peers: vec![Peer(0), Peer(2)] }];
    (setup, frames)
}

/// Records what `played` gives, but logs `logged` and lets `alter` change the footer.
fn forge(setup: &Setup, played: &Frames, logged: &Frames, alter: fn(&mut Footer)) -> Vec<u8> {
    let mut simulation = Simulation::<SplitTally>::new(setup).unwrap();
    let mut writer = ReplayWriter::create(Vec::new(), setup).unwrap();
    for (played, logged) in played.iter().zip(logged) {
        writer.push(&logged.0, &logged.1, simulation.step(&played.0, &played.1)).unwrap();
    }
    let mut footer =
        Footer { last: *simulation.checkpoint(), outcome: simulation.world().outcome() };
    alter(&mut footer);
    writer.finish(&footer.last, &footer.outcome).unwrap()
}

fn record(setup: &Setup, frames: &Frames) -> Vec<u8> {
    forge(setup, frames, frames, |_| ())
}

fn sample_file() -> Vec<u8> {
    let (setup, frames) = sample();
    record(&setup, &frames)
}

fn read_log(replay: &Replay) -> Frames {
    let mut log = replay.log();
    std::iter::from_fn(|| log.next_entry().map(|e| (e.inputs.to_vec(), e.records.to_vec())))
        .collect()
}

fn mismatch(file: Vec<u8>) -> Option<Mismatch> {
    verify::<SplitTally>(&Replay::from_bytes(file).unwrap(), |_| ()).unwrap().mismatch
}

#[test]
fn a_replay_gives_back_its_setup_its_log_and_its_result() {
    let (setup, frames) = sample();
    let replay = Replay::read(sample_file().as_slice()).unwrap();
    assert_eq!((replay.setup(), replay.frames()), (&setup, Frame(100)));
    assert_eq!(read_log(&replay), frames);

    let Verdict { last, outcome, mismatch, .. } = verify::<SplitTally>(&replay, |_| ()).unwrap();
    assert_eq!((mismatch, outcome.ending), (None, Ending::Finished));
    assert_eq!((outcome.standings[0].seat, outcome.standings[0].score), (Seat(2), 189_000));
    assert_eq!(replay.tail(), &Tail::Complete(Footer { last, outcome }));
}

#[test]
fn verifying_stops_at_the_first_mismatch() {
    let (setup, played) = sample();
    let mut logged = played.clone();
    logged[40].0[0] = Input::command(&7_u32);
    let replay = Replay::from_bytes(forge(&setup, &played, &logged, |_| ())).unwrap();
    let Verdict { last, mismatch, .. } = verify::<SplitTally>(&replay, |_| ()).unwrap();
    assert_eq!(mismatch, Some(Mismatch::Log { good: Frame(30), bad: Frame(60) }));
    assert_eq!(last.frame, Frame(60));
}

#[test]
fn rebuilding_stops_where_its_budget_is_spent_and_never_passes_for_verified() {
    let replay = Replay::from_bytes(sample_file()).unwrap();
    let within =
        |budget| Playback::<SplitTally>::new(&replay).unwrap().with_budget(budget).verify(|_| ());
    let needed = within(Work::UNLIMITED).work;
    assert_eq!(within(needed).mismatch, None);
    let budget = Work(needed.0 / 2);
    let Verdict { last, mismatch, .. } = within(budget);
    assert_eq!(mismatch, Some(Mismatch::OverBudget { frame: last.frame, budget }));
    assert!((45..55).contains(&last.frame.0), "{}", last.frame);
}

#[test]
fn an_archive_is_reported_as_an_archive() {
    let tar = [&[b'a'; 257][..], b"ustar"].concat();
    for (start, kind) in
        [(&b"PK\x03\x04\x14"[..], "a zip"), (b"\x1f\x8b\x08", "a gzip"), (&tar, "a tar")]
    {
        let message = Replay::read(start).err().unwrap().to_string();
        assert!(message.starts_with(&format!("this is {kind} archive: unpack it")), "{message}");
    }
}

#[test]
fn a_match_of_no_frames_is_complete() {
    let file = record(&sample().0, &Vec::new());
    assert!(matches!(Replay::from_bytes(file.clone()).unwrap().tail(), Tail::Complete(_)));
    assert_eq!(mismatch(file), None);
}

#[test]
fn an_idle_second_costs_eighteen_bytes() {
    let setup = SplitTally::setup(8, 10_000);
    let size = |frames| record(&setup, &vec![(vec![Input::IDLE; 8], Vec::new()); frames]).len();
    assert_eq!(size(330) - size(300), 18);
}

#[test]
fn cut_at_any_byte_it_gives_its_whole_chunks() {
    let (file, (setup, frames)) = (sample_file(), sample());
    let header_len = header::write(&setup).len();
    let mut recovered = Vec::new();
    for len in 1..file.len() {
        match Replay::from_bytes(file[..len].to_vec()) {
            Err(error) => assert!(len < header_len && matches!(error, ReplayError::CutInHeader)),
            Ok(replay) => {
                assert_eq!(replay.tail(), &Tail::CutShort);
                assert_eq!(read_log(&replay), frames[..replay.frames().0 as usize]);
                assert_eq!(mismatch(file[..len].to_vec()), None);
                recovered.push(replay.frames().0);
            }
        }
    }
    assert_eq!(recovered.len(), file.len() - header_len);
    recovered.dedup();
    assert_eq!(recovered, [0, 30, 60, 90, 100]);
}

#[test]
fn any_byte_changed_to_any_value_is_damage() {
    let file = sample_file();
    for (offset, flip) in (0..file.len()).flat_map(|offset| (1..=255).map(move |f| (offset, f))) {
        let mut changed = file.clone();
        changed[offset] ^= flip;
        match Replay::from_bytes(changed) {
            Ok(replay) => assert!(matches!(replay.tail(), Tail::Damaged { .. }), "byte {offset}"),
            Err(error) => assert!(
                matches!(error, ReplayError::Foreign | ReplayError::DamagedHeader(_)),
                "byte {offset}: {error}"
            ),
        }
    }
}

#[test]
fn bytes_after_the_footer_are_damage_and_unwritten_zeros_are_a_cut() {
    let tail = |file: &[&[u8]]| Replay::from_bytes(file.concat()).unwrap().tail().clone();
    assert!(matches!(tail(&[&sample_file(), &[0]]), Tail::Damaged { .. }));
    assert_eq!(tail(&[&header::write(&sample().0), &[0; 4096]]), Tail::CutShort);
}

#[test]
fn empty_foreign_and_newer_files_say_which_they_are() {
    let message = |file: &[u8]| Replay::read(file).err().unwrap().to_string();
    assert_eq!(message(b""), "the file is empty");
    assert_eq!(message(b"\x89PNG\r\n\x1a\n"), "not a Gemlock replay");

    let mut newer = sample_file()[..14].to_vec();
    newer[8] = 3;
    newer.extend(crc32fast::hash(&newer).to_le_bytes());
    assert!(message(&newer).contains("format 3 and this build reads up to 2"));
}

#[test]
fn a_forgery_with_sound_checksums_does_not_verify() {
    let (setup, frames) = sample();
    let mut altered = frames.clone();
    altered[45].0[0] = Input::command(&1_u32);
    let log = Mismatch::Log { good: Frame(30), bad: Frame(60) };
    assert_eq!(mismatch(forge(&setup, &frames, &altered, |_| ())), Some(log));

    let forged = |alter| mismatch(forge(&setup, &frames, &frames, alter));
    assert_eq!(forged(|footer| footer.last.hash.0[31] ^= 1), Some(Mismatch::Footer));
    assert_eq!(forged(|footer| footer.outcome.standings.reverse()), Some(Mismatch::Outcome));

    let longer = [frames.clone(), frames].concat();
    assert_eq!(mismatch(record(&setup, &longer)), Some(Mismatch::PastTheEnd(Frame(100))));
}

#[test]
fn another_state_from_the_same_inputs_is_told_apart() {
    let setup = sample().0;
    let mut simulation = Simulation::<SplitTally>::new(&setup).unwrap();
    let mut writer = ReplayWriter::create(Vec::new(), &setup).unwrap();
    let mut reached = *simulation.step(&[Input::IDLE; 3], &[]);
    reached.chains.state.0[0] ^= 1;
    writer.push(&[Input::IDLE; 3], &[], &reached).unwrap();
    let file = writer.finish(&reached, &simulation.world().outcome()).unwrap();
    assert_eq!(mismatch(file), Some(Mismatch::State { good: Frame(0), bad: Frame(1) }));
}

fn with_chunks(
    format: u8,
    frames: u8,
    changes: &[u8],
    copies: usize,
) -> Result<Replay, ReplayError> {
    let mut header = header::write(&sample().0);
    header[8] = format;
    for end in [14, header.len() - 4] {
        let checksum = crc32fast::hash(&header[..end]).to_le_bytes();
        header[end..end + 4].copy_from_slice(&checksum);
    }
    let chunk = Block::Chunk(Chunk { frames, check: ChainCheck::default(), changes });
    Replay::from_bytes([header, chunk.to_bytes().unwrap().repeat(copies)].concat())
}

#[test]
fn in_format_1_held_controls_last_into_the_next_chunk() {
    let file = with_chunks(1, 2, &[1, 0x31, 1, 2, 1, 9], 2).unwrap();
    let holding = Input { held: Held::pack(&2_u8).unwrap(), ..Input::IDLE };
    let click = Input { held: holding.held, ..Input::command(&9_u8) };
    let inputs: Vec<_> = read_log(&file).iter().map(|(inputs, _)| inputs[1]).collect();
    assert_eq!(inputs, [Input::IDLE, click, holding, click]);
}

#[test]
fn malformed_changes_under_a_sound_checksum_are_damage() {
    let too_long = [&[0, 0x10, 32][..], &[1; 32]].concat();
    let cases: [(u8, u8, &[u8]); 12] = [
        (1, 0, &[]),
        (1, 5, &[5, 0x08]),
        (1, 5, &[3, 0x08, 2, 0x08]),
        (1, 5, &[0, 0x03]),
        (1, 5, &[0, 0x40]),
        (1, 5, &[0, 0x20, 3, 1]),
        (1, 5, &[0, 0x80, 99]),
        (1, 5, &too_long),
        (2, 0, &[]),
        // A spare byte, a frame that ends early, and a change in the second of one frame.
        (2, 5, &[0]),
        (2, 5, &[0b0000_0011]),
        (2, 1, &[0b0100_0010]),
    ];
    for (format, frames, changes) in cases {
        let replay = with_chunks(format, frames, changes, 1).unwrap();
        assert!(matches!(
            replay.tail(),
            Tail::Damaged { found: "inputs that are malformed, or of a newer version", .. }
        ));
        assert_eq!(replay.frames(), Frame(0));
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    assert!(matches!(with_chunks(2, 255, &[], 33_000), Err(ReplayError::TooLong)));
    let endless = std::io::Read::chain(std::io::Cursor::new(sample_file()), std::io::repeat(1));
    assert!(matches!(Replay::read(endless), Err(ReplayError::TooLarge)));

    let bomb = header::write(&Setup { start_data: vec![0; 2 << 20], ..sample().0 });
    assert!(bomb.len() < 4096);
    let message = Replay::from_bytes(bomb).err().unwrap().to_string();
    assert!(message.contains("does not inflate within 1048576 bytes"), "{message}");
}
