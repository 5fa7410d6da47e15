//! The banner over a hexed player's board, which offers the dispel.

use egui::{Align2, Area, Id, Rect, RichText, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::{Command, Refusal, TICK_RATE};
use gemlock_viewer::{Keys, theme};

use crate::context::SeatContext;
use crate::format::title;
use crate::state::UiState;
use crate::{actions, icons, palette};

/// Shows the banner if the local player is hexed, and shrinks `free_area` by it.
pub(super) fn show(
    ui: &Ui,
    free_area: &mut Rect,
    keys: &Keys,
    cx: &SeatContext<'_>,
    state: &mut UiState,
) {
    let hexes = cx.active_hexes();
    if !cx.is_own || hexes.is_empty() {
        return;
    }
    let area = Area::new(Id::unique("hex alert")).pivot(Align2::CENTER_TOP).movable(false);
    let shown = area.fixed_pos(free_area.center_top() + vec2(0.0, 6.0)).show(ui.ctx(), |ui| {
        let frame = theme::card().stroke((1.5, palette::to_egui(palette::ESSENCE)));
        frame.inner_margin(vec2(10.0, 4.0)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("Hexed").size(16.0).color(theme::WARNING));
                for &(hex, left_s) in &hexes {
                    ui.add(icons::hex(ui, hex, 18.0));
                    let name = if hexes.len() > 3 { String::new() } else { title(hex.name()) };
                    ui.label(format!("{name} {left_s} s").trim_start());
                }
                if show_dispel(ui, keys, cx) {
                    state.apply(cx, Command::Dispel);
                }
            });
        });
    });
    free_area.min.y += shown.response.rect.height();
}

/// Returns whether the player clicked to dispel.
fn show_dispel(ui: &mut Ui, keys: &Keys, cx: &SeatContext<'_>) -> bool {
    let Some(terms) = &cx.rules.versus.dispel else { return false };
    let price = terms.essence.get();
    let why_not = match cx.board.dispel_price(cx.game, cx.now) {
        Ok(_) => {
            let text = keys.titled(&format!("Dispel for {price} essence"), &actions::DISPEL);
            return ui.add(theme::primary(text)).clicked();
        }
        Err(Refusal::CoolingDown) => {
            format!(
                "Dispel in {} s",
                (cx.board.versus.dispel_ready_at - cx.now).div_ceil(TICK_RATE)
            )
        }
        Err(_) => format!("A dispel needs {price} essence"),
    };
    ui.weak(why_not);
    false
}
