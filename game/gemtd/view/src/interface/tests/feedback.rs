//! The gauge before a wave, the dispel during it, and the card after it.

use gemlock_gemtd::{Hex, SendKind};

use super::*;

/// Short waves, with hexes from the first.
const QUICK_DUEL: &str = "
    board = { width = 21, height = 21, route = [[0, 1], [20, 1]] }
    versus.essence_per_round = 30
    versus.hexes.haste.from_wave = 1
    versus.dispel = { essence = 5, shield_s = 3, cooldown_s = 45 }
";

const RIVAL: Seat = Seat(1);

#[test]
fn the_gauge_moves_with_each_tower_and_upgrade_and_tells_ground_from_air() {
    let mut player = TestPlayer::solo();
    assert!(player.has_label("Ground: 0%, leaks") && player.has_label("Air in 5: 0%, leaks"));
    let percents = |player: &TestPlayer| {
        let outlook = player.interface().state.outlook().unwrap();
        [outlook.ground, outlook.air].map(|gauge| gauge.unwrap().percent())
    };
    // A diamond cannot hit flyers.
    player.give_gems([(17, 17, Gem::Diamond)], 0, 100);
    let [built, air] = percents(&player);
    assert!(built > 0 && air == 0 && player.has_label(&format!("Ground: {built}%")));
    player.click_cell((17, 17));
    player.press(Modifiers::NONE, Key::A);
    assert!(percents(&player)[0] > 2 * built && player.has_label("holds"));
    player.give_gems([(19, 17, Gem::Amethyst)], 0, 0);
    assert!(percents(&player)[1] > 0);
}

#[test]
fn a_hex_is_announced_and_one_key_dispels_it() {
    let mut player = TestPlayer::new("versus", 2, QUICK_DUEL);
    player.start_wave();
    assert!(!player.has_label("Hexed"));
    player.command_as(RIVAL, Command::Hex { hex: Hex::Haste, victim: OWN });
    player.run_until(|player| player.has_label("Dispel for 5 essence (Y)"));
    assert!(player.has_label("Haste 9 s"));
    player.press(Modifiers::NONE, Key::Y);
    assert!(
        !player.has_label("Hexed") && player.has_label("Essence 25") && player.has_text("45 s")
    );
    player.run_until(|player| player.has_label("Haste from Seat 1"));
    assert!(player.has_label("dispelled after"));
}

#[test]
fn the_wave_card_names_each_leak_and_what_the_players_attacks_achieved() {
    let mut player = TestPlayer::new("versus", 2, QUICK_DUEL);
    player.click_all(&["Send a swarm", "Send a swarm"]);
    player.command_as(RIVAL, Command::Send(SendKind::Swarm));
    player.start_wave();
    player.run_until(|player| player.board().player.round == 2);
    player.start_wave();
    assert!(!player.has_label("leaked"));
    player.press(Modifiers::SHIFT, Key::Num1);
    player.run_until(|player| player.board().player.round == 3);
    for label in [
        "Wave 2: 17 leaked, 17 lives lost",
        "Ordinary, the wave's own",
        "12 leaked with 100% health (70 each) · 12 lives",
        "Swarm ×5 from Seat 1",
        "Swarm ×10 to Seat 1",
        "10 leaked with 100% health (18 each) · 10 lives",
        "Haste on Seat 1",
    ] {
        assert!(player.has_label(label), "{label}");
    }
}

#[test]
fn the_wave_card_stays_to_be_read_lets_clicks_through_and_opens_again() {
    let mut player = TestPlayer::solo();
    let is_open = |player: &TestPlayer| player.has_label("the wave's own");
    player.start_wave();
    player.run_until(|player| player.board().player.round == 2);
    player.run_frames(14 * 30);
    assert!(is_open(&player));
    player.run_frames(40);
    assert!(!is_open(&player));

    player.start_wave();
    player.run_until(|player| player.board().player.round == 3);
    let text = player.0.get_by_label_contains("the wave's own").rect().center();
    let (_, cell) = player.interface().state.camera().pick([text.x, text.y].into()).unwrap();
    player.click_cell((cell.x, cell.y));
    player.run_frames(5 * 30);
    assert!(is_open(&player) && player.tower_cells() == [(cell.x, cell.y)]);
    player.run_frames(30);
    assert!(!is_open(&player));
    player.press(Modifiers::NONE, Key::I);
    player.run_frames(20 * 30);
    assert!(is_open(&player));
    player.click("Close the wave card");
    assert!(!is_open(&player));
    player.click("The card of the last wave");
    assert!(is_open(&player) && player.0.state_mut().interface.cancel());
    player.run_frames(2);
    assert!(!is_open(&player));
}
