use super::*;

const LEFT: Action = Action::new("left", "Left", "Q");
const ALL: Action = Action::new("all", "All", "Shift+Q");

/// The key in the place of Q, which a French keyboard calls A.
fn press(modifiers: Modifiers) -> Event {
    Event::Key { key: Key::A, physical_key: Some(Key::Q), pressed: true, repeat: false, modifiers }
}

#[test]
fn a_hotkey_goes_by_its_place_and_is_named_by_its_cap() {
    let mut keys = Keys::new(&[LEFT, ALL]);
    keys.handle_event(&press(Modifiers::NONE));
    assert!(keys.pressed(&LEFT) && !keys.pressed(&ALL));
    assert_eq!(keys.label(&ALL), "Shift+A");
}

#[test]
fn a_held_key_counts_once_and_again_after_it_comes_up_as_another_character() {
    let mut keys = Keys::new(&[LEFT]);
    let (physical_key, modifiers) = (Some(Key::Q), Modifiers::NONE);
    let event = |key, pressed| Event::Key { key, physical_key, pressed, repeat: true, modifiers };
    for down in [true, true, false, true] {
        keys.handle_event(&event(if down { Key::A } else { Key::B }, down));
    }
    assert_eq!(keys.pressed.len(), 2);
}

#[test]
fn losing_the_focus_releases_what_is_held() {
    let mut keys = Keys::new(&[LEFT]);
    keys.handle_event(&press(Modifiers::SHIFT));
    assert!(keys.held(&LEFT) && !keys.pressed(&LEFT));
    keys.handle_event(&Event::WindowFocused(false));
    assert!(!keys.held(&LEFT));
}

#[test]
fn ctrl_and_cmd_are_one_modifier_and_no_modifier_gives_the_plain_key() {
    const LEARN: Action = Action::new("learn", "Learn", "Ctrl+Q");
    let (ctrl, cmd, command) = (Modifiers::CTRL, Modifiers::MAC_CMD, Modifiers::COMMAND);
    // As a PC, a Mac and a Mac's browser report them.
    for (modifiers, learns) in [
        (ctrl | command, true),
        (ctrl, true),
        (cmd | command, true),
        (ctrl | cmd | command, true),
        (Modifiers::ALT, false),
        (ctrl | Modifiers::SHIFT, false),
    ] {
        let mut keys = Keys::new(&[LEFT, ALL, LEARN]);
        keys.handle_event(&press(modifiers));
        let pressed = [LEFT, ALL, LEARN].map(|action| keys.pressed(&action));
        assert_eq!(pressed, [false, false, learns], "{modifiers:?}");
    }
}

#[test]
fn a_key_with_altgr_is_not_the_plain_key() {
    let mut keys = Keys::new(&[LEFT]);
    let (key, modifiers) = (Key::AltRight, Modifiers::NONE);
    let physical_key = Some(key);
    keys.handle_event(&Event::Key { key, physical_key, pressed: true, repeat: false, modifiers });
    keys.handle_event(&press(Modifiers::NONE));
    assert_eq!(keys.any_pressed().unwrap().to_string(), "Alt+Q");
}

#[test]
fn a_mac_names_its_own_modifiers_and_they_read_back() {
    const FAVOUR: Action = Action::new("favour", "Favour", "Ctrl+Alt+F");
    let (mut keys, context) = (Keys::new(&[FAVOUR]), egui::Context::default());
    for (os, label) in [
        (egui::os::OperatingSystem::Mac, "Cmd+Option+F"),
        (egui::os::OperatingSystem::Windows, "Ctrl+Alt+F"),
    ] {
        context.set_os(os);
        keys.update(&context);
        assert_eq!(keys.only(&[FAVOUR]).label(&FAVOUR), label);
        assert_eq!(label.parse().ok(), keys.chord(&FAVOUR));
    }
}

#[test]
fn a_button_does_what_its_key_does_and_a_tap_between_two_frames_counts_once() {
    const DASH: Action = Action::new("dash", "Dash", "Space").or(Button::South);
    let (mut keys, mut gamepad) = (Keys::new(&[DASH]), Gamepad::default());
    gamepad.left_stick = Stick { x: 30, y: 0 };
    gamepad.set_button(Button::South, true);
    gamepad.set_button(Button::South, false);
    keys.set_gamepad(gamepad);
    assert_eq!((keys.pressed(&DASH), keys.held(&DASH), keys.direction().x), (true, false, 30));
    gamepad.begin_frame();
    gamepad.set_button(Button::PadUp, true);
    keys.set_gamepad(gamepad);
    assert_eq!((keys.pressed(&DASH), keys.direction()), (false, Stick { x: 0, y: -127 }));
    keys.release();
    assert!(keys.direction().is_centred());
}

#[test]
fn shift_can_be_the_key_of_an_action_and_then_hinders_no_other() {
    const RUN: Action = Action::new("run", "Run", "Shift");
    let (key, modifiers) = (Key::ShiftLeft, Modifiers::SHIFT);
    let shift =
        Event::Key { key, physical_key: Some(key), pressed: true, repeat: false, modifiers };
    for (actions, counts) in [(&[LEFT, RUN][..], true), (&[LEFT], false)] {
        let mut keys = Keys::new(actions);
        [&shift, &press(modifiers)].into_iter().for_each(|event| keys.handle_event(event));
        assert_eq!([keys.pressed(&RUN), keys.pressed(&LEFT)], [counts; 2]);
    }
}

#[test]
fn an_unlisted_action_answers_to_its_default_and_one_that_lost_its_key_does_not() {
    let mut keys = Keys::new(&[ALL]);
    keys.handle_event(&press(Modifiers::NONE));
    assert!(keys.pressed(&LEFT) && keys.held(&LEFT));
    keys.bind(&LEFT, LEFT.default_chord());
    assert!(keys.only(&[LEFT]).pressed(&LEFT) && !keys.only(&[ALL]).pressed(&LEFT));
    keys.bind(&LEFT, None);
    assert!(!keys.pressed(&LEFT) && !keys.held(&LEFT));
}

#[test]
fn chords_read_in_any_letter_case() {
    assert_eq!("shift + ctrl+f2".parse::<Chord>().unwrap().to_string(), "Ctrl+Shift+F2");
    assert!("Hyper+Q".parse::<Chord>().is_err() && "".parse::<Chord>().is_err());
}
