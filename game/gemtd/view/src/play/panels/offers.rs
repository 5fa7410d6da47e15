//! The combinations that are open, each with its result.

use egui::{Align2, Ui, vec2};
use gemlock_gemtd::{Combination, Offer, Stats};
use gemlock_viewer::{Keys, theme};

use super::section;
use crate::format::abbreviated;
use crate::play::widgets::{Plate, tower_heading, tower_icon};
use crate::play::{GemTdInterface, Table, actions, descriptions};

impl GemTdInterface {
    pub(super) fn show_offers(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let mut offers = self.offers();
        // Beside a tower's own panel there is room only for those that it takes part in, or the best.
        let own = offers.iter().filter(|offer| self.selection.contains(&offer.result.cell)).count();
        offers.truncate(if self.selection.is_empty() { offers.len() } else { own.max(1) });
        if !offers.is_empty() {
            section(ui, "Combine");
        }
        for (rank, offer) in offers.iter().enumerate() {
            let key = if rank == 0 { keys.label(&actions::COMBINE) } else { String::new() };
            if self.show_offer(ui, table, offer, key) {
                self.combine(offer);
            }
        }
    }

    fn show_offer(&mut self, ui: &mut Ui, table: &Table<'_>, offer: &Offer, key: String) -> bool {
        let Table { rules, board, .. } = *table;
        let stats = |tower| Stats::of(rules, tower, &board.hero);
        let parts = offer.parts.iter().map(|&part| &board.towers[part]);
        let before: u64 =
            parts.clone().map(|part| descriptions::damage_per_second(&stats(part))).sum();
        let (result, name) = (stats(&offer.result), descriptions::tower_name(rules, &offer.result));
        let count = match offer.combination {
            Combination::Alike(count) => format!("{count} alike"),
            Combination::Recipe(_) => "Recipe".into(),
        };
        let plate =
            Plate::new(ui, &format!("Make {name}"), vec2(ui.available_width(), 42.0), true, true);
        plate.image(Align2::LEFT_CENTER, [5.0, 0.0], &tower_icon(ui, rules, &offer.result, 32.0));
        plate.clipped_text([44.0, -9.0], &name, 15.0, theme::ACCENT, 230.0);
        let gain = format!(
            "{count} · {} » {} damage a second",
            abbreviated(before),
            abbreviated(descriptions::damage_per_second(&result))
        );
        plate.clipped_text([44.0, 10.0], &gain, 12.0, theme::MUTED, 255.0);
        plate.text(Align2::RIGHT_TOP, [-7.0, 4.0], key, 12.0, theme::MUTED);
        if plate.response.hovered() {
            self.preview = Some(*offer);
        }
        plate.explained(None::<&str>, |ui| {
            tower_heading(ui, rules, &offer.result, &result);
            ui.label(descriptions::summary(&result));
            offer
                .result
                .special(rules)
                .inspect(|special| drop(ui.label(descriptions::active(&special.active))));
            let names: Vec<_> = parts.map(|part| descriptions::tower_name(rules, part)).collect();
            ui.weak(format!(
                "From {}. It stands on the part that you select, and the others turn to stone.",
                names.join(", ")
            ));
        })
    }
}
