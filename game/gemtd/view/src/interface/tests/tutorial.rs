//! The tutorial, played by doing what its panel says.

use gemlock_core::{BotLevel, Choice, Game};

use super::*;
use crate::tutorial::{Lesson, MATCH};

fn start(bot_seed: u64) -> TestPlayer {
    let (_, text) = GemTd::RULESETS.iter().find(|(name, _)| *name == MATCH.ruleset).unwrap();
    let setup = Setup::new::<GemTd>(MATCH.mode, MATCH.players.into(), MATCH.seed).unwrap();
    let setup = setup.with_ruleset::<GemTd>(MATCH.ruleset, text).unwrap();
    let mut player = TestPlayer::of(&setup, Some(OWN), Folder::default());
    let state = player.0.state_mut();
    state.rival = state.world.game().bot(Seat(1), BotLevel::Easy, bot_seed);
    player
}

fn marked_cell(player: &TestPlayer) -> (u8, u8) {
    let (interface, showing) = (player.interface(), Showing::new(&player.0.state().world, 0.0));
    let cx = SeatContext::new(&showing, OWN, Some(OWN), &interface.scene);
    let cell = interface.tutorial.as_ref().unwrap().sites(&cx, &interface.state)[0];
    (cell.x, cell.y)
}

/// Does what the panel asks for, once.
fn obey(player: &mut TestPlayer) {
    let says = |text| player.has_label(text);
    if says("bright square") || says("the squares") {
        player.click_cell(marked_cell(player));
    } else if says("Press C,") || says("press C.") || says("Combine with C") {
        player.press(Modifiers::NONE, Key::C);
    } else if says("press Q") {
        let best =
            player.board().towers.iter().max_by_key(|tower| tower.quality.get()).unwrap().cell;
        player.click_cell((best.x, best.y));
        player.press(Modifiers::NONE, Key::Q);
    } else if says("Press 1,") || says("swarm with 1") {
        player.press(Modifiers::NONE, Key::Num1);
    } else if says("Press Space") || says("press Space") {
        player.press(Modifiers::NONE, Key::Space);
    } else {
        player.run_frames(15);
    }
}

/// Obeys until the match is over, and returns the lessons in the order in which they were ticked.
fn finish(player: &mut TestPlayer) -> Vec<Lesson> {
    let mut ticked = Vec::new();
    while !player.has_label("You have won") {
        assert!(!player.has_label("The duel is over") && player.0.state().world.frame().0 < 9000);
        obey(player);
        for &lesson in Lesson::ALL {
            let label = format!("✔ {}", theme::title(lesson.name()));
            if !ticked.contains(&lesson) && player.has_label(&label) {
                ticked.push(lesson);
            }
        }
    }
    ticked
}

#[test]
fn following_the_lessons_completes_each_in_turn_and_wins() {
    for bot_seed in [MATCH.seed, 2, 3] {
        let mut player = start(bot_seed);
        assert_eq!(player.board().draft.deadline, Frame(0));
        assert_eq!(finish(&mut player), Lesson::ALL);
    }
}

#[test]
fn a_lesson_that_was_missed_comes_back() {
    let mut player = start(MATCH.seed);
    while !player.has_label("Combine two alike") {
        obey(&mut player);
    }
    player.press(Modifiers::NONE, Key::Space);
    player.run_until(|player| player.board().player.round == 2);
    assert!(!player.has_label("✔ Combine"));
    assert_eq!(finish(&mut player).len(), Lesson::ALL.len());
}

#[test]
fn after_a_wall_that_was_left_unfinished_the_squares_still_make_a_line() {
    let mut player = start(MATCH.seed);
    for cell in [(7, 0), (7, 1), (7, 2), (2, 5), (2, 6)] {
        player.click_cell(cell);
    }
    while player.board().player.round < 2 || player.board().player.lumber > 0 {
        obey(&mut player);
    }
    assert!(player.has_label("Make Chipped Jade"));
}

#[test]
fn other_matches_have_no_lessons() {
    assert!(
        start(MATCH.seed).has_label("➡ Place")
            && !TestPlayer::new("versus", 2, "").has_label("➡ Place")
    );
}
