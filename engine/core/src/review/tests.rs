use super::*;
use crate::replay::{Mismatch, Playback, Replay, ReplayWriter};
use crate::test_games::{SharedTally, SplitTally, commands, recorded};
use crate::{Game, Setup, Simulation, Work, World};

fn knockout<G: Game>(setup: Setup, frames: u32) -> Replay {
    let setup = Setup { mode: "knockout".into(), ..setup };
    Replay::from_bytes(recorded::<G>(&setup, frames, &[])).unwrap()
}

fn finished<G: Game>(mut reviewer: Reviewer<G>) -> Reviewer<G> {
    while reviewer.advance() {}
    reviewer
}

fn review_of<G: Game>(replay: &Replay) -> Review {
    finished(Reviewer::<G>::new(replay.clone()).unwrap()).review().clone()
}

/// Four chapters of three seats, with these commands at these frames.
fn scripted(script: &[(u32, [u32; 3])]) -> Replay {
    let setup = Setup { mode: "knockout".into(), ..SplitTally::setup(3, 1200) };
    let mut simulation = Simulation::<SplitTally>::new(&setup).unwrap();
    let mut writer = ReplayWriter::create(Vec::new(), &setup).unwrap();
    for frame in 0..1200 {
        let line = script.iter().find(|(at, _)| *at == frame);
        let inputs = commands(line.map_or([0; 3], |(_, amounts)| *amounts));
        writer.push(&inputs, &[], simulation.step(&inputs, &[])).unwrap();
    }
    let bytes = writer.finish(simulation.checkpoint(), &simulation.world().outcome());
    Replay::from_bytes(bytes.unwrap()).unwrap()
}

fn world_at<G: Game>(replay: &Replay, frame: Frame) -> World<G> {
    let mut playback = Playback::<G>::new(replay).unwrap();
    playback.advance_to(frame);
    assert_eq!((playback.mismatch(), playback.world().frame()), (None, frame));
    playback.world().with_image(frame, &playback.world().image()).unwrap()
}

#[test]
fn chances_are_taken_after_each_chapter_and_the_largest_falls_are_turning_points() {
    let replay = scripted(&[(10, [59, 19, 19]), (400, [0, 0, 2]), (700, [0, 98, 0])]);
    let review = review_of::<SplitTally>(&replay);
    let chances: Vec<_> =
        review.chances.iter().map(|it| (it.frame.0, it.chapter, it.seats[0].0)).collect();
    assert_eq!(
        chances,
        [(0, 0, 3333), (300, 1, 6000), (600, 2, 5882), (900, 3, 3000), (1200, 4, 3000)]
    );
    let points = review.turning_points.iter();
    let points: Vec<_> = points.map(|it| (it.chapter, it.seat.0, it.after.0, &*it.text)).collect();
    assert_eq!(points, [(1, 1, 2000, "gave 1 commands"), (3, 0, 3000, "gave 0 commands")]);
}

#[test]
fn a_suggestion_that_saves_nothing_is_no_advice() {
    let replay = scripted(&[(310, [5, 1, 0]), (320, [6, 0, 0]), (599, [7, 0, 0])]);
    let [advice] = &review_of::<SplitTally>(&replay).advice[..] else { panic!("not one") };
    assert_eq!((advice.seat, advice.frame, advice.end), (Seat(0), Frame(300), Frame(600)));
    assert_eq!((advice.lives_lost, advice.lives_saved, advice.lives), (3, 2, 9999));
    assert_eq!(advice.text, "Add 18 at once.");
}

#[test]
fn a_variation_is_a_replay_in_which_only_the_advised_seat_plays_otherwise() {
    let replay = knockout::<SharedTally>(SharedTally::setup(3, 3000), 3000);
    let review = review_of::<SharedTally>(&replay);
    assert_eq!(review.advice.len(), 9);
    for advice in &review.advice {
        let mut recorder = VariationRecorder::<SharedTally>::new(&replay, advice).unwrap();
        while recorder.advance(&replay) {}
        let [played, advised] = [replay.clone(), recorder.finish().unwrap()]
            .map(|replay| world_at::<SharedTally>(&replay, advice.end));
        let (played, advised) = (&played.parts()[0], &advised.parts()[0]);
        let mut expected = played.commands;
        expected[advice.seat.index()] -= advice.lives_saved;
        assert_eq!((advised.commands, advised.sums), (expected, played.sums));
    }
}

#[test]
fn the_favoured_seat_is_advised_first_and_the_review_is_the_same() {
    let replay = knockout::<SplitTally>(SplitTally::setup(3, 1500), 1500);
    let mut reviewer = Reviewer::<SplitTally>::new(replay.clone()).unwrap();
    reviewer.favour(Seat(2));
    while reviewer.is_pending(Seat(2)) {
        reviewer.advance();
    }
    let seats: Vec<_> = reviewer.review().advice.iter().map(|advice| advice.seat).collect();
    assert_eq!(seats, [Seat(2); 3]);
    assert!(reviewer.is_pending(Seat(0)));
    assert_eq!(*finished(reviewer).review(), review_of::<SplitTally>(&replay));
}

#[test]
fn a_replay_that_is_cut_short_has_the_same_chances_as_far_as_it_goes() {
    let whole = knockout::<SplitTally>(SplitTally::setup(3, 1500), 1500);
    let cut = Replay::from_bytes(whole.bytes()[..whole.size_through(Frame(750))].into()).unwrap();
    let (whole, cut) = (review_of::<SplitTally>(&whole), review_of::<SplitTally>(&cut));
    assert_eq!(cut.chances[..3], whole.chances[..3]);
    assert_eq!(cut.chances[3..].iter().map(|it| it.frame).collect::<Vec<_>>(), [Frame(750)]);
}

#[test]
fn a_review_stops_when_its_budget_is_spent() {
    let replay = knockout::<SplitTally>(SplitTally::setup(3, 1500), 1500);
    let reviewer = Reviewer::<SplitTally>::new(replay).unwrap().with_budget(Work(100_000));
    let reviewer = finished(reviewer);
    assert!(matches!(reviewer.mismatch(), Some(Mismatch::OverBudget { .. })));
    assert!(reviewer.review().chances.len() == 1 && reviewer.review().advice.is_empty());
}

#[test]
fn a_game_without_a_coach_says_so() {
    let replay = Replay::from_bytes(recorded::<SplitTally>(&SplitTally::setup(2, 30), 30, &[]));
    let error = Reviewer::<SplitTally>::new(replay.unwrap()).err();
    assert_eq!(error, Some(ReviewError::NoCoach("split-tally")));
}

#[test]
fn only_the_impossible_and_the_certain_show_as_0_and_100_percent() {
    let shown = [0, 49, 50, 1249, 9949, 9999, 10_000].map(|parts| Chance(parts).to_string());
    assert_eq!(shown, ["0%", "<1%", "1%", "12%", "99%", ">99%", "100%"]);
}
