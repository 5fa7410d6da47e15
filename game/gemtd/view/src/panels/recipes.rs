//! The Recipes tab.

use egui::{Align2, Color32, Response, TextEdit, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::ruleset::RecipeSource;
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Combination, Quality, Stats};
use gemlock_viewer::theme;

use super::{Card, PanelIo, tooltip_title};
use crate::context::SeatContext;
use crate::format::title;
use crate::state::{Intent, RecipeProgress, RecipeStatus, needs_shape};
use crate::{descriptions, icons};

#[derive(Default)]
pub(super) struct RecipeBook {
    search: String,
}

impl RecipeBook {
    pub(super) fn show(&mut self, ui: &mut Ui, io: &mut PanelIo<'_>) {
        let PanelIo { cx, state, .. } = *io;
        let field =
            TextEdit::singleline(&mut self.search).hint_text("Search by name, gem or effect");
        ui.add(field.char_limit(60).desired_width(f32::INFINITY)).accessible_name("Search");
        let source = match cx.rules.combine.recipes_from {
            RecipeSource::Round => "Only this round's uncombined gems are parts.",
            RecipeSource::Board => "Any plain gem on the board can be a part.",
        };
        let coming = if cx.game.has_open_draft() { ", or in grey it is coming" } else { "" };
        let legend = format!(
            "{source} Each + asks for one quality more. ✔ You have it{coming}. ⬆ Yours needs an upgrade."
        );
        ui.label(egui::RichText::new(legend).small().weak());
        let search = self.search.to_lowercase();
        let is_match = |progress: &&RecipeProgress| {
            search.split_whitespace().all(|word| search_text(cx, progress.recipe).contains(word))
        };
        let matches: Vec<_> = state.combinations().recipes().iter().filter(is_match).collect();
        if matches.is_empty() {
            ui.weak("No recipe has that.");
        }
        for progress in matches {
            let response = show_recipe(ui, cx, progress);
            if response.hovered()
                && let Some(offer) =
                    (state.combinations().distinct_offers(state.selection()).into_iter())
                        .find(|offer| offer.combination == Combination::Recipe(progress.recipe))
            {
                io.hovered_offer = Some(offer);
                io.on_click(response, Intent::Combine(offer));
            } else {
                io.on_click(response, Intent::LayRecipe(progress.recipe));
            }
        }
    }
}

/// The special tower as chipped parts would make it.
pub(super) fn sample(cx: &SeatContext<'_>, recipe: u8) -> (Tower, Stats) {
    let parts = &cx.rules.specials[recipe].parts;
    let gem = Tower::gem(Cell::default(), parts[0].gem, Quality::Chipped, 0);
    let tower = Tower { special: recipe + 1, power_percent: 100 * parts.len() as u16, ..gem };
    (tower, Stats::of(cx.rules, &tower, &cx.board.hero))
}

/// The text that a search matches a recipe against.
fn search_text(cx: &SeatContext<'_>, recipe: u8) -> String {
    let (special, (_, stats)) = (&cx.rules.specials[recipe], sample(cx, recipe));
    let parts: Vec<_> = special.parts.iter().map(ToString::to_string).collect();
    let (name, effects) = (title(cx.rules.specials.name(recipe)), descriptions::summary(&stats));
    format!(
        "{name} {} {} {effects} {} {}",
        parts.join(" "),
        special.shape,
        special.active.kind,
        stats.damage_type
    )
    .to_lowercase()
}

fn status_label(status: RecipeStatus) -> (String, Color32) {
    match status {
        RecipeStatus::Ready => ("Ready to make".into(), theme::ACCENT),
        RecipeStatus::Possible { needs_recut: true, .. } => {
            ("Needs a recut".into(), theme::WARNING)
        }
        RecipeStatus::Possible { missing: 0, too_low: 0, .. } => {
            ("All parts placed".into(), theme::GOOD)
        }
        RecipeStatus::Possible { missing: 0, .. } => ("Needs quality".into(), theme::WARNING),
        RecipeStatus::Possible { missing, .. } => (format!("Needs {missing} more"), theme::GOOD),
        RecipeStatus::Impossible => ("Not this round".into(), theme::MUTED),
    }
}

fn show_recipe(ui: &mut Ui, cx: &SeatContext<'_>, progress: &RecipeProgress) -> Response {
    let (rules, recipe) = (cx.rules, progress.recipe);
    let (special, name, (label, color)) = (
        &rules.specials[recipe],
        title(rules.specials.name(recipe)),
        status_label(progress.status),
    );
    let is_available = progress.status != RecipeStatus::Impossible || !cx.is_before_wave();
    let size = vec2(ui.available_width(), 62.0);
    let card = Card::new(
        ui,
        &format!("{name}: {label}"),
        size,
        is_available,
        progress.status == RecipeStatus::Ready,
    );
    if !ui.is_rect_visible(card.rect()) {
        return card.into_response();
    }
    let (tower, stats) = sample(cx, recipe);
    card.image(Align2::LEFT_TOP, [5.0, 5.0], &icons::tower(ui, rules, &tower, 36.0));
    card.clipped_text([48.0, -19.0], &name, 14.0, theme::TEXT, 140.0);
    card.text(
        Align2::RIGHT_TOP,
        [-7.0, 5.0],
        if cx.is_before_wave() { &label } else { "" },
        12.0,
        color,
    );
    let mut x = 47.0;
    for (part, &found) in special.parts.iter().zip(&progress.found) {
        card.image(Align2::LEFT_CENTER, [x, 1.0], &icons::gem(ui, part.gem, 20.0));
        let min_quality = "+".repeat(part.quality.index());
        let (tick, tint) = match found {
            Some(piece) if piece.gem != part.gem => ("", theme::GOOD),
            Some(piece) if piece.quality < part.quality => ("⬆", theme::WARNING),
            Some(piece) if piece.cell().is_none() => ("✔", theme::MUTED),
            Some(_) => ("✔", theme::GOOD),
            None => ("", theme::GOOD),
        };
        card.text(Align2::LEFT_CENTER, [x + 19.0, -4.0], min_quality, 11.0, theme::ACCENT);
        card.text(Align2::LEFT_CENTER, [x + 19.0, 6.0], tick, 10.0, tint);
        x += 37.0;
    }
    let has_shape = needs_shape(rules);
    card.text(
        Align2::RIGHT_CENTER,
        [-7.0, 1.0],
        if has_shape { special.shape.name() } else { "" },
        12.0,
        theme::MUTED,
    );
    card.clipped_text(
        [7.0, 21.0],
        &descriptions::summary(&stats),
        11.0,
        theme::MUTED,
        size.x - 14.0,
    );
    card.tooltip(|ui| describe(ui, cx, recipe))
}

/// A recipe's parts, shape and tower, for a tooltip.
pub(super) fn describe(ui: &mut Ui, cx: &SeatContext<'_>, recipe: u8) {
    let (special, (_, stats)) = (&cx.rules.specials[recipe], sample(cx, recipe));
    tooltip_title(ui, title(cx.rules.specials.name(recipe)));
    for part in special.parts.iter() {
        ui.horizontal(|ui| {
            ui.add(icons::gem(ui, part.gem, 18.0));
            ui.label(format!("{}, {} or better", title(part.gem.name()), part.quality));
        });
    }
    ui.label(if needs_shape(cx.rules) {
        descriptions::pattern(special.shape)
    } else {
        "The parts may stand anywhere."
    });
    ui.weak(format!(
        "From chipped parts: {} damage a second. {}.",
        descriptions::damage_per_second(&stats),
        descriptions::summary(&stats)
    ));
    ui.weak(descriptions::active(&special.active));
}
