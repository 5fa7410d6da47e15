//! The viewer's keys. The game's own for the camera and the panels work beside them.

use egui::{Grid, Ui};
use gemlock_core::{Frame, Game, Seat};

use super::{Drawer, Theatre};
use crate::{Action, Focus, Interface, theme};

macro_rules! actions {
    ($($name:ident: $label:literal, $key:literal;)*) => {
        $(pub(super) const $name: Action = Action::new(stringify!($name), $label, $key);)*
        const LISTED: &[Action] = &[$($name),*];
    };
}

actions! {
    PLAY: "Play or pause", "Space";
    REVERSE: "Play backwards", "R";
    SLOWER: "Slower", "Minus";
    FASTER: "Faster", "Equals";
    FRAME_BACK: "One frame back", "Comma";
    FRAME_ON: "One frame on", "Period";
    SKIP_BACK: "Ten seconds back", "J";
    SKIP_ON: "Ten seconds on", "L";
    EVENT_BACK: "Previous event", "OpenBracket";
    EVENT_ON: "Next event", "CloseBracket";
    START: "To the start", "Home";
    END: "To the end, or live", "End";
    ALL: "All players", "0";
    AUTO: "Automatic camera", "V";
    CLEAN: "Clean view for casting", "C";
    GRAPHS: "Graphs", "O";
    BUILDS: "Build orders", "B";
    HELP: "Keys", "F1";
}

macro_rules! seats {
    ($($key:literal)*) => {
        const SEATS: [[Action; 2]; 8] = [$([Action::new($key, "", $key), Action::new(concat!("+", $key), "", concat!("Shift+", $key))]),*];
    };
}

seats!("1" "2" "3" "4" "5" "6" "7" "8");

const SKIP_S: u32 = 10;

pub(super) fn all() -> impl Iterator<Item = &'static Action> {
    LISTED.iter().chain(SEATS.as_flattened())
}

impl<I: Interface> Theatre<I> {
    pub(super) fn obey_keys(&mut self) {
        for action in LISTED {
            if self.keys.pressed(action) {
                self.perform(action);
            }
        }
        for (seat, [alone, beside]) in Seat::all(self.names.len()).zip(&SEATS) {
            if self.keys.pressed(alone) {
                self.look_at(Focus::Seat(seat));
            } else if self.keys.pressed(beside) {
                self.look_beside(seat);
            }
        }
    }

    pub(super) fn perform(&mut self, action: &Action) {
        let (now, skip) = (self.aim(), SKIP_S * I::Game::TICK_RATE);
        let head = &mut self.playhead;
        match *action {
            PLAY if !head.is_paused => head.pause(),
            PLAY => {
                head.toggle(false);
                if self.is_at_end() {
                    self.seek(Frame(0));
                }
            }
            REVERSE => head.toggle(true),
            SLOWER => head.speed = head.slower().unwrap_or(head.speed),
            FASTER => head.speed = head.faster().unwrap_or(head.speed),
            FRAME_BACK | FRAME_ON => {
                head.pause();
                self.seek(if *action == FRAME_ON { now + 1 } else { Frame(now - Frame(1)) });
            }
            SKIP_BACK => self.seek(Frame(now - Frame(skip))),
            SKIP_ON => self.seek(now + skip),
            EVENT_BACK | EVENT_ON => self.seek_event(*action == EVENT_ON),
            START => self.seek(Frame(0)),
            END => self.catch_up(),
            ALL => self.look_at(Focus::All),
            AUTO => self.set_automatic(self.director.is_none()),
            CLEAN => self.is_clean ^= true,
            GRAPHS => self.toggle_drawer(Drawer::Graphs),
            BUILDS => self.toggle_drawer(Drawer::Builds),
            HELP => self.toggle_drawer(Drawer::Keys),
            _ => {}
        }
    }

    pub(super) fn show_keys(&self, ui: &mut Ui) {
        let listed = LISTED.iter().map(|action| (action.label, self.keys.label(action)));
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
}
