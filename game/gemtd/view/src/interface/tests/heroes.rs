//! What each hero adds to the interface.

use gemlock_core::{Choice, Wish};
use gemlock_gemtd::HeroClass;

use super::draft::JADE_AND_A_PAIR;
use super::*;

const HEROES: &str = "
    heroes.warlord.command = { damage_percent = 50, radius_cells = 6, move_cooldown_s = 5 }
    heroes.jeweller.recut = { gold = 0, every_rounds = 2 }
    heroes.mason.stones = 2
    heroes.stormcaller.storm = { damage_percent = 35, cooldown_s = 12 }
";

fn playing(hero: &str, mode: &str, players: usize) -> TestPlayer {
    let setup = setup(mode, players, &format!("{HEROES}{JADE_AND_A_PAIR}"));
    let setup = setup.with_lineup::<GemTd>(&[Wish::default().with_pick("hero", hero)]).unwrap();
    TestPlayer::of(&setup, Some(OWN), Folder::default())
}

#[test]
fn the_menu_can_describe_every_hero_mode_and_ruleset() {
    use gemlock_core::Game;
    let modes = GemTd::MODES.iter().map(|mode| mode.name);
    let rulesets = GemTd::RULESETS.iter().map(|&(name, _)| name);
    for name in HeroClass::NAMES.iter().copied().chain(modes).chain(rulesets) {
        assert!(!GemTdInterface::blurb(name).is_empty(), "{name}");
    }
}

#[test]
fn a_hero_is_named_with_the_rulesets_numbers_and_an_old_match_has_none() {
    let mut player = playing("warlord", "versus", 2);
    player.click("Hero");
    assert!(player.has_text("Warlord, level 1"));
    assert!(player.has_label("Towers within 6.0 cells do 50% more damage."));
    let rival = theme::title(player.board_of(Seat(1)).hero.class().unwrap().name());
    player.0.get_by_label("Seat 1").hover();
    player.run_frames(15);
    assert!(player.has_label(&format!("{rival}, level 1")));

    let old = Setup { revision: 1, lineup: Default::default(), ..setup("versus", 2, "") };
    let mut player = TestPlayer::of(&old, Some(OWN), Folder::default());
    player.click("Hero");
    assert!(player.has_exact_text("Level 1"));
    player.press(Modifiers::SHIFT, Key::B);
    assert!(player.has_label("Your hero cannot do that."));
}

#[test]
fn a_mason_lays_stones_by_click_and_on_the_template_until_none_is_left() {
    let mut player = playing("mason", "solo", 1);
    player.press(Modifiers::NONE, Key::M);
    player.drag((8, 20), (9, 20));
    player.press(Modifiers::SHIFT, Key::B);
    player.hover((4, 10));
    assert!(player.has_text("Path +0.8") && player.has_text("2 left"));
    player.click_cell((4, 10));
    player.press(Modifiers::NONE, Key::B);
    player.click_cell((12, 12));
    let stones: Vec<_> = player.board().stones.iter().map(|it| (it.cell.x, it.cell.y)).collect();
    assert_eq!((stones, player.tower_cells()), (vec![(4, 10), (8, 20)], vec![(12, 12)]));
}

#[test]
fn a_jeweller_sees_what_a_recut_would_make() {
    let mut player = playing("jeweller", "versus", 2);
    assert!(player.has_label("Allows Garnet") && player.has_text("recut emerald to topaz"));
    for cell in [(10, 10), (20, 20), (11, 10), (24, 24), (12, 10)] {
        player.click_cell(cell);
    }
    player.press(Modifiers::SHIFT, Key::C);
    assert!(player.has_label("Select the gem to recut."));
    player.press(Modifiers::SHIFT, Key::C);
    player.click("Allows Garnet");
    assert!(player.has_text("makes Chipped Garnet"));
    player.click_all(&["Recut to Topaz", "Make Chipped Garnet"]);
    assert!(player.board().towers[0].recipe().is_some() && player.has_exact_text("wave 3"));
}

#[test]
fn during_a_wave_a_warlord_moves_and_a_stormcaller_drops_its_meteor() {
    let cell = Cell::new(4, 8);
    for (hero, key) in [("warlord", Key::H), ("stormcaller", Key::D)] {
        let mut player = playing(hero, "solo", 1);
        player.start_wave();
        assert_eq!(player.has_label("Meteor"), hero == "stormcaller");
        player.press(Modifiers::NONE, key);
        player.click_cell((cell.x, cell.y));
        let state = player.board().hero;
        assert_eq!(
            (state.cell == cell, state.meteor_at > Frame(0)),
            (key == Key::H, key == Key::D)
        );
    }
}
