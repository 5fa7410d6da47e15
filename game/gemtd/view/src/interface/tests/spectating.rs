//! What a spectator sees: the viewer's panels, the caster's view and the placings.

use super::*;

/// What the viewer's bar leaves of a window of 1280×720.
const VIEWER_SIZE: egui::Vec2 = egui::vec2(1280.0, 616.0);

#[test]
fn with_eight_players_the_viewer_shows_every_incoming_send_and_the_next_wave() {
    for mode in ["versus", "teams"] {
        let mut viewer = TestPlayer::spectator(&setup(mode, 8, ""));
        viewer.0.set_size(VIEWER_SIZE);
        viewer.board_of(OWN).versus.incoming = [2; 6];
        viewer.board_of(OWN).report.wave = 1;
        viewer.run_frames(3);
        let window = egui::Rect::from_min_size(Pos2::ZERO, VIEWER_SIZE).shrink(8.0);
        for label in ["Seat 7", "Incoming swarm", "Incoming siege", "Wave 1: 12 × Ordinary"] {
            assert!(window.contains_rect(viewer.0.get_by_label(label).rect()), "{mode}: {label}");
        }
    }
}

#[test]
fn everyones_income_and_maze_length_are_in_sight_for_players_and_casters() {
    let setup = setup("versus", 8, STRAIGHT_ROAD);
    let mut caster = TestPlayer::spectator(&setup);
    caster.0.state_mut().is_clean = true;
    for mut watcher in [caster, TestPlayer::of(&setup, Some(OWN), Folder::default())] {
        let rival = watcher.board_of(Seat(7));
        rival.versus.income = Gold(137);
        for y in 0..=20 {
            rival.stones.try_push(Stone { cell: Cell::new(10, y), round: 0 }).unwrap();
        }
        watcher.run_frames(2);
        let length = watcher.interface().scene.cache(Seat(7)).route(false).length().to_f32();
        assert!(length > 45.0);
        assert!(watcher.has_text("+137") && watcher.has_exact_text(&format!("{length:.0}")));
    }
}

#[test]
fn the_casters_view_ends_on_the_placings() {
    let mut caster = TestPlayer::spectator(&setup("versus", 3, ""));
    caster.0.state_mut().is_clean = true;
    for seat in [Seat(2), OWN] {
        caster.run_frames(3);
        assert!(!caster.has_label("Placings"));
        caster.command_as(seat, Command::Surrender);
    }
    caster.run_until(|caster| caster.has_label("Placings"));
    let tops = ["1st: Seat 1", "2nd: Seat 0", "3rd: Seat 2"]
        .map(|label| caster.0.get_by_label(label).rect().top());
    assert!(tops.is_sorted() && caster.has_text("gave up in wave 1"));
}
