//! The choices before a local match.

use std::path::{Path, PathBuf};

use egui::{Grid, TextEdit, Ui};
use gemlock_core::{BotLevel, Choice, Lineup, Mode, Seat, Setup, Wish};
use gemlock_net::lobby::vary_picks;
use gemlock_runtime::online::SeatCounts;
use gemlock_runtime::{Error, MatchOptions};
use gemlock_viewer::theme;

use crate::context::{AppContext, CampaignFile};
use crate::screen::{NewMatch, Route};
use crate::widgets::{
    PickCards, USUAL_SEATS, choose_picks, choose_rules, choose_team, rules_name, show_notes,
};

pub(super) struct NewMatchPage {
    pub(super) mode: Mode,
    seat_counts: SeatCounts,
    players: usize,
    rules: Option<PathBuf>,
    seed: String,
    wish: Wish,
    arranged: Option<Arranged>,
}

/// What some options lead to. Working it out reads the ruleset, which is too slow for every frame.
struct Arranged {
    options: MatchOptions,
    lineup: Lineup,
    notes: Vec<String>,
}

impl NewMatchPage {
    pub(super) fn new(context: &AppContext, mode: Mode) -> Self {
        let seat_counts = (context.game.front.seat_counts)(mode);
        let mut page = Self {
            mode,
            players: seat_counts.fit(USUAL_SEATS),
            seat_counts,
            rules: None,
            seed: String::new(),
            wish: context.last_picks(),
            arranged: None,
        };
        if !page.wish.is_empty() {
            page.arrange(context);
        }
        page
    }

    /// Returns the name of the button that starts it.
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> &'static str {
        ui.weak((context.game.front.blurb)(self.mode.name));
        ui.add_space(6.0);
        let Arranged { lineup, notes, .. } = self.arrange(context);
        let (lineup, notes, cards) = (lineup.clone(), notes.clone(), PickCards::of(context));
        let grid = |name| Grid::new(name).min_col_width(90.0).spacing([8.0, 10.0]);
        let mut change = None;
        if self.mode.max_players > 1 || cards.is_none() && !lineup.is_empty() {
            grid("players").show(ui, |ui| {
                self.show_players(ui, context);
                change = match cards {
                    Some(_) => choose_team(ui, context, &lineup, Seat(0)),
                    None => choose_picks(ui, context, &lineup, Seat(0)),
                };
            });
            ui.add_space(4.0);
        }
        if let Some(cards) = cards {
            ui.label(theme::title(cards.slot()));
            change = cards.show(ui, 2, &lineup, Seat(0)).or(change);
            ui.add_space(4.0);
        }
        if let Some(change) = change {
            self.pick(context, &change);
        }
        grid("rules").show(ui, |ui| self.show_rules(ui, context));
        show_notes(ui, &notes);
        "Start"
    }

    fn show_players(&mut self, ui: &mut Ui, context: &mut AppContext) {
        if self.mode.max_players == 1 {
            return;
        }
        ui.label("Players");
        ui.horizontal(|ui| {
            for &count in self.seat_counts.all() {
                ui.selectable_value(&mut self.players, count, count.to_string());
            }
        });
        ui.end_row();
        ui.label("Bots");
        ui.horizontal(|ui| {
            let chosen = &mut context.settings.value.bots.0;
            for &level in BotLevel::ALL {
                ui.selectable_value(chosen, level, theme::title(level.name()));
            }
        });
        ui.end_row();
    }

    fn show_rules(&mut self, ui: &mut Ui, context: &AppContext) {
        let default = context.game.rulesets.first().map_or("", |(name, _)| name);
        let rules = rules_name(context, self.rules.as_deref().unwrap_or(Path::new(default)));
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
    }

    /// `wishes` are those of the first seats.
    fn options(&self, wishes: &[Wish]) -> MatchOptions {
        MatchOptions {
            mode: Some(self.mode.name.to_owned()),
            players: Some(self.players),
            rules: self.rules.clone(),
            picks: wishes.iter().map(Wish::to_string).collect(),
        }
    }

    fn setup(&self, context: &AppContext, wishes: &[Wish], seed: u64) -> Result<Setup, Error> {
        (context.game.setup)(&self.options(wishes), &*context.storage, seed)
    }

    fn arrange(&mut self, context: &AppContext) -> &Arranged {
        let wishes = [self.wish.clone()];
        let options = self.options(&wishes);
        let known = self.arranged.take().filter(|arranged| arranged.options == options);
        let arranged = known.unwrap_or_else(|| match self.setup(context, &wishes, 0) {
            Ok(setup) => {
                let notes = (context.game.front.rule_notes)(&setup);
                Arranged { options, lineup: setup.lineup, notes }
            }
            // Other rules may not allow what was picked. Starting reports any other error.
            Err(_) => {
                self.wish = Wish::default();
                Arranged { options, lineup: Lineup::default(), notes: Vec::new() }
            }
        });
        self.arranged.insert(arranged)
    }

    fn pick(&mut self, context: &mut AppContext, change: &Wish) {
        let wish = self.wish.clone().updated(change);
        if context.check(self.setup(context, std::slice::from_ref(&wish), 0)).is_some() {
            self.wish = wish;
            context.remember_picks(change);
        }
    }

    /// The player's wish, and one for each bot if the game accepts varied picks.
    fn all_wishes(&self, context: &AppContext, seed: u64) -> Vec<Wish> {
        let own = vec![self.wish.clone()];
        let Ok(plain) = self.setup(context, &own, seed) else { return own };
        let (mut varied, bots) = (plain.lineup.wishes(), Seat::all(self.players).skip(1));
        vary_picks(&plain, context.game.picks, &bots.collect::<Vec<_>>(), &mut varied);
        if self.setup(context, &varied, seed).is_ok() { varied } else { own }
    }

    pub(super) fn start(&self, context: &mut AppContext) -> Option<Route> {
        let seed = match self.seed.trim() {
            "" => context.random_seed(),
            typed => typed.parse().or(Err(Error::new("the seed must be a whole number, or empty"))),
        };
        let seed = context.check(seed)?;
        Some(Route::Play(NewMatch {
            options: self.options(&self.all_wishes(context, seed)),
            seed: Some(seed),
            bots: context.settings.value.bots.0,
            campaign_file: CampaignFile::Usual,
        }))
    }
}
