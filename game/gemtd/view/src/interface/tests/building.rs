//! Placing gems, combining them, and the template.

use super::*;

#[test]
fn the_ghost_shows_the_detour_or_the_block_before_the_click() {
    let mut player = TestPlayer::solo();
    player.0.hover_at(player.screen_pos((4, 10)));
    player.run_frames(2);
    assert!(player.has_text("Path +0.8 = 113"));
    player.give_gems([(3, 4, Gem::Ruby), (4, 3, Gem::Ruby), (5, 4, Gem::Ruby)], 2, 0);
    player.0.hover_at(player.screen_pos((4, 5)));
    player.run_frames(2);
    assert!(player.has_text("This would block the route"));
    player.click_cell((4, 5));
    assert!(
        player.has_label("That would block the creeps' route.") && player.tower_cells().len() == 3
    );
}

#[test]
fn five_clicks_between_two_rendered_frames_place_five_gems() {
    let (mut player, cells) =
        (TestPlayer::solo(), [(10, 10), (11, 10), (12, 10), (13, 10), (14, 10)]);
    let events = cells.map(|cell| player.drag_events(cell, cell)).concat();
    player.0.input_mut().events.extend(events);
    player.run_frames(6);
    assert_eq!(player.tower_cells(), cells);
}

#[test]
fn a_combination_is_previewed_and_stands_on_the_selected_gem() {
    let mut player = TestPlayer::solo();
    player.give_gems([(10, 10, Gem::Ruby), (14, 10, Gem::Ruby)], 0, 0);
    player.click_cell((14, 10));
    player.0.get_by_label("Make Flawed Ruby").hover();
    player.run_frames(2);
    assert_eq!(player.interface().panels.hovered_offer().unwrap().result.cell, Cell::new(14, 10));
    player.click("Make Flawed Ruby");
    assert_eq!(
        (player.tower_cells(), player.board().stones[0].cell),
        (vec![(14, 10)], Cell::new(10, 10))
    );
}

#[test]
fn choosing_where_a_result_stands_does_not_change_what_the_key_makes() {
    // The rubies make a Garnet with the topaz, or a stronger flawed ruby without it.
    let made = [None, Some((10, 10)), Some((11, 10)), Some((12, 10))].map(|selected| {
        let mut player = TestPlayer::solo();
        player.give_gems([(10, 10, Gem::Ruby), (11, 10, Gem::Ruby), (12, 10, Gem::Topaz)], 0, 0);
        let order = |player: &TestPlayer| {
            let state = &player.interface().state;
            let offers = state.combinations().distinct_offers(state.selection());
            offers.iter().map(|offer| offer.combination).collect::<Vec<_>>()
        };
        let before = order(&player);
        if let Some(cell) = selected {
            player.click_cell(cell);
        }
        assert!(before.len() == 2 && order(&player) == before);
        player.press(Modifiers::NONE, Key::C);
        let result = player.board().towers.iter().find(|tower| !tower.fresh.get()).unwrap();
        (result.special, result.cell.x)
    });
    assert!(made.iter().all(|&(special, _)| special == made[0].0));
    assert_eq!([made[1].1, made[2].1], [10, 11]);
}

#[test]
fn suggest_serves_everywhere_but_in_versus_against_other_people() {
    for (mode, peers, suggests) in
        [("versus", 2, false), ("teams", 2, false), ("versus", 1, true), ("party", 2, true)]
    {
        let mut setup = setup(mode, 4, "");
        for (player, key) in setup.players.iter_mut().zip(1..=peers) {
            player.key = Some(gemlock_core::Key([key; 32]));
        }
        let mut player = TestPlayer::of(&setup, Some(OWN), Folder::default());
        player.click_all(&["Maze", "Suggest"]);
        assert_eq!(!player.interface().state.template().cells().is_empty(), suggests, "{mode}");
    }
}

#[test]
fn the_template_of_a_drawn_versus_board_serves_only_that_board_and_displaces_no_other() {
    let mut player = TestPlayer::solo();
    player.press(Modifiers::NONE, Key::M);
    player.drag((8, 10), (10, 10));
    let mut folder = player.0.into_state().folder;
    let solo = folder.read("template.txt");
    folder.write("mazes/Solo.txt", &solo);

    for (seed, is_remembered) in [(1, false), (1, true), (2, false)] {
        let setup = Setup { seed, ..setup("versus", 2, "board.layout = 'shuffled_in_versus'") };
        let mut player = TestPlayer::of(&setup, Some(OWN), folder);
        assert_eq!(!player.interface().state.template().cells().is_empty(), is_remembered);
        player.click_all(&["Maze", "Solo"]);
        assert!(player.has_label("That maze was made for other checkpoints"));
        player.click("Suggest");
        assert!(player.interface().state.template().path_length() > 300.0);
        assert_eq!(player.interface().state.library().saved().len(), 1);
        folder = player.0.into_state().folder;
    }
    assert_eq!(folder.read("template.txt"), solo);
}

#[test]
fn where_one_gem_stays_it_is_kept_from_its_panel() {
    let mut player = TestPlayer::new("solo", 1, "extends = 'classic-1'");
    player.give_gems([(10, 10, Gem::Ruby), (14, 10, Gem::Opal)], 0, 0);
    player.click_cell((14, 10));
    player.click("Keep this gem (V)");
    assert_eq!(player.tower_cells(), [(14, 10)]);
}

#[test]
fn the_recipe_book_knows_what_the_gems_and_their_places_still_allow() {
    let mut player = TestPlayer::solo();
    // Jade is an emerald, an opal and a sapphire in a line. Kunzite only has to touch.
    player.give_gems([(10, 10, Gem::Emerald), (12, 11, Gem::Opal), (13, 11, Gem::Topaz)], 1, 0);
    player.click("Recipes");
    assert!(player.has_label("Kunzite: Needs 1 more") && player.has_label("Jade: Not this round"));
    player.give_gems([(14, 12, Gem::Amethyst)], 0, 0);
    player.0.get_by_label("Search").focus();
    player.run_frames(1);
    player.0.event(Event::Text("OPAL air".into()));
    player.run_frames(3);
    assert!(!player.has_label("Jade:"));
    player.click("Kunzite: Ready to make");
    assert_eq!(player.board().towers.iter().filter(|tower| tower.recipe().is_some()).count(), 1);
}

#[test]
fn a_drawn_template_is_kept_and_fills_itself_in_before_the_timer_ends() {
    let mut player = TestPlayer::solo();
    player.press(Modifiers::NONE, Key::M);
    player.drag((8, 10), (14, 10));
    assert!(player.tower_cells().is_empty());

    let mut player = TestPlayer::with_folder(
        "versus",
        2,
        "round.first_build_s = 3",
        player.0.into_state().folder,
    );
    player.run_frames(15);
    assert!(player.tower_cells().is_empty());
    player.run_frames(30);
    assert_eq!(player.tower_cells(), [(8, 10), (9, 10), (10, 10), (11, 10), (12, 10)]);
    assert_eq!((player.board().phase(), player.board().draft.bank), (Phase::Build, 600));
}

#[test]
fn a_maze_is_pasted_saved_and_loaded_as_text_and_a_wrong_one_is_explained() {
    let mut player = TestPlayer::solo();
    player.click("Maze");
    let empty = player.interface().state.template().text(player.0.state().world.game().layout());
    let walled = empty.replacen("...", "###", 1);
    let paste = |player: &mut TestPlayer, text: &str| {
        player.0.get_by_label("Paste a maze").focus();
        player.run_frames(1);
        player.0.event(Event::Paste(text.into()));
        player.run_frames(3);
    };
    paste(&mut player, &format!("\n{}\n", walled.to_lowercase().replace('\n', "\r\n")));
    for (text, message) in [("S.E", "That maze is 3×1 cells"), ("hello", "That is no maze: line 1")]
    {
        paste(&mut player, text);
        assert!(player.has_label(message), "{message}");
    }
    player.0.get_by_label("Name of the maze").focus();
    player.run_frames(1);
    player.0.event(Event::Text("Моя стена".into()));
    player.run_frames(2);
    player.click_all(&["Save", "Clear"]);
    let saved = player.0.state().folder.read("mazes/Моя стена.txt");
    assert_eq!((saved, player.interface().state.template().cells().len()), (walled, 0));
    player.click("Моя стена");
    assert_eq!(player.interface().state.template().cells().len(), 3);
}

#[test]
fn a_template_file_that_cannot_be_read_is_never_written_over() {
    let folder = Folder::default();
    folder.write("template.txt", "S..x..E");
    let mut player = TestPlayer::with_folder("solo", 1, "", folder);
    assert!(player.has_label("template.txt: line 1, column 4"));
    player.click_all(&["Maze", "Suggest"]);
    assert!(player.interface().state.template().path_length() > 300.0);
    assert_eq!(player.0.state().folder.read("template.txt"), "S..x..E");
}

#[test]
fn an_order_of_building_that_cannot_be_read_is_never_written_over() {
    let mut player = TestPlayer::solo();
    player.press(Modifiers::NONE, Key::M);
    player.drag((8, 10), (10, 10));
    let folder = player.0.into_state().folder;
    assert_eq!(folder.read("template.order"), "8 10\n9 10\n10 10\n");

    let mistyped = "10 10\n9\n8 10\n";
    folder.write("template.order", mistyped);
    let mut player = TestPlayer::with_folder("solo", 1, "", folder);
    assert!(player.has_label("template.order: line 2"));
    player.click_all(&["Maze", "Suggest"]);
    assert_eq!(player.0.state().folder.read("template.order"), mistyped);
}

#[test]
fn a_template_that_is_replaced_is_not_lost() {
    let mut player = TestPlayer::solo();
    player.press(Modifiers::NONE, Key::M);
    player.drag((8, 10), (10, 10));
    player.click_all(&["Suggest", "Clear", "Undo", "Undo"]);
    assert_eq!(player.interface().state.template().cells().len(), 3);

    let mut player =
        TestPlayer::with_folder("solo", 1, "extends = 'shuffled'", player.0.into_state().folder);
    player.click_all(&["Maze", "Suggest"]);
    let earlier = player.0.state().folder.read("mazes/Earlier template 1.txt");
    assert_eq!(earlier.matches('#').count(), 3);
}

#[test]
fn on_a_mac_a_click_with_ctrl_moves_the_hero_and_builds_nothing() {
    use egui::os::OperatingSystem::{Mac, Windows};
    let cell = Cell::new(17, 17);
    for (os, command) in [(Mac, Command::MoveHero(cell)), (Windows, Command::Build(cell))] {
        let mut player = TestPlayer::solo();
        player.0.ctx.set_os(os);
        for mut event in player.drag_events((17, 17), (17, 17)) {
            // Ctrl is released before the mouse button.
            if let Event::PointerButton { pressed: true, modifiers, .. } = &mut event {
                *modifiers = Modifiers::CTRL;
            }
            player.0.event(event);
        }
        player.run_frames(3);
        assert_eq!(player.0.state().sent_commands, [command]);
    }
}
