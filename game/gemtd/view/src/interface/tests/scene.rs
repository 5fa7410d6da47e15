//! The camera, and what the scene hides from the local player.

use super::*;

#[test]
fn a_rivals_new_gems_stay_hidden_until_the_wave() {
    let (mut player, rival) = (TestPlayer::new("versus", 2, ""), Seat(1));
    player.click("Seat 1");
    player.run_frames(30);
    let bare = player.0.state().scene.instance_count();
    let theirs = player.board_of(rival);
    theirs.towers.try_push(Tower::gem(Cell::new(10, 10), Gem::Ruby, Quality::Perfect, 1)).unwrap();
    theirs.turrets.try_push(Turret::default()).unwrap();
    player.run_frames(2);
    assert_eq!(player.0.state().scene.instance_count(), bare);
    player.board_of(rival).player.phase = Phase::Fallen.into();
    player.run_frames(2);
    assert!(player.interface().scene.board(&player.0.state().world, rival).towers.is_empty());
    player.board_of(rival).player.phase = Phase::Cleared.into();
    player.board_of(OWN).player.phase = Phase::Cleared.into();
    player.run_frames(2);
    assert!(player.0.state().scene.instance_count() > bare);
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_out_as_far_as_all_boards() {
    let mut player = TestPlayer::new("versus", 8, "");
    let (place, unit) = (player.screen_pos((10, 10)), egui::MouseWheelUnit::Point);
    let scroll = |player: &mut TestPlayer, points| {
        let (delta, modifiers, phase) =
            (egui::vec2(0.0, points), Modifiers::NONE, egui::TouchPhase::Move);
        player.0.hover_at(place);
        player.0.event(Event::MouseWheel {
            unit,
            delta,
            modifiers,
            phase,
            source: egui::MouseWheelSource::Trackpad,
        });
        player.run_frames(40);
    };
    let cell = |player: &TestPlayer| player.screen_pos((11, 10)).x - player.screen_pos((10, 10)).x;
    let before = cell(&player);
    scroll(&mut player, 240.0);
    assert!(
        (cell(&player) / before - 2.0).abs() < 0.05
            && player.screen_pos((10, 10)).distance(place) < 2.0
    );
    scroll(&mut player, -2000.0);
    let camera = player.interface().state.camera();
    let viewport = camera.viewport();
    assert!(Seat::all(8).all(|seat| viewport.contains(camera.board_rect(seat).min)
        && viewport.contains(camera.board_rect(seat).max)));
    player.click_cell((10, 10));
    assert!(
        player.tower_cells().is_empty()
            && player.interface().state.camera().focus() == Focus::Seat(OWN)
    );
}

#[test]
fn any_ruleset_and_window_size_can_be_shown_on_every_tab() {
    let mut player =
        TestPlayer::new("party", 3, "board = { width = 5, height = 5, route = [[0, 0], [4, 4]] }");
    for size in [[0.0, 0.0], [1.0, 1.0], [300.0, 900.0], [5000.0, 200.0], [1280.0, 720.0]] {
        player.0.set_size(size.into());
        for key in [Key::F2, Key::F3, Key::F4, Key::F5, Key::F6, Key::Tab] {
            player.press(Modifiers::NONE, key);
        }
    }
    player.click("Suggest");
    player.press(Modifiers::NONE, Key::Tab);
    player.run_frames(30);
    assert!(
        player.has_label("The path is 6 cells long.")
            && player.0.state().scene.instance_count() > 10
    );
}
