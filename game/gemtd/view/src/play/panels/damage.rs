//! The damage meter.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use egui::{Align2, Ui, vec2};
use gemlock_core::Seat;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::Phase;
use gemlock_viewer::theme;

use crate::format::abbreviated;
use crate::play::widgets::{Plate, ink, tower_icon};
use crate::play::{GemTdInterface, Table, descriptions};
use crate::playfield::gem;

const ROWS: usize = 20;

#[derive(Default)]
pub(super) struct Meter {
    is_whole_match: bool,
    /// The board and the round of the last wave that was seen, and each tower's damage before it.
    wave: Option<(Seat, u8)>,
    before: BTreeMap<Cell, u32>,
}

impl Meter {
    pub(super) fn observe(&mut self, table: &Table<'_>) {
        let (board, now) = (table.board, Some((table.seat, table.board.player.round)));
        let is_other = self.wave.is_none_or(|(seat, round)| {
            seat != table.seat || !(round..=round + 1).contains(&board.player.round)
        });
        if is_other || board.phase() == Phase::Wave && self.wave != now {
            // Until its wave starts, a round counts as the one before.
            self.wave = Some((table.seat, board.player.round - u8::from(table.is_before_wave())));
            self.before = board
                .towers
                .iter()
                .zip(board.turrets.iter())
                .map(|(tower, turret)| (tower.cell, turret.damage))
                .collect();
        }
    }
}

impl GemTdInterface {
    pub(super) fn show_meter(&mut self, ui: &mut Ui, table: &Table<'_>) {
        let meter = &mut self.panels.meter;
        ui.horizontal(|ui| {
            // A spectator may have jumped past the wave's start.
            if self.own.is_none() {
                return;
            }
            ui.selectable_value(&mut meter.is_whole_match, false, "Latest wave");
            ui.selectable_value(&mut meter.is_whole_match, true, "Whole match");
        });
        self.show_dealers(ui, table, ROWS);
    }

    /// The towers that have dealt the most.
    pub(super) fn show_dealers(&mut self, ui: &mut Ui, table: &Table<'_>, most: usize) {
        let (board, meter) = (table.board, &self.panels.meter);
        let is_of_wave = !meter.is_whole_match && self.own.is_some();
        let before = |cell| meter.before.get(cell).copied().filter(|_| is_of_wave).unwrap_or(0);
        let towers = board.towers.iter().zip(board.turrets.iter());
        let mut rows: Vec<_> = towers
            .map(|(tower, turret)| (tower, turret.damage.saturating_sub(before(&tower.cell))))
            .collect();
        rows.retain(|&(_, damage)| damage > 0);
        rows.sort_by_key(|&(_, damage)| Reverse(damage));
        let total: u64 = rows.iter().map(|&(_, damage)| u64::from(damage)).sum();
        ui.weak(format!(
            "{} damage by {}",
            abbreviated(total),
            gemlock_text::count(rows.len() as u64, "tower")
        ));
        for &(tower, damage) in rows.iter().take(most) {
            let (name, is_selected) = (
                descriptions::tower_name(table.rules, tower),
                self.selection.contains(&tower.cell),
            );
            let plate = Plate::new(
                ui,
                &format!("{name} dealt {damage}"),
                vec2(ui.available_width(), 28.0),
                true,
                is_selected,
            );
            plate.image(
                Align2::LEFT_CENTER,
                [4.0, -1.0],
                &tower_icon(ui, table.rules, tower, 20.0),
            );
            plate.clipped_text([30.0, -1.0], &name, 13.0, theme::TEXT, 170.0);
            plate.text(Align2::RIGHT_CENTER, [-48.0, -1.0], abbreviated(damage), 13.0, theme::TEXT);
            plate.text(
                Align2::RIGHT_CENTER,
                [-8.0, -1.0],
                format!("{}%", u64::from(damage) * 100 / total),
                12.0,
                theme::MUTED,
            );
            plate
                .gauge(damage as f32 / rows[0].1 as f32, ink(gem::tower_color(table.rules, tower)));
            if plate
                .response
                .on_hover_text("The health that it took, and its share of all. Click to select it.")
                .clicked()
            {
                self.selection = [tower.cell].into();
            }
        }
    }
}
