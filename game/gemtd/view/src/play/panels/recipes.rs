//! The recipe book.

use egui::{Align2, Color32, TextEdit, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::ruleset::RecipeSource;
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Combination, Quality, Stats};
use gemlock_viewer::theme;

use crate::format::title;
use crate::play::prospect::{Prospect, Reach};
use crate::play::widgets::{Plate, gem_icon, topic, tower_icon};
use crate::play::{GemTdInterface, Table, descriptions};

impl GemTdInterface {
    pub(super) fn show_recipes(&mut self, ui: &mut Ui, table: &Table<'_>) {
        let search = TextEdit::singleline(&mut self.panels.search)
            .hint_text("Search by name, gem or effect");
        ui.add(search.char_limit(60).desired_width(f32::INFINITY)).accessible_name("Search");
        let source = match table.rules.combine.recipes_from {
            RecipeSource::Round => "Only this round's uncombined gems are parts.",
            RecipeSource::Board => "Any plain gem on the board can be a part.",
        };
        let key = format!(
            "{source} Each + asks for one quality more. ✔ You have it. ⬆ Yours needs an upgrade."
        );
        ui.label(egui::RichText::new(key).small().weak());
        let (search, mut chosen) = (self.panels.search.to_lowercase(), None);
        let mut found = self
            .prospects
            .recipes
            .iter()
            .filter(|prospect| {
                let text =
                    if search.is_empty() { String::new() } else { index(table, prospect.recipe) };
                search.split_whitespace().all(|word| text.contains(word))
            })
            .peekable();
        if found.peek().is_none() {
            ui.weak("No recipe has that.");
        }
        for prospect in found {
            let (is_hovered, is_clicked) = show_recipe(ui, table, prospect);
            let is_it = |offer: &gemlock_gemtd::Offer| {
                offer.combination == Combination::Recipe(prospect.recipe)
            };
            if let Some(offer) = is_hovered.then(|| self.offers().into_iter().find(is_it)).flatten()
            {
                (self.preview, chosen) = (Some(offer), is_clicked.then_some(offer));
            }
        }
        chosen.inspect(|offer| self.combine(offer));
    }
}

/// The special tower as chipped parts would make it.
fn sample(table: &Table<'_>, recipe: u8) -> (Tower, Stats) {
    let parts = &table.rules.specials[recipe].parts;
    let gem = Tower::gem(Cell::default(), parts[0].gem, Quality::Chipped, 0);
    let tower = Tower { special: recipe + 1, power_percent: 100 * parts.len() as u16, ..gem };
    (tower, Stats::of(table.rules, &tower, &table.board.hero))
}

/// All that a recipe can be found by.
fn index(table: &Table<'_>, recipe: u8) -> String {
    let (special, (_, stats)) = (&table.rules.specials[recipe], sample(table, recipe));
    let parts: Vec<_> = special.parts.iter().map(ToString::to_string).collect();
    let (name, effects) = (title(table.rules.specials.name(recipe)), descriptions::summary(&stats));
    format!(
        "{name} {} {} {effects} {} {}",
        parts.join(" "),
        special.shape,
        special.active.kind,
        stats.damage_type
    )
    .to_lowercase()
}

fn verdict(reach: Reach) -> (String, Color32) {
    match reach {
        Reach::Ready => ("Ready to make".into(), theme::ACCENT),
        Reach::Open { missing: 0, too_low: 0 } => ("All parts placed".into(), theme::GOOD),
        Reach::Open { missing: 0, .. } => ("Needs quality".into(), theme::WARNING),
        Reach::Open { missing, .. } => (format!("Needs {missing} more"), theme::GOOD),
        Reach::Closed => ("Not this round".into(), theme::MUTED),
    }
}

/// Returns whether the pointer is on it, and whether it was clicked.
fn show_recipe(ui: &mut Ui, table: &Table<'_>, prospect: &Prospect) -> (bool, bool) {
    let (rules, recipe) = (table.rules, prospect.recipe);
    let (special, name, (verdict, color)) =
        (&rules.specials[recipe], title(rules.specials.name(recipe)), verdict(prospect.reach));
    let is_open = prospect.reach != Reach::Closed || !table.is_before_wave();
    let size = vec2(ui.available_width(), 62.0);
    let plate = Plate::new(
        ui,
        &format!("{name}: {verdict}"),
        size,
        is_open,
        prospect.reach == Reach::Ready,
    );
    if !ui.is_rect_visible(plate.response.rect) {
        return (false, false);
    }
    let (tower, stats) = sample(table, recipe);
    plate.image(Align2::LEFT_TOP, [5.0, 5.0], &tower_icon(ui, rules, &tower, 36.0));
    plate.clipped_text([48.0, -19.0], &name, 14.0, theme::TEXT, 140.0);
    plate.text(
        Align2::RIGHT_TOP,
        [-7.0, 5.0],
        if table.is_before_wave() { &verdict } else { "" },
        12.0,
        color,
    );
    let mut x = 47.0;
    for (part, &found) in special.parts.iter().zip(&prospect.found) {
        plate.image(Align2::LEFT_CENTER, [x, 1.0], &gem_icon(ui, part.gem, 20.0));
        let least = "+".repeat(part.quality.index());
        let (tick, tint) = match found {
            Some(quality) if quality >= part.quality => ("✔", theme::GOOD),
            Some(_) => ("⬆", theme::WARNING),
            None => ("", theme::GOOD),
        };
        plate.text(Align2::LEFT_CENTER, [x + 19.0, -4.0], least, 11.0, theme::ACCENT);
        plate.text(Align2::LEFT_CENTER, [x + 19.0, 6.0], tick, 10.0, tint);
        x += 37.0;
    }
    let has_shape = rules.combine.recipes_from == RecipeSource::Round;
    plate.text(
        Align2::RIGHT_CENTER,
        [-7.0, 1.0],
        if has_shape { special.shape.name() } else { "" },
        12.0,
        theme::MUTED,
    );
    plate.clipped_text(
        [7.0, 21.0],
        &descriptions::summary(&stats),
        11.0,
        theme::MUTED,
        size.x - 14.0,
    );
    let is_hovered = plate.response.hovered();
    let is_clicked = plate.explained(None::<&str>, |ui| {
        topic(ui, name);
        for part in special.parts.iter() {
            ui.horizontal(|ui| {
                ui.add(gem_icon(ui, part.gem, 18.0));
                ui.label(format!("{}, {} or better", title(part.gem.name()), part.quality));
            });
        }
        ui.label(if has_shape {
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
    });
    (is_hovered, is_clicked)
}
