//! The coach's review, in the viewer and on the result screen.

use gemlock_core::Frame;
use gemlock_core::replay::{Playback, Replay};
use gemlock_core::test_games::{SharedTally, recorded};
use gemlock_runtime::ReplayFile;

use super::*;

/// Three spells of two bots, in the mode that has a coach.
fn knockout() -> Replay {
    let mut setup = SharedTally::setup(2, 900);
    setup.mode = "knockout".into();
    Replay::from_bytes(recorded::<SharedTally>(&setup, 900, &[])).unwrap()
}

fn first_sum(replay: &Replay, frame: u32) -> u64 {
    let mut playback = Playback::<SharedTally>::new(replay).unwrap();
    playback.advance_to(Frame(frame));
    playback.world().parts()[0].sums[0]
}

/// A paused viewer with the review open.
fn reviewing(home: &Home) -> Window {
    let mut window = home.open();
    window.is_dropped_on(knockout().bytes());
    window.sees("Verified");
    [Key::Space, Key::Home, Key::K].into_iter().for_each(|key| window.presses(key));
    window
}

#[test]
fn one_click_plays_advice_and_another_shows_the_same_moment_as_it_was_played() {
    let (mut window, replay) = (reviewing(&Home::default()), knockout());
    window.clicks("Watch spell 2 as advised");
    window.sees("The coach's variation");
    window.presses(Key::Space);
    let frame = FRAME.get();
    // The advice is to add the whole spell's sum at once.
    assert!((301..400).contains(&frame) && DRAWN.get() == first_sum(&replay, 600));
    window.clicks("As played");
    window.sees("Verified");
    assert_eq!((FRAME.get(), DRAWN.get()), (frame, first_sum(&replay, frame)));

    window.clicks("As advised");
    window.presses(Key::End);
    window.sees("Spell 2 ends with");
    window.presses(Key::Escape);
    window.sees("Watch spell 3 as advised");
    assert!(window.has("/ 0:30") && !window.has("The coach's variation"));
}

#[test]
fn the_review_hides_what_is_yet_to_come() {
    let mut window = reviewing(&Home::default());
    window.sees("Watch spell 3 as advised");
    window.presses(Key::L);
    window.clicks("No spoilers");
    assert!(window.has("Watch spell 1 as advised") && !window.has("Watch spell 2 as advised"));
}

#[test]
fn advice_is_taken_over_and_the_result_of_that_match_leads_to_its_own_advice() {
    let home = Home::default();
    let mut window = reviewing(&home);
    ["Whose advice", "Advise seat 1", "Take over at spell 3"]
        .into_iter()
        .for_each(|it| window.clicks(it));
    window.sees("Paused");
    assert_eq!(FRAME.get(), 600);
    window.clicks("Hide the advice");
    assert!(!window.has("Hide the advice"));
    [Key::P, Key::Equals, Key::Equals, Key::Equals].into_iter().for_each(|key| window.presses(key));
    window.sees("Rematch");
    let copy = ReplayFile::open(&*home.0, &window.files("replay")[0]).unwrap();
    assert_eq!(copy.replay().resumed_at(), Some(Frame(600)));

    // The player has given no command in the third spell, and so has lost nothing there.
    window.awaits("review", |it| it.has("Watch spell 2 as advised") && !it.has("Trying"));
    assert!(!window.has("Watch spell 3 as advised"));
    window.clicks("Graphs");
    window.sees("Sum");
    ["Coach", "Watch spell 2 as advised"].into_iter().for_each(|label| window.clicks(label));
    window.sees("The coach's variation");
}
