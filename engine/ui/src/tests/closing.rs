//! Closing the window, and a Mac's Cmd+Q.

use egui::Modifiers;

use super::*;

#[test]
fn the_menu_closes_at_once_and_a_match_asks_first() {
    for close in [Window::is_closed, Window::presses_command_q] {
        let home = Home::default();
        let mut window = home.open();
        close(&mut window);
        assert!(window.has_quit());

        let mut window = home.open();
        window.starts_a_match();
        window.presses(Key::A);
        window.awaits("command", |_| DRAWN.get() == 7);
        close(&mut window);
        window.clicks("Stay");
        assert!(window.has("Seated") && !window.has_quit());
        close(&mut window);
        window.0.key_press_modifiers(Modifiers::ALT, Key::Y);
        window.0.run_steps(3);
        assert!(window.has("Close the game?") && !window.has_quit());
        window.presses(Key::Y);
        assert!(window.has_quit());
        drop(window);
        assert_eq!(home.open().files("save").len(), 1);
    }
}

#[test]
fn closing_again_answers_the_question_but_holding_the_key_does_not() {
    let home = Home::default();
    let mut window = home.open();
    window.starts_a_match();
    for _ in 0..3 {
        window.0.key_down_modifiers(Modifiers::MAC_CMD | Modifiers::COMMAND, Key::Q);
        window.0.run_steps(3);
    }
    assert!(window.has("Close the game?") && !window.has_quit());
    window.is_closed();
    assert!(window.has_quit());
}
