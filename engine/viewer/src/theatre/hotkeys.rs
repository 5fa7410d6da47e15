//! The viewer's hotkeys. The game's own hotkeys for its camera and panels keep working too.

use egui::{Grid, Ui};
use gemlock_core::{Frame, Seat};

use super::{Control, Drawer};
use crate::{Action, Focus, Keys, theme};

/// A key, and the control that it shares with a button of the bar.
pub(super) struct Hotkey {
    pub(super) action: Action,
    pub(super) control: Control,
}

macro_rules! hotkeys {
    ($($name:ident: $label:literal, $key:literal, $control:expr;)*) => {
        $(pub(super) const $name: Hotkey =
            Hotkey { action: Action::new(stringify!($name), $label, $key), control: $control };)*
        const LISTED: &[Hotkey] = &[$($name),*];
    };
}

hotkeys! {
    PLAY: "Play or pause", "Space", Control::TogglePlay;
    REVERSE: "Play backwards", "R", Control::ToggleReverse;
    SLOWER: "Slower", "Minus", Control::Slower;
    FASTER: "Faster", "Equals", Control::Faster;
    FRAME_BACK: "One frame back", "Comma", Control::Step(-1);
    FRAME_ON: "One frame on", "Period", Control::Step(1);
    SKIP_BACK: "Ten seconds back", "J", Control::Skip(-10);
    SKIP_ON: "Ten seconds on", "L", Control::Skip(10);
    EVENT_BACK: "Previous event", "OpenBracket", Control::PreviousEvent;
    EVENT_ON: "Next event", "CloseBracket", Control::NextEvent;
    START: "To the start", "Home", Control::Seek(Frame(0));
    END: "To the end, or live", "End", Control::CatchUp;
    ALL: "All players", "0", Control::LookAt(Focus::All);
    AUTO: "Automatic camera", "V", Control::ToggleAutoCamera;
    CLEAN: "Clean view for casting", "C", Control::ToggleClean;
    GRAPHS: "Graphs", "O", Control::ToggleDrawer(Drawer::Graphs);
    BUILDS: "Build orders", "B", Control::ToggleDrawer(Drawer::Builds);
    COACH: "The coach's review", "K", Control::ToggleDrawer(Drawer::Coach);
    HELP: "Keys", "F1", Control::ToggleDrawer(Drawer::Keys);
}

macro_rules! seats {
    ($($key:literal)*) => {
        /// For each seat, the key that shows it alone and the key that shows it beside another.
        const SEATS: [[Action; 2]; 8] = [$([Action::new($key, "", $key), Action::new(concat!("+", $key), "", concat!("Shift+", $key))]),*];
    };
}

seats!("1" "2" "3" "4" "5" "6" "7" "8");

pub(super) fn all() -> impl Iterator<Item = &'static Action> {
    LISTED.iter().map(|hotkey| &hotkey.action).chain(SEATS.as_flattened())
}

/// The controls whose keys went down in this rendered frame.
pub(super) fn pressed(keys: &Keys, players: usize) -> Vec<Control> {
    let listed = LISTED.iter().map(|hotkey| (&hotkey.action, hotkey.control));
    let seats = Seat::all(players).zip(&SEATS).flat_map(|(seat, [alone, beside])| {
        [(alone, Control::LookAt(Focus::Seat(seat))), (beside, Control::LookBeside(seat))]
    });
    listed
        .chain(seats)
        .filter(|(action, _)| keys.pressed(action))
        .map(|(_, control)| control)
        .collect()
}

/// Lists the hotkeys.
pub(super) fn show(ui: &mut Ui, keys: &Keys) {
    let listed = LISTED.iter().map(|Hotkey { action, .. }| (action.label, keys.label(action)));
    let more = [
        ("One player", "1 to 8"),
        ("Another beside them", "Shift+1 to 8"),
        ("Zoom and pan", "Wheel, right drag"),
        ("Inspect", "Point, click"),
    ];
    Grid::new("keys").striped(true).min_col_width(120.0).show(ui, |ui| {
        for (index, (label, key)) in
            listed.chain(more.map(|(label, key)| (label, key.into()))).enumerate()
        {
            ui.label(label);
            ui.colored_label(theme::ACCENT, key);
            if index % 4 == 3 {
                ui.end_row();
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_names_a_key() {
        assert_eq!(all().find(|action| action.default_chord().is_none()), None);
    }
}
