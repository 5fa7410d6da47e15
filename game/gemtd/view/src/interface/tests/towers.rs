//! Selecting, upgrading and automating towers, singly and in bulk.

use gemlock_gemtd::Priority;

use super::*;

/// A board with 200 towers in ten rows: rubies on the left, and opals on the right.
fn crowded(gold: u32) -> TestPlayer {
    let mut player = TestPlayer::solo();
    let gem = |x| if x < 18 { Gem::Ruby } else { Gem::Opal };
    player.give_gems((20..30).flat_map(|y| (8..28).map(move |x| (x, y, gem(x)))), 0, gold);
    player.board_of(OWN).towers.iter_mut().for_each(|tower| tower.fresh = false.into());
    player.run_frames(2);
    player
}

#[test]
fn the_panel_shows_a_stat_before_and_after_its_upgrade() {
    let mut player = TestPlayer::solo();
    player.give_gems([(10, 10, Gem::Ruby)], 0, 25);
    player.click_cell((10, 10));
    assert!(player.has_text("32 » 38") && !player.has_label("Upgrade duration"));
    player.click("Upgrade damage");
    assert!(player.has_text("38 » 44") && player.has_label("Gold 5"));
    player.press(Modifiers::NONE, Key::Q);
    assert!(player.has_label("Not enough gold."));
}

#[test]
fn a_box_or_a_type_selects_many_and_gold_goes_to_those_that_deal_most() {
    let mut player = crowded(3 * 20 + 19);
    player.drag((7, 19), (11, 22));
    assert!(
        player.interface().state.selection().contains(Cell::new(10, 21))
            && player.interface().state.selection().cells().len() <= 12
    );
    player.press(Modifiers::NONE, Key::G);
    assert!(player.has_label("100 TOWERS"));
    for at in [5, 45, 85, 19] {
        player.board_of(OWN).turrets[at].damage = 100;
    }
    player.0.key_press(Key::Q);
    player.press(Modifiers::NONE, Key::Space);
    player.run_frames(5);
    let upgraded =
        player.board().towers.iter().enumerate().filter(|(_, tower)| tower.levels[0] == 1);
    assert_eq!(upgraded.map(|(at, _)| at).collect::<Vec<_>>(), [5, 45, 85]);
    assert_eq!(player.board().phase(), Phase::Ready);
}

#[test]
fn a_priority_for_two_hundred_holds_no_other_command_up() {
    let mut player = crowded(0);
    player.press(Modifiers::COMMAND, Key::A);
    player.click("Weakest");
    player.press(Modifiers::NONE, Key::Space);
    player.run_frames(4);
    assert_eq!(player.board().phase(), Phase::Ready);
    player.run_frames(200);
    assert!(player.board().turrets.iter().all(|turret| turret.priority == Priority::Weakest));
}

#[test]
fn autocast_waits_for_a_creep_in_range_and_the_meter_shows_the_damage() {
    let mut player = TestPlayer::solo();
    player.give_gems([(6, 14, Gem::Ruby), (6, 15, Gem::Ruby), (6, 16, Gem::Topaz)], 0, 50);
    player.click_all(&["Make Chipped Garnet", "Autocast", "Ready"]);
    while player.board().wave.creeps == 0 {
        player.run_frames(1);
    }
    player.run_frames(5);
    assert_eq!(player.board().turrets[0].activated_at, Frame(0));
    player.run_frames(120);
    let casts = player
        .0
        .state()
        .sent_commands
        .iter()
        .filter(|command| matches!(command, Command::Activate(_)));
    assert!(casts.count() == 1 && player.board().turrets[0].activated_at > Frame(0));
    player.click("Damage");
    assert!(player.has_label("Chipped Garnet dealt") && player.has_text("100%"));
}
