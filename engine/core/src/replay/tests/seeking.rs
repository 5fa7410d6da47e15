//! Seeking in growing replays, spectator delays, and resuming from a replay.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::replay::*;
use crate::test_games::{SplitTally, recorded};
use crate::{Frame, Hash, MatchRecord, Setup};

const FRAMES: u32 = 1000;

fn file() -> Vec<u8> {
    recorded::<SplitTally>(
        &SplitTally::setup(3, FRAMES),
        u32::MAX,
        &[MatchRecord::SpectatorDelay { seconds: 10 }],
    )
}

fn hashes(replay: &Replay) -> Vec<Hash> {
    let mut playback = Playback::<SplitTally>::new(replay).unwrap();
    let first = playback.checkpoint().hash;
    let later = std::iter::from_fn(|| playback.advance().then(|| playback.checkpoint().hash));
    [first].into_iter().chain(later).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(256)
    })]

    #[test]
    fn seeks_give_the_hashes_of_straight_playback_while_a_replay_grows(
        budget in 0..20_000_usize,
        turns in prop::collection::vec((0..1500_usize, 0..200_u32, 0..1100_u32, 0..4_u32), 1..40),
    ) {
        let whole = Replay::from_bytes(file()).unwrap();
        let (expected, (header, mut rest)) = (hashes(&whole), whole.bytes().split_at(whole.size_through(Frame(0))));
        let mut seekable = SeekableReplay::<SplitTally>::with_budget(Replay::from_bytes(header.into()).unwrap(), budget).unwrap();
        let least = seekable.keyframe_bytes();
        for (bytes, indexed, goal, steps) in turns {
            seekable.extend(rest.split_off(..bytes.min(rest.len())).unwrap()).unwrap();
            (0..indexed).for_each(|_| _ = seekable.index(|_, _| ()));
            seekable.seek(Frame(goal));
            (0..steps).for_each(|_| _ = seekable.step());
            prop_assert_eq!(seekable.world().frame(), Frame(goal + steps).min(seekable.indexed()));
            prop_assert_eq!(seekable.hash(), expected[seekable.world().frame().0 as usize]);
            prop_assert!(seekable.keyframe_bytes() <= budget.max(least));
        }
        seekable.extend(rest).unwrap();
        while seekable.index(|_, _| ()) {}
        prop_assert_eq!(seekable.verdict(), Some(&verify::<SplitTally>(&whole, |_| ()).unwrap()));
    }
}

#[test]
fn a_false_footer_is_found_although_it_comes_after_its_frames_were_played() {
    let whole = Replay::from_bytes(file()).unwrap();
    let Tail::Complete(mut footer) = whole.tail().clone() else { panic!() };
    let chunks = &whole.bytes()[..whole.size_through(Frame::LIMIT)];
    let mut seekable =
        SeekableReplay::<SplitTally>::new(Replay::from_bytes(chunks.into()).unwrap()).unwrap();
    while seekable.index(|_, _| ()) {}
    assert_eq!(seekable.mismatch(), None);
    footer.outcome.standings[0].score += 1;
    seekable.extend(&block::Block::Footer(footer).to_bytes().unwrap()).unwrap();
    assert!(!seekable.index(|_, _| ()));
    assert_eq!(seekable.mismatch(), Some(Mismatch::Outcome));
}

#[test]
fn frames_are_public_after_the_delay_or_at_the_end() {
    let whole = Replay::from_bytes(file()).unwrap();
    let running =
        Replay::from_bytes(whole.bytes()[..whole.size_through(Frame(629))].into()).unwrap();
    assert_eq!(
        [running.spectator_delay_s(), 15, 60].map(|delay_s| running.public_through(delay_s).0),
        [300, 150, 0]
    );
    assert_eq!(whole.public_through(60), whole.frames());
}

#[test]
fn an_input_prefix_leads_to_the_same_state_in_a_new_match_that_records_its_origin() {
    let old = Replay::from_bytes(file()).unwrap();
    let setup = Setup { match_id: [9; 16], ..old.setup().clone() };
    let mut writer = ReplayWriter::create(Vec::new(), &setup).unwrap();
    let prefix = InputPrefix::of::<SplitTally>(&old, Frame(445)).unwrap();
    let keep =
        |inputs: &_, records: &_, reached: &_| writer.push(inputs, records, reached).unwrap();
    let played = prefix.play::<SplitTally>(&setup, &[], keep).unwrap();
    let new =
        Replay::from_bytes(writer.finish(played.checkpoint(), &played.world().outcome()).unwrap())
            .unwrap();

    assert_eq!(hashes(&new), hashes(&old)[..=445]);
    assert_eq!((new.resumed_at(), new.spectator_delay_s()), (Some(Frame(445)), 0));
    assert_eq!(verify::<SplitTally>(&new, |_| ()).unwrap().mismatch, None);
    assert_eq!(
        InputPrefix::of::<SplitTally>(&old, Frame::LIMIT),
        Err(PrefixError::Over(old.frames()))
    );
}
