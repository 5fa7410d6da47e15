//! What the moving picture shows, and what it keeps back.

use super::*;

#[test]
fn a_rivals_new_gems_stay_hidden_until_the_wave() {
    let (mut player, rival) = (Player::new("versus", 2, ""), Seat(1));
    player.clicks("Seat 1");
    player.waits(30);
    let bare = player.0.state().scene.instance_count();
    let theirs = player.board_of(rival);
    theirs.towers.try_push(Tower::gem(Cell::new(10, 10), Gem::Ruby, Quality::Perfect, 1)).unwrap();
    theirs.turrets.try_push(Turret::default()).unwrap();
    player.waits(2);
    assert_eq!(player.0.state().scene.instance_count(), bare);
    player.board_of(rival).player.phase = Phase::Fallen.into();
    player.waits(2);
    assert!(player.interface().stage.board(&player.0.state().world, rival).towers.is_empty());
    player.board_of(rival).player.phase = Phase::Cleared.into();
    player.board_of(OWN).player.phase = Phase::Cleared.into();
    player.waits(2);
    assert!(player.0.state().scene.instance_count() > bare);
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_out_as_far_as_all_boards() {
    let mut player = Player::new("versus", 8, "");
    let (place, unit) = (player.place_of((10, 10)), egui::MouseWheelUnit::Point);
    let scrolls = |player: &mut Player, points| {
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
        player.waits(40);
    };
    let cell = |player: &Player| player.place_of((11, 10)).x - player.place_of((10, 10)).x;
    let before = cell(&player);
    scrolls(&mut player, 240.0);
    assert!(
        (cell(&player) / before - 2.0).abs() < 0.05
            && player.place_of((10, 10)).distance(place) < 2.0
    );
    scrolls(&mut player, -2000.0);
    let stage = &player.interface().stage;
    let viewport = stage.crane.viewport();
    assert!(
        Seat::all(8).all(|seat| viewport.contains(stage.place(seat).min)
            && viewport.contains(stage.place(seat).max))
    );
    player.taps((10, 10));
    assert!(
        player.cells().is_empty() && player.interface().stage.crane.focus() == Focus::Seat(OWN)
    );
}

#[test]
fn any_ruleset_and_window_size_can_be_shown_on_every_tab() {
    let mut player =
        Player::new("party", 3, "board = { width = 5, height = 5, route = [[0, 0], [4, 4]] }");
    for size in [[0.0, 0.0], [1.0, 1.0], [300.0, 900.0], [5000.0, 200.0], [1280.0, 720.0]] {
        player.0.set_size(size.into());
        for key in [Key::F2, Key::F3, Key::F4, Key::F5, Key::F6, Key::Tab] {
            player.presses(Modifiers::NONE, key);
        }
    }
    player.clicks("Suggest");
    player.presses(Modifiers::NONE, Key::Tab);
    player.waits(30);
    assert!(
        player.sees("The path is 6 cells long.") && player.0.state().scene.instance_count() > 10
    );
}
