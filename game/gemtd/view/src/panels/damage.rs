//! The damage meter: the towers that have dealt the most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use egui::{Align2, Ui, vec2};
use gemlock_core::Seat;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::Phase;
use gemlock_viewer::theme;

use super::{Card, PanelIo};
use crate::context::SeatContext;
use crate::format::abbreviated;
use crate::playfield::gem;
use crate::state::{Intent, Selection};
use crate::{descriptions, icons, palette};

const TAB_ROWS: usize = 20;

#[derive(Default)]
pub(super) struct DamageMeter {
    is_whole_match: bool,
    /// The seat and the round of the latest wave that was seen.
    wave: Option<(Seat, u8)>,
    /// Whether that wave was seen from its start. If not, only the whole match can be shown.
    has_seen_start: bool,
    damage_before_wave: BTreeMap<Cell, u32>,
}

impl DamageMeter {
    /// Records each tower's damage when a wave starts or the subject changes.
    pub(super) fn observe(&mut self, cx: &SeatContext<'_>) {
        let (board, round) = (cx.board, cx.board.player.round);
        let has_jumped = (self.wave)
            .is_none_or(|(seat, last)| seat != cx.seat || !(last..=last + 1).contains(&round));
        if has_jumped || board.phase() == Phase::Wave && self.wave != Some((cx.seat, round)) {
            // Until a round's wave starts, the latest wave is that of the round before.
            self.wave = Some((cx.seat, round - u8::from(cx.is_before_wave())));
            self.has_seen_start = !has_jumped || board.totals.damage == 0;
            let towers = board.towers.iter().zip(board.turrets.iter());
            self.damage_before_wave =
                towers.map(|(tower, turret)| (tower.cell, turret.damage)).collect();
        }
    }

    /// The Damage tab.
    pub(super) fn show(&mut self, ui: &mut Ui, io: &mut PanelIo<'_>) {
        ui.horizontal(|ui| {
            // A spectator may have skipped the wave's start, and so always gets the whole match.
            if io.cx.local_seat.is_some() && self.has_seen_start {
                ui.selectable_value(&mut self.is_whole_match, false, "Latest wave");
                ui.selectable_value(&mut self.is_whole_match, true, "Whole match");
            } else {
                ui.weak("Whole match");
            }
        });
        self.show_selectable(ui, io, TAB_ROWS);
    }

    /// Like [`show_rows`](Self::show_rows), and a click selects a tower.
    pub(super) fn show_selectable(&self, ui: &mut Ui, io: &mut PanelIo<'_>, max_rows: usize) {
        if let Some(cell) = self.show_rows(ui, io.cx, io.state.selection(), max_rows) {
            io.emit(Intent::Select(Selection::of([cell])));
        }
    }

    /// Returns the tower that was clicked.
    pub(super) fn show_rows(
        &self,
        ui: &mut Ui,
        cx: &SeatContext<'_>,
        selection: &Selection,
        max_rows: usize,
    ) -> Option<Cell> {
        let is_of_wave = !self.is_whole_match && cx.local_seat.is_some() && self.has_seen_start;
        let earlier =
            |cell| self.damage_before_wave.get(cell).filter(|_| is_of_wave).map_or(0, |it| *it);
        let towers = cx.board.towers.iter().zip(cx.board.turrets.iter());
        let mut rows: Vec<_> = towers
            .map(|(tower, turret)| (tower, turret.damage.saturating_sub(earlier(&tower.cell))))
            .filter(|&(_, damage)| damage > 0)
            .collect();
        rows.sort_by_key(|&(_, damage)| Reverse(damage));
        let total: u64 = rows.iter().map(|&(_, damage)| u64::from(damage)).sum();
        let count = gemlock_text::count(rows.len() as u64, "tower");
        ui.weak(format!("{} damage by {count}", abbreviated(total)));
        let mut clicked = None;
        for &(tower, damage) in rows.iter().take(max_rows) {
            let name = descriptions::tower_name(cx.rules, tower);
            let (label, size) =
                (format!("{name} dealt {damage}"), vec2(ui.available_width(), 28.0));
            let card = Card::new(ui, &label, size, true, selection.contains(tower.cell));
            card.image(Align2::LEFT_CENTER, [4.0, -1.0], &icons::tower(ui, cx.rules, tower, 20.0));
            card.clipped_text([30.0, -1.0], &name, 13.0, theme::TEXT, 170.0);
            card.text(Align2::RIGHT_CENTER, [-48.0, -1.0], abbreviated(damage), 13.0, theme::TEXT);
            let percent = format!("{}%", u64::from(damage) * 100 / total);
            card.text(Align2::RIGHT_CENTER, [-8.0, -1.0], percent, 12.0, theme::MUTED);
            let color = palette::to_egui(gem::tower_color(cx.rules, tower));
            card.progress_bar(damage as f32 / rows[0].1 as f32, color);
            let tooltip = "The health that it took, and its share of all. Click to select it.";
            if card.into_response().on_hover_text(tooltip).clicked() {
                clicked = Some(tower.cell);
            }
        }
        clicked
    }
}
