//! The combinations that can be made now, each with its result.

use egui::{Align2, Ui, vec2};
use gemlock_gemtd::{Combination, Offer, Stats};
use gemlock_viewer::theme;

use super::{Card, PanelIo, section, tower_heading};
use crate::context::SeatContext;
use crate::descriptions::{self, damage_per_second, tower_name};
use crate::format::abbreviated;
use crate::state::Intent;
use crate::{actions, icons};

pub(super) fn show(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let selection = io.state.selection();
    let mut offers = io.state.combinations().distinct_offers(selection);
    // With a selection there is room only for the best offer, and those that the selection is part of.
    if !selection.is_empty() {
        let best = offers.first().copied();
        offers.retain(|offer| Some(*offer) == best || selection.contains(offer.result.cell));
    }
    if !offers.is_empty() {
        section(ui, "Combine");
    }
    for (rank, offer) in offers.into_iter().enumerate() {
        let hotkey = if rank == 0 { io.keys.label(&actions::COMBINE) } else { String::new() };
        let response = show_offer(ui, io.cx, &offer, hotkey);
        if response.hovered() {
            io.hovered_offer = Some(offer);
        }
        io.on_click(response, Intent::Combine(offer));
    }
}

fn show_offer(ui: &mut Ui, cx: &SeatContext<'_>, offer: &Offer, hotkey: String) -> egui::Response {
    let SeatContext { rules, board, .. } = *cx;
    let parts = offer.parts.iter().map(|&part| &board.towers[part]);
    let (result, name) = (result_stats(cx, offer), tower_name(rules, &offer.result));
    let before: u64 =
        offer.parts.iter().map(|&part| damage_per_second(&cx.cache.stats()[part])).sum();
    let [before, after] = [before, damage_per_second(&result)].map(abbreviated);
    let kind = match offer.combination {
        Combination::Alike(count) => format!("{count} alike"),
        Combination::Recipe(_) => "Recipe".into(),
    };
    let card = Card::new(ui, &format!("Make {name}"), vec2(ui.available_width(), 42.0), true, true);
    card.image(Align2::LEFT_CENTER, [5.0, 0.0], &icons::tower(ui, rules, &offer.result, 32.0));
    card.clipped_text([44.0, -9.0], &name, 15.0, theme::ACCENT, 230.0);
    let gain = format!("{kind} · {before} » {after} damage a second");
    card.clipped_text([44.0, 10.0], &gain, 12.0, theme::MUTED, 255.0);
    card.text(Align2::RIGHT_TOP, [-7.0, 4.0], hotkey, 12.0, theme::MUTED);
    card.tooltip(|ui| {
        tower_heading(ui, rules, &offer.result, &result);
        ui.label(descriptions::summary(&result));
        if let Some(special) = offer.result.special(rules) {
            ui.label(descriptions::active(&special.active));
        }
        let names: Vec<_> = parts.map(|part| tower_name(rules, part)).collect();
        ui.weak(format!(
            "From {}. It stands on the part that you select, and the others turn to stone.",
            names.join(", ")
        ));
    })
}

/// The result where it would stand: in that cell's auras, and resonating with the towers that remain.
fn result_stats(cx: &SeatContext<'_>, offer: &Offer) -> Stats {
    let SeatContext { rules, board, .. } = *cx;
    let others = board.towers.iter().enumerate().filter(|(at, _)| !offer.parts.contains(at));
    let others: Vec<_> = others.map(|(_, &tower)| tower).collect();
    let auras = board.tower_at(offer.result.cell).map(|at| cx.cache.stats()[at].auras);
    Stats::of(rules, &offer.result, &board.hero)
        .resonating(offer.result.resonance_percent(rules, &others))
        .under(auras.unwrap_or_default())
}
