//! The tables of best scores.

use std::collections::BTreeSet;
use std::time::Duration;

use egui::{Grid, RichText, ScrollArea, Ui};
use gemlock_text::{count, escape};
use gemlock_viewer::theme;

use crate::context::AppContext;
use crate::scores::{Score, Scores};

pub(super) fn show(ui: &mut Ui, context: &AppContext, all: &Scores) {
    ScrollArea::vertical()
        .min_scrolled_height(450.0)
        .max_height(450.0)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            for mode in context.game.front.scored_modes {
                let own = all
                    .scores
                    .iter()
                    .filter(|score| score.game == context.game.name && score.mode == *mode);
                let rulesets: BTreeSet<_> = own.clone().map(|score| &score.rules).collect();
                ui.label(RichText::new(theme::title(mode)).size(18.0).color(theme::ACCENT));
                if rulesets.is_empty() {
                    ui.weak("Finish a match to set a score.");
                }
                for rules in rulesets {
                    ui.label(theme::caption(&format!("{} rules", escape(rules))));
                    Grid::new((mode, rules)).striped(true).min_col_width(90.0).show(ui, |ui| {
                        (1..)
                            .zip(own.clone().filter(|score| score.rules == *rules))
                            .for_each(|row| show_row(ui, context, row));
                    });
                }
                ui.add_space(8.0);
            }
        });
}

fn show_row(ui: &mut Ui, context: &AppContext, (place, score): (usize, &Score)) {
    ui.weak(place.to_string());
    ui.label(theme::grouped(score.score.max(0).unsigned_abs()));
    ui.label(escape(&score.name));
    ui.weak(count(score.players as u64, "player"));
    ui.colored_label(theme::GOOD, if score.won { "won" } else { "" });
    ui.weak(super::age(context, Duration::from_secs(score.played_at_s)));
    ui.end_row();
}
