//! Works the menus with a gamepad, by turning its buttons into keys.

use egui::{Event, Key, Modifiers};
use gemlock_viewer::{Button, Gamepad};

/// What a screen wants of the gamepad.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GamepadUse {
    /// The pad moves the focus, South presses, and East goes back.
    Menus,
    /// The same keys, which seek and pause there. Nothing gets the focus.
    Viewer,
    /// The game has every button but Start.
    Game,
}

/// The keys that the buttons which went down stand for.
pub(crate) fn key_events(gamepad: &Gamepad, usage: GamepadUse, egui: &egui::Context) -> Vec<Event> {
    let (none, shift) = (Modifiers::NONE, Modifiers::SHIFT);
    // A text field would keep the focus on any arrow, and take South for a space.
    let has_focus = egui.memory(|it| it.focused().is_some()) && !egui.text_edit_focused();
    let arrow = |key, order| {
        if has_focus || usage == GamepadUse::Viewer { (key, none) } else { (Key::Tab, order) }
    };
    let keys = [
        (Button::Start, (Key::Escape, none)),
        (Button::East, (Key::Escape, none)),
        (Button::South, arrow(Key::Space, none)),
        (Button::PadUp, arrow(Key::ArrowUp, shift)),
        (Button::PadDown, arrow(Key::ArrowDown, none)),
        (Button::PadLeft, arrow(Key::ArrowLeft, shift)),
        (Button::PadRight, arrow(Key::ArrowRight, none)),
    ];
    let counts =
        |button| gamepad.pressed(button) && (usage != GamepadUse::Game || button == Button::Start);
    let stroke = |(_, (key, modifiers))| {
        [true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        })
    };
    keys.into_iter().filter(|(button, _)| counts(*button)).flat_map(stroke).collect()
}
