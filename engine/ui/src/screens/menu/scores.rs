//! The tables of best scores.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::time::Duration;

use egui::{Grid, RichText, ScrollArea, Ui};
use gemlock_text::{count, escape};
use gemlock_viewer::theme;

use crate::context::AppContext;
use crate::scores::{Era, Score, Scores};

pub(super) fn show(ui: &mut Ui, context: &AppContext, all: &Scores) {
    ScrollArea::vertical()
        .min_scrolled_height(450.0)
        .max_height(450.0)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            for mode in context.game.front.scored_modes {
                ui.label(RichText::new(theme::title(mode)).size(18.0).color(theme::ACCENT));
                show_mode(ui, context, all, mode);
                ui.add_space(8.0);
            }
        });
}

/// A table for each era and ruleset, the newest era first.
fn show_mode(ui: &mut Ui, context: &AppContext, all: &Scores, mode: &str) {
    let current = (context.game.front.era_of)(context.game.revision);
    let is_own = |score: &&Score| score.game == context.game.name && score.mode == mode;
    let mut eras = all.eras.iter().filter(|era| era.first_revision == current);
    if !eras.any(|era| era.scores.iter().any(|score| is_own(&score))) {
        ui.weak("Finish a match to set a score.");
    }
    for Era { first_revision, scores } in &all.eras {
        let mut tables = BTreeMap::<_, Vec<_>>::new();
        for score in scores.iter().filter(is_own) {
            tables.entry(&score.rules).or_default().push(score);
        }
        let note = match first_revision.cmp(&current) {
            Ordering::Equal => None,
            Ordering::Less => Some("Old scores, from before the rules were retuned"),
            Ordering::Greater => Some("Scores from a newer version, with retuned rules"),
        };
        if let Some(note) = note.filter(|_| !tables.is_empty()) {
            ui.add_space(4.0);
            ui.colored_label(theme::WARNING, format!("{note} (rules revision {first_revision})"));
        }
        for (rules, scores) in tables {
            ui.label(theme::caption(&format!("{} rules", escape(rules))));
            let table = Grid::new((mode, first_revision, rules)).striped(true).min_col_width(90.0);
            table.show(ui, |ui| (1..).zip(scores).for_each(|row| show_row(ui, context, row)));
        }
    }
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
