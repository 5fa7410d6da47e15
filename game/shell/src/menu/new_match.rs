//! The choices before a local match.

use std::path::{Path, PathBuf};

use egui::{ComboBox, Grid, TextEdit, Ui};
use gemlock_cli::Error;
use gemlock_cli::terminal::escape;
use gemlock_core::{BotLevel, Choice, Mode};
use gemlock_text::name::look_alike;

use crate::app::Opened;
use crate::desk::Desk;
use crate::plan::{Plan, Profile, usual_seats};
use crate::theme;

pub(super) struct NewMatch {
    pub(super) mode: Mode,
    players: usize,
    rules: Option<PathBuf>,
    seed: String,
}

impl NewMatch {
    pub(super) fn new(mode: Mode) -> Self {
        Self { mode, players: usual_seats(mode), rules: None, seed: String::new() }
    }

    /// Returns the name of the button that starts it.
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> &'static str {
        ui.weak((desk.title.blurb)(self.mode.name));
        ui.add_space(6.0);
        let default = desk.title.rulesets.first().map_or("", |(name, _)| name);
        let rules = rules_name(desk, self.rules.as_deref().unwrap_or(Path::new(default)));
        Grid::new("new match").min_col_width(90.0).spacing([8.0, 10.0]).show(ui, |ui| {
            if self.mode.max_players > 1 {
                ui.label("Players");
                ui.horizontal(|ui| {
                    for count in self.mode.min_players..=self.mode.max_players {
                        ui.selectable_value(&mut self.players, count, count.to_string());
                    }
                });
                ui.end_row();
                ui.label("Bots");
                ui.horizontal(|ui| {
                    for &level in BotLevel::ALL {
                        ui.selectable_value(
                            &mut desk.settings.value.bots.0,
                            level,
                            theme::title(level.name()),
                        );
                    }
                });
                ui.end_row();
            }
            ui.label("Rules");
            self.rules = choose_rules(ui, desk, &rules).or(self.rules.take());
            ui.end_row();
            ui.label("");
            ui.vertical(|ui| {
                ui.set_width(320.0);
                ui.weak((desk.title.blurb)(&rules));
            });
            ui.end_row();
            let label = ui.label("Seed");
            let seed = TextEdit::singleline(&mut self.seed).hint_text("Random").char_limit(24);
            ui.add(seed).labelled_by(label.id).on_hover_text("A number. Equal seeds start alike.");
            ui.end_row();
        });
        "Start"
    }

    pub(super) fn start(&self, desk: &mut Desk) -> Opened {
        let seed =
            Some(self.seed.trim()).filter(|seed| !seed.is_empty()).map(str::parse).transpose();
        let plan = Plan {
            mode: Some(self.mode.name.to_owned()),
            players: Some(self.players),
            seed: seed.map_err(|_| Error::new("the seed must be a whole number, or empty"))?,
            rules: self.rules.clone(),
            profile: Profile::Usual,
            bots: desk.settings.value.bots.0,
        };
        (desk.title.play)(desk, plan)
    }
}

/// A list of the built-in rulesets, and those in the game's folder. Returns one that was picked.
pub(crate) fn choose_rules(ui: &mut Ui, desk: &Desk, current: &str) -> Option<PathBuf> {
    let (folder, mut picked) = (desk.game_folder().join("rulesets"), None);
    let list = ComboBox::from_id_salt("rules").width(150.0).truncate().height(320.0);
    let shown = list.selected_text(theme::title(&escape(current))).show_ui(ui, |ui| {
        let is_toml =
            |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
        let files = gemlock_text::files_in(&folder).into_iter().filter(is_toml);
        for path in desk.title.rulesets.iter().map(|(name, _)| PathBuf::from(name)).chain(files) {
            let name = rules_name(desk, &path);
            if ui.selectable_label(name == current, theme::title(&escape(&name))).clicked() {
                picked = Some(path.clone());
            }
        }
        ui.weak("Your own…").on_hover_text(format!("Put TOML files in {}", folder.display()));
    });
    shown.response.accessible_name("Rules");
    picked
}

/// A built-in ruleset's name, or a file's. That keeps its extension if it could pass for a built-in one.
fn rules_name(desk: &Desk, rules: &Path) -> String {
    let stem = rules.file_stem().unwrap_or_default().to_string_lossy();
    let is_taken = desk.title.rulesets.iter().any(|(name, _)| look_alike(name, &stem));
    if is_taken { rules.file_name().unwrap_or_default().to_string_lossy() } else { stem }
        .into_owned()
}
