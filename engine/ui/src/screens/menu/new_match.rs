//! The choices before a local match.

use std::path::{Path, PathBuf};

use egui::{Grid, TextEdit, Ui};
use gemlock_core::{BotLevel, Choice, Mode};
use gemlock_runtime::MatchOptions;
use gemlock_viewer::theme;

use crate::context::{AppContext, CampaignFile};
use crate::screen::{NewMatch, Route};
use crate::widgets::{choose_rules, rules_name, usual_seats};

pub(super) struct NewMatchPage {
    pub(super) mode: Mode,
    players: usize,
    rules: Option<PathBuf>,
    seed: String,
}

impl NewMatchPage {
    pub(super) fn new(mode: Mode) -> Self {
        Self { mode, players: usual_seats(mode), rules: None, seed: String::new() }
    }

    /// Returns the name of the button that starts it.
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> &'static str {
        ui.weak((context.game.front.blurb)(self.mode.name));
        ui.add_space(6.0);
        let default = context.game.rulesets.first().map_or("", |(name, _)| name);
        let rules = rules_name(context, self.rules.as_deref().unwrap_or(Path::new(default)));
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
                            &mut context.settings.value.bots.0,
                            level,
                            theme::title(level.name()),
                        );
                    }
                });
                ui.end_row();
            }
            ui.label("Rules");
            self.rules = choose_rules(ui, context, &rules).or(self.rules.take());
            ui.end_row();
            ui.label("");
            ui.vertical(|ui| {
                ui.set_width(320.0);
                ui.weak((context.game.front.blurb)(&rules));
            });
            ui.end_row();
            let label = ui.label("Seed");
            let seed = TextEdit::singleline(&mut self.seed).hint_text("Random").char_limit(24);
            ui.add(seed).labelled_by(label.id).on_hover_text("A number. Equal seeds start alike.");
            ui.end_row();
        });
        "Start"
    }

    pub(super) fn start(&self, context: &mut AppContext) -> Option<Route> {
        let seed =
            Some(self.seed.trim()).filter(|seed| !seed.is_empty()).map(str::parse).transpose();
        let seed = context.check(seed.map_err(|_| "the seed must be a whole number, or empty"))?;
        let (mode, players) = (Some(self.mode.name.to_owned()), Some(self.players));
        Some(Route::Play(NewMatch {
            options: MatchOptions { mode, players, rules: self.rules.clone() },
            seed,
            bots: context.settings.value.bots.0,
            campaign_file: CampaignFile::Usual,
        }))
    }
}
