//! The settings page.

use egui::{Button, DragValue, Grid, Key, ScrollArea, Slider, TextEdit, Ui, vec2};
use gemlock_core::Setup;
use gemlock_core::ruleset::Int;
use gemlock_net::InputDelay;
use gemlock_runtime::ByName;
use gemlock_viewer::{Action, Cue, Effects, Note, Timbre, theme};

use super::takes_key;
use crate::context::AppContext;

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
pub(crate) struct SettingsPage {
    /// The action that waits for its new key.
    rebinding: Option<&'static Action>,
    /// The action whose key was last taken by another.
    displaced: Option<&'static Action>,
}

impl SettingsPage {
    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut AppContext) {
        ui.columns_const(|[general, keys]| {
            general.vertical(|ui| {
                ui.set_max_width(330.0);
                show_general(ui, context);
            });
            self.show_keys(keys, context);
        });
    }

    fn show_keys(&mut self, ui: &mut Ui, context: &mut AppContext) {
        if let Some(action) = self.rebinding {
            if takes_key(ui, Key::Escape) {
                self.rebinding = None;
            } else if let Some(chord) = context.keys.any_pressed() {
                let chord = Some(chord).filter(|_| !takes_key(ui, Key::Backspace));
                (self.displaced, self.rebinding) = (context.rebind(action, chord), None);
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
                    for action in context.actions() {
                        ui.label(action.label);
                        let is_waiting = self.rebinding == Some(action);
                        let key = if is_waiting {
                            "Press a key".into()
                        } else {
                            context.keys.label(action)
                        };
                        let button = ui
                            .add(Button::new(key).selected(is_waiting).min_size(vec2(110.0, 0.0)));
                        if button.accessible_name(format!("Key for {}", action.label)).clicked() {
                            (self.rebinding, self.displaced) = (Some(action), None);
                        }
                        ui.end_row();
                    }
                });
            });
        ui.horizontal(|ui| {
            if ui.button("Reset").clicked() {
                context.settings.value.keys.remove(context.game.name);
                context.select_game(context.game);
            }
            match self.displaced {
                Some(displaced) => {
                    ui.colored_label(theme::WARNING, format!("{} now has no key.", displaced.label))
                }
                None => ui.weak("Click a key to change it. Backspace clears it."),
            }
        });
    }
}

pub(crate) fn name_field(ui: &mut Ui, context: &mut AppContext) {
    let label = ui.label("Your name");
    let name = &mut context.settings.value.name;
    ui.add(TextEdit::singleline(name).desired_width(200.0)).labelled_by(label.id);
    name.truncate(name.floor_char_boundary(Setup::MAX_NAME_BYTES));
}

fn show_general(ui: &mut Ui, context: &mut AppContext) {
    ui.label(theme::caption("General"));
    ui.spacing_mut().slider_width = 140.0;
    Grid::new("general").spacing([14.0, 14.0]).show(ui, |ui| {
        name_field(ui, context);
        ui.end_row();
        if percent(ui, "Volume", &mut context.settings.value.volume_percent) {
            context.sounds.play(&SAMPLE);
        }
        percent(ui, "Panel size", &mut context.settings.value.interface_percent);
        ui.label("Effects");
        ui.horizontal(|ui| {
            for (effects, name, blurb) in [
                (Effects::Low, "Low", "No bloom and few particles, for slow machines"),
                (Effects::High, "High", "Everything"),
            ] {
                if ui
                    .selectable_label(context.effects() == effects, name)
                    .on_hover_text(blurb)
                    .clicked()
                {
                    context.settings.value.effects = Some(ByName(effects));
                }
            }
        });
        ui.end_row();
        input_delay(ui, &mut context.settings.value.input_delay);
    });
    ui.add_space(8.0);
    ui.checkbox(&mut context.settings.value.fullscreen, "Full screen");
    ui.checkbox(&mut context.settings.value.hints, "Show hints in the first round");
    ui.checkbox(
        &mut context.settings.value.hide_results,
        "Hide the result and the length of replays",
    );
    ui.add_space(8.0);
    for remark in context.sound_problem.iter().cloned().chain(context.settings.problem()) {
        ui.weak(remark);
    }
    if let Some(path) = &context.log_file {
        let hint = format!("Attach {} to a bug report", path.display());
        if ui.button("Copy the log file's path").on_hover_text(hint).clicked() {
            ui.ctx().copy_text(path.display().to_string());
        }
    }
}

fn input_delay(ui: &mut Ui, setting: &mut InputDelay) {
    let blurb = "Online, your own inputs wait this long, and the game rolls back that much less";
    let label = ui.label("Input delay").on_hover_text(blurb);
    ui.horizontal(|ui| {
        let auto = ui.selectable_value(setting, InputDelay::Auto, "Auto");
        auto.on_hover_text("Follows the ping, and is 0 where others cannot roll you back");
        if ui.selectable_label(*setting != InputDelay::Auto, "Fixed").clicked()
            && *setting == InputDelay::Auto
        {
            *setting = InputDelay::Frames(2);
        }
        if let InputDelay::Frames(frames) = setting {
            let field = DragValue::new(frames).range(0..=InputDelay::MAX_FRAMES).speed(0.1);
            ui.add(field.suffix(" frames")).labelled_by(label.id);
        }
    });
    ui.end_row();
}

/// A row with a slider. A drag takes effect when it ends, since a new panel size would move the slider
/// under the pointer. Returns whether the setting has changed.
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
