//! Looking after towers, one at a time and by the hundred.

use gemlock_gemtd::Priority;

use super::*;

/// Two hundred in ten rows: rubies on the left, and opals on the right.
fn crowded(gold: u32) -> Player {
    let mut player = Player::solo();
    let gem = |x| if x < 18 { Gem::Ruby } else { Gem::Opal };
    player.owns((20..30).flat_map(|y| (8..28).map(move |x| (x, y, gem(x)))), 0, gold);
    player.board_of(OWN).towers.iter_mut().for_each(|tower| tower.fresh = false.into());
    player.waits(2);
    player
}

#[test]
fn the_panel_shows_a_figure_before_and_after_its_upgrade() {
    let mut player = Player::solo();
    player.owns([(10, 10, Gem::Ruby)], 0, 25);
    player.taps((10, 10));
    assert!(player.reads("32 » 38") && !player.sees("Upgrade duration"));
    player.clicks("Upgrade damage");
    assert!(player.reads("38 » 44") && player.sees("Gold 5"));
    player.presses(Modifiers::NONE, Key::Q);
    assert!(player.sees("Not enough gold."));
}

#[test]
fn a_box_or_a_type_selects_many_and_gold_goes_to_those_that_deal_most() {
    let mut player = crowded(3 * 20 + 19);
    player.drags((7, 19), (11, 22));
    assert!(
        player.interface().selection.contains(&Cell::new(10, 21))
            && player.interface().selection.len() <= 12
    );
    player.presses(Modifiers::NONE, Key::G);
    assert!(player.sees("100 TOWERS"));
    for at in [5, 45, 85, 19] {
        player.board_of(OWN).turrets[at].damage = 100;
    }
    player.0.key_press(Key::Q);
    player.presses(Modifiers::NONE, Key::Space);
    player.waits(5);
    let upgraded =
        player.board().towers.iter().enumerate().filter(|(_, tower)| tower.levels[0] == 1);
    assert_eq!(upgraded.map(|(at, _)| at).collect::<Vec<_>>(), [5, 45, 85]);
    assert_eq!(player.board().phase(), Phase::Ready);
}

#[test]
fn a_priority_for_two_hundred_holds_no_other_command_up() {
    let mut player = crowded(0);
    player.presses(Modifiers::COMMAND, Key::A);
    player.clicks("Weakest");
    player.presses(Modifiers::NONE, Key::Space);
    player.waits(4);
    assert_eq!(player.board().phase(), Phase::Ready);
    player.waits(200);
    assert!(player.board().turrets.iter().all(|turret| turret.priority == Priority::Weakest));
}

#[test]
fn autocast_waits_for_a_creep_in_range_and_the_meter_shows_the_damage() {
    let mut player = Player::solo();
    player.owns([(6, 14, Gem::Ruby), (6, 15, Gem::Ruby), (6, 16, Gem::Topaz)], 0, 50);
    ["Make Chipped Garnet", "Autocast", "Ready"].into_iter().for_each(|label| player.clicks(label));
    while player.board().wave.creeps == 0 {
        player.waits(1);
    }
    player.waits(5);
    assert_eq!(player.board().turrets[0].activated_at, Frame(0));
    player.waits(120);
    let casts =
        player.0.state().given.iter().filter(|command| matches!(command, Command::Activate(_)));
    assert!(casts.count() == 1 && player.board().turrets[0].activated_at > Frame(0));
    player.clicks("Damage");
    assert!(player.sees("Chipped Garnet dealt") && player.reads("100%"));
}
