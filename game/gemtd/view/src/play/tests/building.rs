//! Placing gems, combining them, and the template.

use super::*;

#[test]
fn the_ghost_tells_the_detour_or_the_block_before_the_click() {
    let mut player = Player::solo();
    player.0.hover_at(player.place_of((4, 10)));
    player.waits(2);
    assert!(player.reads("Path +0.8 = 113"));
    player.owns([(3, 4, Gem::Ruby), (4, 3, Gem::Ruby), (5, 4, Gem::Ruby)], 2, 0);
    player.0.hover_at(player.place_of((4, 5)));
    player.waits(2);
    assert!(player.reads("This would block the route"));
    player.taps((4, 5));
    assert!(player.sees("That would block the creeps' route.") && player.cells().len() == 3);
}

#[test]
fn five_clicks_between_two_pictures_place_five_gems() {
    let (mut player, cells) = (Player::solo(), [(10, 10), (11, 10), (12, 10), (13, 10), (14, 10)]);
    let events = cells.map(|cell| player.stroke(cell, cell)).concat();
    player.0.input_mut().events.extend(events);
    player.waits(6);
    assert_eq!(player.cells(), cells);
}

#[test]
fn a_combination_is_previewed_and_stands_on_the_selected_gem() {
    let mut player = Player::solo();
    player.owns([(10, 10, Gem::Ruby), (14, 10, Gem::Ruby)], 0, 0);
    player.taps((14, 10));
    player.0.get_by_label("Make Flawed Ruby").hover();
    player.waits(2);
    assert_eq!(player.interface().preview.unwrap().result.cell, Cell::new(14, 10));
    player.clicks("Make Flawed Ruby");
    assert_eq!(
        (player.cells(), player.board().stones[0].cell),
        (vec![(14, 10)], Cell::new(10, 10))
    );
}

#[test]
fn where_one_gem_stays_it_is_kept_from_its_panel() {
    let mut player = Player::new("solo", 1, "extends = 'classic'");
    player.owns([(10, 10, Gem::Ruby), (14, 10, Gem::Opal)], 0, 0);
    player.taps((14, 10));
    player.clicks("Keep this gem (V)");
    assert_eq!(player.cells(), [(14, 10)]);
}

#[test]
fn the_recipe_book_knows_what_the_gems_and_their_places_still_allow() {
    let mut player = Player::solo();
    // Jade is an emerald, an opal and a sapphire in a line. Kunzite only has to touch.
    player.owns([(10, 10, Gem::Emerald), (12, 11, Gem::Opal), (13, 11, Gem::Topaz)], 1, 0);
    player.clicks("Recipes");
    assert!(player.sees("Kunzite: Needs 1 more") && player.sees("Jade: Not this round"));
    player.owns([(14, 12, Gem::Amethyst)], 0, 0);
    player.0.get_by_label("Search").focus();
    player.waits(1);
    player.0.event(Event::Text("OPAL air".into()));
    player.waits(3);
    assert!(!player.sees("Jade:"));
    player.clicks("Kunzite: Ready to make");
    assert_eq!(player.board().towers.iter().filter(|tower| tower.recipe().is_some()).count(), 1);
}

#[test]
fn a_drawn_template_is_kept_and_fills_itself_in_before_the_timer_ends() {
    let mut player = Player::solo();
    player.presses(Modifiers::NONE, Key::M);
    player.drags((8, 10), (14, 10));
    assert!(player.cells().is_empty());

    let mut player =
        Player::with_folder("versus", 2, "round.first_build_s = 3", player.0.into_state().folder);
    player.waits(15);
    assert!(player.cells().is_empty());
    player.waits(30);
    assert_eq!(player.cells(), [(8, 10), (9, 10), (10, 10), (11, 10), (12, 10)]);
    assert_eq!((player.board().phase(), player.board().draft.bank), (Phase::Build, 600));
}

#[test]
fn a_maze_is_pasted_saved_and_loaded_as_text_and_a_wrong_one_is_explained() {
    let mut player = Player::solo();
    player.clicks("Maze");
    let empty = player.interface().template.text(player.0.state().world.game().layout());
    let walled = empty.replacen("...", "###", 1);
    let pastes = |player: &mut Player, text: &str| {
        player.0.get_by_label("Paste a maze").focus();
        player.waits(1);
        player.0.event(Event::Paste(text.into()));
        player.waits(3);
    };
    pastes(&mut player, &format!("\n{}\n", walled.to_lowercase().replace('\n', "\r\n")));
    for (text, message) in [("S.E", "That maze is 3×1 cells"), ("hello", "That is no maze: line 1")]
    {
        pastes(&mut player, text);
        assert!(player.sees(message), "{message}");
    }
    player.0.state_mut().interface.panels.maze_name = "Моя стена".into();
    ["Save", "Clear"].into_iter().for_each(|label| player.clicks(label));
    let saved = player.0.state().folder.path().join("mazes/Моя стена.txt");
    assert_eq!(
        (std::fs::read_to_string(saved).unwrap(), player.interface().template.cells().len()),
        (walled, 0)
    );
    player.clicks("Моя стена");
    assert_eq!(player.interface().template.cells().len(), 3);
}

#[test]
fn a_template_file_that_cannot_be_read_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("template.txt");
    std::fs::write(&path, "S..x..E").unwrap();
    let mut player = Player::with_folder("solo", 1, "", folder);
    assert!(player.sees("template.txt: line 1, column 4"));
    ["Maze", "Suggest"].into_iter().for_each(|label| player.clicks(label));
    assert!(player.interface().template.length > 300.0);
    assert_eq!(std::fs::read_to_string(path).unwrap(), "S..x..E");
}

#[test]
fn an_order_of_building_that_cannot_be_read_is_never_written_over() {
    let mut player = Player::solo();
    player.presses(Modifiers::NONE, Key::M);
    player.drags((8, 10), (10, 10));
    let folder = player.0.into_state().folder;
    let path = folder.path().join("template.order");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "8 10\n9 10\n10 10\n");

    let mistyped = "10 10\n9\n8 10\n";
    std::fs::write(&path, mistyped).unwrap();
    let mut player = Player::with_folder("solo", 1, "", folder);
    assert!(player.sees("template.order: line 2"));
    ["Maze", "Suggest"].into_iter().for_each(|label| player.clicks(label));
    assert_eq!(std::fs::read_to_string(path).unwrap(), mistyped);
}

#[test]
fn a_template_that_is_replaced_is_not_lost() {
    let mut player = Player::solo();
    player.presses(Modifiers::NONE, Key::M);
    player.drags((8, 10), (10, 10));
    ["Suggest", "Clear", "Undo", "Undo"].into_iter().for_each(|label| player.clicks(label));
    assert_eq!(player.interface().template.cells().len(), 3);

    let mut player =
        Player::with_folder("solo", 1, "extends = 'shuffled'", player.0.into_state().folder);
    ["Maze", "Suggest"].into_iter().for_each(|label| player.clicks(label));
    let earlier = player.0.state().folder.path().join("mazes/Earlier template 1.txt");
    assert_eq!(std::fs::read_to_string(earlier).unwrap().matches('#').count(), 3);
}

#[test]
fn on_a_mac_a_click_with_ctrl_moves_the_hero_and_builds_nothing() {
    use egui::os::OperatingSystem::{Mac, Windows};
    let cell = Cell::new(17, 17);
    for (os, command) in [(Mac, Command::MoveHero(cell)), (Windows, Command::Build(cell))] {
        let mut player = Player::solo();
        player.0.ctx.set_os(os);
        for mut event in player.stroke((17, 17), (17, 17)) {
            // Ctrl comes up before the button.
            if let Event::PointerButton { pressed: true, modifiers, .. } = &mut event {
                *modifiers = Modifiers::CTRL;
            }
            player.0.event(event);
        }
        player.waits(3);
        assert_eq!(player.0.state().given, [command]);
    }
}
