//! Keys that cannot be rebound. Taking one removes its event, so that nothing else reacts to it.

use egui::{Event, Key, Ui};

/// Whether a key went down. It may come with Shift,
/// which some layouts need for a digit, and with no other modifier.
pub(crate) fn takes_key(ui: &Ui, key: Key) -> bool {
    takes_event(ui, |event| {
        matches!(event, Event::Key { key: pressed, pressed: true, modifiers, .. }
            if *pressed == key && (modifiers.is_none() || modifiers.shift_only()))
    })
}

/// Cmd+Q on a Mac. A key repeat does not count, since it would confirm the dialog that the first opened.
pub(crate) fn takes_command_q(ui: &Ui) -> bool {
    takes_event(ui, |event| {
        matches!(event, Event::Key { key: Key::Q, pressed: true, repeat: false, modifiers, .. }
            if modifiers.mac_cmd)
    })
}

fn takes_event(ui: &Ui, is_wanted: impl Fn(&Event) -> bool) -> bool {
    ui.input_mut(|input| input.events.extract_if(.., |event| is_wanted(event)).count() > 0)
}

/// Whether Escape went down, unless an open popup needs it.
pub(crate) fn takes_escape(ui: &Ui) -> bool {
    !ui.ctx().any_popup_open() && !egui::Popup::is_any_open(ui.ctx()) && takes_key(ui, Key::Escape)
}
