//! What is coming: the waves, the rivals' attacks, and the odds of the next gems.

use egui::{Align2, Ui, vec2};
use gemlock_core::{Choice, Seat};
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Hex, Quality, SendKind, TICK_RATE};
use gemlock_viewer::theme;

use super::{section, share};
use crate::format::{abbreviated, title};
use crate::hud::traits;
use crate::play::widgets::{Plate, creep_icon, hex_icon, ink, topic};
use crate::play::{GemTdInterface, Table, descriptions};

impl GemTdInterface {
    pub(super) fn show_outlook(&self, ui: &mut Ui, table: &Table<'_>) {
        show_odds(ui, table);
        let first = table.board.player.round + u8::from(table.board.phase() == Phase::Cleared);
        let shown =
            [6, 4, 2][table.world.players().div_ceil(4) - usize::from(table.world.players() == 1)];
        section(ui, "Coming");
        (first..=table.rules.last_wave()).take(shown).for_each(|wave| show_wave(ui, table, wave));
        if table.is_versus() {
            self.show_threats(ui, table);
        } else {
            let whose = if table.is_own { "Your path" } else { "Path" };
            section(ui, &format!("{whose}: {:.0} cells", self.survey.length()))
                .on_hover_text("How far creeps that walk have to go on this board.");
        }
    }

    fn show_threats(&self, ui: &mut Ui, table: &Table<'_>) {
        let Table { board, rules, now, .. } = *table;
        let is_coming = !matches!(board.phase(), Phase::Cleared | Phase::Fallen);
        let sends = SendKind::ALL
            .iter()
            .zip(board.versus.incoming)
            .filter(|&(_, count)| count > 0 && is_coming);
        let hexes = Hex::ALL.iter().filter(|&&hex| board.is_hexed(hex, now) && is_coming);
        let Seat(attacker) = board.versus.attacker;
        match self.names.get(usize::from(attacker)).filter(|_| sends.clone().next().is_some()) {
            Some(name) => section(ui, &format!("Incoming from {name}")),
            None => section(ui, "Incoming"),
        };
        if sends.clone().next().is_none() && hexes.clone().next().is_none() {
            ui.weak("No sends or hexes");
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let chip = |ui: &mut Ui, name: &str, image, figure: String| {
                let plate =
                    Plate::new(ui, &format!("Incoming {name}"), vec2(54.0, 26.0), true, false);
                plate.image(Align2::LEFT_CENTER, [3.0, 0.0], &image);
                plate.text(Align2::RIGHT_CENTER, [-5.0, 0.0], figure, 13.0, theme::WARNING);
                plate
            };
            for (&send, count) in sends {
                let kind = &rules.creeps[rules.creep_named(&rules.versus.sends[send].creep)];
                let creeps = u32::from(count) * kind.count.get();
                chip(ui, send.name(), creep_icon(ui, kind, 24.0), format!("×{creeps}")).explained(
                    None::<&str>,
                    |ui| {
                        topic(
                            ui,
                            format!("{}: {creeps} more creeps in this wave", title(send.name())),
                        );
                        ui.label(descriptions::creep(rules, kind, board.player.round));
                    },
                );
            }
            for &hex in hexes {
                let left = (board.versus.hexed_until[hex.index()] - now).div_ceil(TICK_RATE);
                chip(ui, hex.name(), hex_icon(ui, hex, 18.0), format!("{left} s")).explained(
                    None::<&str>,
                    |ui| {
                        topic(ui, title(hex.name()));
                        ui.label(format!("{}.", descriptions::hex(rules, hex)));
                    },
                );
            }
        });
    }
}

fn show_odds(ui: &mut Ui, table: &Table<'_>) {
    let odds = table.rules.odds(table.board.player.round, table.board.hero.level);
    section(ui, "Quality odds");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let size = vec2(share(ui, odds.len()), 38.0);
        for (&quality, percent) in Quality::ALL.iter().zip(odds) {
            let name = title(quality.name());
            let plate = Plate::new(ui, &format!("{name} {percent}%"), size, percent > 0, false);
            plate.text(Align2::CENTER_TOP, [0.0, 2.0], format!("{percent}%"), 14.0, theme::TEXT);
            plate.text(Align2::CENTER_BOTTOM, [0.0, -6.0], &name, 10.0, theme::MUTED);
            plate.gauge(1.0, ink(crate::palette::quality(quality)));
            plate.explained(None::<&str>, |ui| {
                let power = table.rules.quality.damage_percent[quality.index()].get() as f32 / 100.0;
                let (waves, levels) = (table.rules.draft.waves_per_row.get(), table.rules.draft.hero_levels_per_row.get());
 topic(ui, format!("{name}: {percent}% of new gems"));
                ui.label(format!("It does {power}× a gem's base damage. The odds improve every {waves} waves and every {levels} hero levels."));
            });
        }
    });
}

fn show_wave(ui: &mut Ui, table: &Table<'_>, number: u8) {
    let (rules, wave) = (table.rules, table.rules.wave(number));
    let kind = &rules.creeps[rules.creep_named(&wave.creep)];
    let name = format!("Wave {number}: {} × {}", kind.count.get(), title(&wave.creep));
    let (plate, room) =
        (Plate::bare(ui, &name, vec2(ui.available_width(), 48.0)), ui.available_width() - 46.0);
    let color = if number == table.board.player.round { theme::ACCENT } else { theme::TEXT };
    let figures = format!(
        "{} health · {} armour",
        abbreviated(table.game.creep_health(kind, number)),
        kind.armour(wave)
    );
    plate.image(Align2::LEFT_TOP, [0.0, 2.0], &creep_icon(ui, kind, 40.0));
    plate.clipped_text([46.0, -15.0], &name, 14.0, color, room);
    plate.clipped_text([46.0, 0.0], &figures, 11.5, theme::MUTED, room);
    plate.clipped_text([46.0, 13.0], &traits(kind), 11.5, theme::WARNING, room);
    plate.explained(None::<&str>, |ui| {
        topic(ui, format!("Wave {number}: {}", title(&wave.creep)));
        ui.label(descriptions::creep(rules, kind, number));
    });
}
