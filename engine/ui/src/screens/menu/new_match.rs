//! The choices before a local match.

use std::path::{Path, PathBuf};

use egui::{Grid, TextEdit, Ui};
use gemlock_core::{BotLevel, Choice, Lineup, Mode, Seat, Wish};
use gemlock_runtime::MatchOptions;
use gemlock_viewer::theme;

use crate::context::{AppContext, CampaignFile};
use crate::screen::{NewMatch, Route};
use crate::widgets::{choose_picks, choose_rules, rules_name, usual_seats};

pub(super) struct NewMatchPage {
    pub(super) mode: Mode,
    players: usize,
    rules: Option<PathBuf>,
    seed: String,
    wish: Wish,
    /// The teams and picks that some options lead to.
    arranged: Option<(MatchOptions, Lineup)>,
}

impl NewMatchPage {
    pub(super) fn new(mode: Mode) -> Self {
        Self {
            mode,
            players: usual_seats(mode),
            rules: None,
            seed: String::new(),
            wish: Wish::default(),
            arranged: None,
        }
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
            self.show_picks(ui, context);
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

    fn options(&self, wish: &Wish) -> MatchOptions {
        MatchOptions {
            mode: Some(self.mode.name.to_owned()),
            players: Some(self.players),
            rules: self.rules.clone(),
            picks: vec![wish.to_string()],
        }
    }

    fn show_picks(&mut self, ui: &mut Ui, context: &mut AppContext) {
        let (game, storage) = (context.game, context.storage.clone());
        let arrange =
            |options: &MatchOptions| (game.setup)(options, &*storage, 0).map(|it| it.lineup);
        let options = self.options(&self.wish);
        let (_, lineup) = match self.arranged.take().filter(|(arranged, _)| *arranged == options) {
            Some(arranged) => self.arranged.insert(arranged),
            None => {
                // Other rules may not allow what was picked. Starting reports any other error.
                let lineup = arrange(&options).inspect_err(|_| self.wish = Wish::default());
                self.arranged.insert((options, lineup.unwrap_or_default()))
            }
        };
        if let Some(change) = choose_picks(ui, context, lineup, Seat(0)) {
            let wish = self.wish.clone().updated(&change);
            if context.check(arrange(&self.options(&wish))).is_some() {
                self.wish = wish;
            }
        }
    }

    pub(super) fn start(&self, context: &mut AppContext) -> Option<Route> {
        let seed =
            Some(self.seed.trim()).filter(|seed| !seed.is_empty()).map(str::parse).transpose();
        let seed = context.check(seed.map_err(|_| "the seed must be a whole number, or empty"))?;
        Some(Route::Play(NewMatch {
            options: self.options(&self.wish),
            seed,
            bots: context.settings.value.bots.0,
            campaign_file: CampaignFile::Usual,
        }))
    }
}
