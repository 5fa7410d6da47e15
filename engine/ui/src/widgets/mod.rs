//! The controls that several screens use.

mod chat;
mod input;
mod pick_cards;
mod picks;
mod rules_list;
mod settings_page;

use egui::{Align2, Area, Checkbox, Id, RichText, Ui};
use gemlock_text::escape;
use gemlock_viewer::theme;

pub(crate) use self::chat::Chat;
pub(crate) use self::input::{takes_command_q, takes_escape, takes_key};
pub(crate) use self::pick_cards::PickCards;
pub(crate) use self::picks::{choose_picks, choose_team, describe_entrant};
pub(crate) use self::rules_list::{choose_rules, rules_name};
pub(crate) use self::settings_page::{SettingsPage, name_field};

/// A page of this width leaves the poster in sight.
pub(crate) const NARROW: f32 = 430.0;

/// The number of seats that the controls for a new match or lobby start at, if the mode allows it.
pub(crate) const USUAL_SEATS: usize = 4;

/// What every player should know of the rules before the match.
pub(crate) fn show_notes(ui: &mut Ui, notes: &[String]) {
    if !notes.is_empty() {
        ui.colored_label(theme::ACCENT, escape(notes.join(" ")));
    }
}

/// A titled card.
pub(crate) fn page<T>(ui: &Ui, title: &str, width: f32, show: impl FnOnce(&mut Ui) -> T) -> T {
    let (align, x) =
        if width == NARROW { (Align2::LEFT_CENTER, 70.0) } else { (Align2::CENTER_CENTER, 0.0) };
    let area = Area::new(Id::unique((title, width as u32))).anchor(align, [x, 0.0]);
    let card = |ui: &mut Ui| {
        ui.set_width(width);
        ui.label(RichText::new(title).size(28.0));
        ui.add_space(4.0);
        show(ui)
    };
    area.show(ui.ctx(), |ui| theme::card().inner_margin(20).show(ui, card).inner).inner
}

/// The checkbox "Use only the relay", and what its state means. Returns whether it was changed.
pub(crate) fn relay_only_switch(ui: &mut Ui, is_on: &mut bool, is_relay_suspect: bool) -> bool {
    let is_moved = ui.add(Checkbox::new(is_on, "Use only the relay")).changed();
    ui.indent("relay only", |ui| match (*is_on, is_relay_suspect) {
        (false, _) => ui.weak("Off: the other players see your address too."),
        (true, false) => ui.weak("The other players do not see your address. Your ping is longer."),
        (true, true) => ui.colored_label(
            theme::WARNING,
            "This hides your address from the host only if someone else runs that relay.",
        ),
    });
    is_moved
}
