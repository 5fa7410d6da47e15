//! The replay viewer.

use gemlock_core::Frame;
use gemlock_core::replay::{Playback, Replay};
use gemlock_core::test_games::SharedTally;
use gemlock_runtime::ReplayFile;

use super::*;

/// A viewer that is paused at frame 0 of [`replay`].
fn watching(home: &Home) -> Window {
    let mut window = home.open();
    window.is_dropped_on(replay().bytes());
    window.sees("Verified, not signed");
    [Key::Space, Key::Home].into_iter().for_each(|key| window.presses(key));
    window
}

impl Window {
    fn frames_after<const N: usize>(&mut self, keys: [Key; N]) -> [u32; N] {
        keys.map(|key| {
            self.presses(key);
            FRAME.get()
        })
    }
}

#[test]
fn a_dropped_replay_is_stepped_skipped_reversed_and_shows_each_frames_hash() {
    let (home, replay) = (Home::default(), replay());
    let mut window = watching(&home);
    let keys = [Key::Comma, Key::Period, Key::L, Key::Comma, Key::End, Key::Period, Key::J];
    assert_eq!(window.frames_after(keys), [0, 1, 301, 300, 9000, 9000, 8700]);
    window.clicks("Timeline");
    assert_eq!(FRAME.get(), 4500);
    let mut straight = Playback::<SharedTally>::new(&replay).unwrap();
    straight.advance_to(Frame(4500));
    assert!(window.has(&straight.checkpoint().hash.to_string()[..16]));

    (0..9).for_each(|_| window.presses(Key::Equals));
    assert!(window.has("64×"));
    window.presses(Key::R);
    assert!((1..4500).contains(&FRAME.get()));
    window.awaits("start", |_| FRAME.get() == 0);
}

#[test]
fn events_are_jumped_to_and_listed_and_a_hidden_result_stays_hidden() {
    let home = Home::default();
    let mut window = watching(&home);
    let [first, second, back] =
        window.frames_after([Key::CloseBracket, Key::CloseBracket, Key::OpenBracket]);
    assert!(0 < first && first < second && back == first);
    window.clicks("Build orders");
    assert!(window.has("A hundred") && window.has("/ 5:00"));
    window.clicks("Hundreds");
    assert_eq!(window.frames_after([Key::CloseBracket, Key::Escape]), [first; 2]);

    window.clicks("No spoilers");
    let mut window = home.open();
    window.is_dropped_on(replay().bytes());
    [Key::Space, Key::B].into_iter().for_each(|key| window.presses(key));
    window.sees("Verified");
    assert!(!window.has("A hundred") && !window.has("5:00"));
    window.presses(Key::End);
    window.sees("A hundred");
}

#[test]
fn taking_over_a_seat_makes_a_new_replay_that_verifies() {
    let home = Home::default();
    let mut window = watching(&home);
    assert_eq!(window.frames_after([Key::End, Key::J, Key::Period]), [9000, 8700, 8701]);
    ["Take over", "Take seat 2"].into_iter().for_each(|label| window.clicks(label));
    window.sees("Paused");
    window.presses(Key::P);
    window.sees("Seated");
    [Key::A, Key::Equals, Key::Equals, Key::Equals].into_iter().for_each(|key| window.presses(key));
    window.sees("Rematch");

    let (old, new) = (replay(), ReplayFile::open(&*home.0, &window.files("replay")[0]).unwrap());
    assert_eq!(window.scores().len(), 1);
    let sums = |replay: &Replay, frame| {
        let mut playback = Playback::<SharedTally>::new(replay).unwrap();
        playback.advance_to(Frame(frame));
        playback.world().parts()[0].sums
    };
    let (then, now) = (sums(&old, 8701), sums(new.replay(), 9000));
    assert!(sums(new.replay(), 8701) == then && now[2] == then[2] + 7 && now[0] > then[0]);
    assert_eq!(new.replay().resumed_at(), Some(Frame(8701)));
    assert!(!home.0.exists(Path::new("home/scores.toml")));
}

#[test]
fn a_game_without_a_coach_offers_none_and_says_why() {
    let mut window = watching(&Home::default());
    assert!(!window.has("The coach's review"));
    window.presses(Key::K);
    window.sees("has no coach");
}
