//! The card with the player's wins and losses.

use egui::{Align2, Area, Grid, Id, RichText, Ui, vec2};
use gemlock_text::grouped;
use gemlock_viewer::theme;

use crate::context::AppContext;
use crate::scores::{Company, Record};

/// Shows the current game's record in a corner, if it has one.
pub(super) fn show(ui: &Ui, context: &AppContext, record: &Record) {
    // The order of the menu's buttons.
    let order = |name: &str| {
        let mut modes = context.game.modes.iter().enumerate();
        modes.find(|(_, mode)| mode.name == name).map(|(number, mode)| (mode.max_players, number))
    };
    let mut tallies: Vec<_> = record.of_game(context.game.name).collect();
    tallies.retain(|tally| order(&tally.mode).is_some());
    tallies.sort_by_key(|tally| (order(&tally.mode), tally.company));
    if tallies.is_empty() {
        return;
    }
    let rows = |ui: &mut Ui| {
        for tally in &tallies {
            ui.label(format!("{}{}", theme::title(&tally.mode), describe(tally.company)));
            let won = format!("{} won", grouped(tally.wins.into()));
            ui.label(RichText::new(won).color(theme::GOOD));
            ui.weak(format!("{} lost", grouped(tally.losses())));
            if tally.draws > 0 {
                ui.weak(format!("{} drawn", grouped(tally.draws.into())));
            }
            ui.end_row();
        }
    };
    let area = Area::new(Id::unique("record")).anchor(Align2::RIGHT_BOTTOM, vec2(-24.0, -24.0));
    area.show(ui.ctx(), |ui| {
        theme::card().show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.label(theme::caption("Your record"));
            Grid::new("record").min_row_height(18.0).spacing([16.0, 4.0]).show(ui, rows);
        });
    });
}

fn describe(company: Company) -> &'static str {
    match company {
        Company::Alone => "",
        Company::WithBots => " with bots",
        Company::WithPeople => " with people",
        Company::AgainstBots => " against bots",
        Company::AgainstPeople => " against people",
    }
}
