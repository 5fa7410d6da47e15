//! The settings page.

use egui::{Button, Grid, Key, ScrollArea, Slider, TextEdit, Ui, vec2};
use gemlock_core::Setup;
use gemlock_core::ruleset::Int;

use crate::app::takes_key;
use crate::desk::Desk;
use crate::stored::Named;
use crate::{Action, Cue, Effects, Note, Timbre, theme};

const SAMPLE: Cue = Cue {
    name: "volume",
    notes: &[Note {
        at_ms: 0,
        length_ms: 400,
        hz: (880.0, 880.0),
        timbre: Timbre::Bell,
        gain: 0.4,
    }],
};

#[derive(Default)]
pub(crate) struct Preferences {
    /// The action that waits for its new key.
    rebinding: Option<&'static Action>,
    /// The action whose key was last taken by another.
    robbed: Option<&'static Action>,
}

impl Preferences {
    pub(crate) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.columns_const(|[general, keys]| {
            general.vertical(|ui| {
                ui.set_max_width(330.0);
                show_general(ui, desk);
            });
            self.show_keys(keys, desk);
        });
    }

    fn show_keys(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if let Some(action) = self.rebinding {
            if takes_key(ui, Key::Escape) {
                self.rebinding = None;
            } else if let Some(chord) = desk.keys.any_pressed() {
                let chord = Some(chord).filter(|_| !takes_key(ui, Key::Backspace));
                (self.robbed, self.rebinding) = (desk.rebind(action, chord), None);
                ui.input_mut(|input| input.events.clear());
            }
        }
        ui.label(theme::caption("Hotkeys"));
        ScrollArea::vertical()
            .min_scrolled_height(410.0)
            .max_height(410.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                Grid::new("keys").striped(true).min_col_width(110.0).show(ui, |ui| {
                    for action in desk.actions() {
                        ui.label(action.label);
                        let is_waiting = self.rebinding == Some(action);
                        let key =
                            if is_waiting { "Press a key".into() } else { desk.keys.label(action) };
                        let button = ui
                            .add(Button::new(key).selected(is_waiting).min_size(vec2(110.0, 0.0)));
                        if button.accessible_name(format!("Key for {}", action.label)).clicked() {
                            (self.rebinding, self.robbed) = (Some(action), None);
                        }
                        ui.end_row();
                    }
                });
            });
        ui.horizontal(|ui| {
            if ui.button("Reset").clicked() {
                desk.settings.value.keys.remove(desk.title.name);
                desk.choose(desk.title);
            }
            match self.robbed {
                Some(robbed) => {
                    ui.colored_label(theme::WARNING, format!("{} now has no key.", robbed.label))
                }
                None => ui.weak("Click a key to change it. Backspace clears it."),
            }
        });
    }
}

pub(super) fn name_field(ui: &mut Ui, desk: &mut Desk) {
    let label = ui.label("Your name");
    let name = &mut desk.settings.value.name;
    ui.add(TextEdit::singleline(name).desired_width(200.0)).labelled_by(label.id);
    name.truncate(name.floor_char_boundary(Setup::MAX_NAME_BYTES));
}

fn show_general(ui: &mut Ui, desk: &mut Desk) {
    ui.label(theme::caption("General"));
    ui.spacing_mut().slider_width = 140.0;
    Grid::new("general").spacing([14.0, 14.0]).show(ui, |ui| {
        name_field(ui, desk);
        ui.end_row();
        if percent(ui, "Volume", &mut desk.settings.value.volume_percent) {
            desk.sounds.play(&SAMPLE);
        }
        percent(ui, "Panel size", &mut desk.settings.value.interface_percent);
        ui.label("Effects");
        ui.horizontal(|ui| {
            for (effects, name, blurb) in [
                (Effects::Low, "Low", "No bloom and few particles, for slow machines"),
                (Effects::High, "High", "Everything"),
            ] {
                if ui
                    .selectable_label(desk.effects() == effects, name)
                    .on_hover_text(blurb)
                    .clicked()
                {
                    desk.settings.value.effects = Some(Named(effects));
                }
            }
        });
        ui.end_row();
    });
    ui.add_space(8.0);
    ui.checkbox(&mut desk.settings.value.fullscreen, "Full screen");
    ui.checkbox(&mut desk.settings.value.hints, "Show hints in the first round");
    ui.checkbox(&mut desk.settings.value.hide_results, "Hide the result and the length of replays");
    ui.add_space(8.0);
    for remark in desk.silence.iter().cloned().chain(desk.settings.problem()) {
        ui.weak(remark);
    }
}

/// A row with a slider. A drag counts when it ends, since it may move the slider itself.
fn percent<const MIN: u32>(ui: &mut Ui, name: &str, setting: &mut Int<MIN, 100>) -> bool {
    let (label, id) = (ui.label(name), ui.scope_id().with(name));
    let mut value = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(setting.get());
    let slider =
        ui.add(Slider::new(&mut value, MIN..=100).suffix("%").step_by(5.0)).labelled_by(label.id);
    ui.end_row();
    if slider.is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(id, value));
        return false;
    }
    std::mem::replace(setting, Int::clamped(value)).get() != value
}
