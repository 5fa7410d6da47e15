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
pub(crate) fn key_events(gamepad: &Gamepad, usage: GamepadUse, has_focus: bool) -> Vec<Event> {
    let arrow = |key| if has_focus || usage == GamepadUse::Viewer { key } else { Key::Tab };
    let keys = [
        (Button::Start, Key::Escape),
        (Button::East, Key::Escape),
        (Button::South, arrow(Key::Space)),
        (Button::PadUp, arrow(Key::ArrowUp)),
        (Button::PadDown, arrow(Key::ArrowDown)),
        (Button::PadLeft, arrow(Key::ArrowLeft)),
        (Button::PadRight, arrow(Key::ArrowRight)),
    ];
    let counts =
        |button| gamepad.pressed(button) && (usage != GamepadUse::Game || button == Button::Start);
    let stroke = |(_, key)| {
        let modifiers = Modifiers::NONE;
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
