//! Everyone in the match: their cards, their teams and their connections.

use egui::{Color32, RichText, Ui};
use gemlock_core::{Choice, Game, Seat};
use gemlock_gemtd::board;
use gemlock_viewer::{Focus, Presence, Trouble, theme};

use super::{PanelIo, player_card, tooltip_title};
use crate::context::SeatContext;
use crate::state::Intent;
use crate::{actions, descriptions, icons, palette};

pub(super) fn show(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, keys, .. } = *io;
    show_team_score(ui, cx);
    if cx.world.players() == 1 {
        return;
    }
    ui.horizontal(|ui| {
        ui.label(theme::caption("Players"));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let is_all = state.camera().focus() == Focus::All;
            let button = ui.add(egui::Button::new("All boards").small().selected(is_all));
            let tooltip = keys.titled(actions::OVERVIEW.label, &actions::OVERVIEW);
            let focus = if is_all { Focus::Seat(cx.seat) } else { Focus::All };
            io.on_click(button.on_hover_text(tooltip), Intent::LookAt(focus));
        });
    });
    show_by_team(ui, cx, |ui, seat| show_player(ui, io, seat));
}

/// Calls `show_seat` for every player, under the name of their team if they have one.
pub(super) fn show_by_team(
    ui: &mut Ui,
    cx: &SeatContext<'_>,
    mut show_seat: impl FnMut(&mut Ui, Seat),
) {
    for (team, seats) in cx.roster.groups() {
        if let Some((team, &first)) = team.zip(seats.first()) {
            let lives = descriptions::lives(board(cx.world, first).player.lives);
            let text = RichText::new(format!("{team} team · {lives}, shared")).size(11.5);
            ui.add(egui::Label::new(text.color(cx.color(first))).truncate());
        }
        for seat in seats {
            show_seat(ui, seat);
        }
    }
}

/// Shows nothing in Versus, which has no team.
pub(super) fn show_team_score(ui: &mut Ui, cx: &SeatContext<'_>) {
    if cx.is_versus() {
        return;
    }
    let score = cx.game.standings(cx.world.parts()).first().map_or(0, |team| team.score);
    let text = RichText::new(format!("Score {}", theme::grouped(score))).size(18.0);
    ui.label(text).on_hover_text(
        "Waves, kills, gold and the lives that are left. Fast and perfect waves count more.",
    );
}

fn show_player(ui: &mut Ui, io: &mut PanelIo<'_>, seat: Seat) {
    let PanelIo { cx, state, .. } = *io;
    let presence = cx.showing.presences.get(seat.index()).copied().unwrap_or_default();
    let connection = describe_connection(presence);
    let is_rival = cx.is_versus() && cx.is_own && seat != cx.seat;
    let markers = [
        (state.hex_target(cx) == Some(seat), "★", "Your hexes go here."),
        (cx.board.versus.target == seat, "➡", "Your sends go here."),
    ];
    let markers = markers.into_iter().filter(|(applies, ..)| *applies && is_rival);
    let symbols =
        markers.clone().map(|(_, symbol, _)| (symbol.into(), palette::to_egui(palette::ESSENCE)));
    let tags: Vec<_> =
        symbols.chain(connection.iter().map(|(text, color, _)| (text.clone(), *color))).collect();
    let card = player_card::show(ui, cx, seat, state.camera().focus(), player_card::HEIGHT, &tags);
    let response = card.tooltip(|ui| {
        tooltip_title(ui, cx.name(seat));
        if let Some(class) = cx.hero_class(seat) {
            let hero = &board(cx.world, seat).hero;
            ui.label(format!("{}, level {}", theme::title(class.name()), hero.level));
            ui.weak(descriptions::perks(hero.perks(cx.rules)));
        }
        for figure in player_card::figures(cx, seat) {
            ui.horizontal(|ui| {
                ui.add(icons::resource(ui, figure.icon, 14.0));
                ui.label(format!("{} {}", figure.value, figure.meaning));
            });
        }
        ui.weak("Click to look at this board.");
        for (_, symbol, meaning) in markers {
            ui.label(format!("{symbol} {meaning}"));
        }
        if let Some((_, color, meaning)) = connection {
            ui.colored_label(color, meaning);
        }
    });
    io.on_click(response, Intent::LookAt(Focus::Seat(seat)));
}

/// A short text, its colour, and a sentence for the tooltip.
fn describe_connection(presence: Presence) -> Option<(String, Color32, &'static str)> {
    let (word, meaning) = match presence.trouble {
        _ if presence.is_away => ("away", "They are not connected. The timer builds for them."),
        Some(Trouble::Machine) => {
            ("slow PC", "Their computer cannot keep up, and holds up the match.")
        }
        Some(_) => ("lagging", "Their connection holds up the match."),
        None => {
            let ping = format!("{} ms", presence.ping_ms?);
            return Some((ping, theme::MUTED, "The figure in ms is your ping to them."));
        }
    };
    Some((word.to_owned(), theme::DANGER, meaning))
}
