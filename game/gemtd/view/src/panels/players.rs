//! Everyone in the match: their lives, their phase and their connection.

use egui::{Align2, Color32, Frame, Panel, Ui, vec2};
use gemlock_core::{Game, Seat};
use gemlock_gemtd::{TICK_RATE, board, boards};
use gemlock_viewer::{Focus, Presence, Trouble, theme};

use super::{Card, PanelIo, tooltip_title};
use crate::context::SeatContext;
use crate::icons::{self, Resource};
use crate::state::Intent;
use crate::{actions, descriptions, palette};

pub(super) const CARD_HEIGHT: f32 = 38.0;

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
    for seat in Seat::all(cx.world.players()) {
        show_player(ui, io, seat);
    }
}

/// Shows nothing in Versus, which has no team.
pub(super) fn show_team_score(ui: &mut Ui, cx: &SeatContext<'_>) {
    if cx.is_versus() {
        return;
    }
    let score = cx.game.standings(cx.world.parts()).first().map_or(0, |team| team.score);
    let text = egui::RichText::new(format!("Score {}", theme::grouped(score))).size(18.0);
    ui.label(text).on_hover_text(
        "Waves, kills, gold and the lives that are left. Fast and perfect waves count more.",
    );
}

/// A player's name, lives and phase. The two lines are at the top of the card, whatever its height.
pub(super) fn player_card(
    ui: &mut Ui,
    cx: &SeatContext<'_>,
    seat: Seat,
    focus: Focus,
    height: f32,
) -> Card {
    let (board, top) = (board(cx.world, seat), -height / 2.0);
    let card = seat_card(ui, cx, seat, focus, vec2(ui.available_width(), height));
    card.clipped_text([8.0, top + 10.0], cx.name(seat), 14.0, theme::seat(seat), 140.0);
    card.image(Align2::RIGHT_TOP, [-7.0, 5.0], &icons::resource(ui, Resource::Lives, 12.0));
    card.text(Align2::RIGHT_TOP, [-22.0, 2.0], board.player.lives, 14.0, theme::TEXT);
    let (status, color) = descriptions::board_status(cx.world, board);
    let status = format!("Wave {} · {status}", board.player.round);
    let color = palette::to_egui(color).lerp_to_gamma(theme::MUTED, 0.4);
    card.clipped_text([8.0, top + 26.0], &status, 11.5, color, 160.0);
    card
}

/// A card with only a bar for the seat's lives.
fn seat_card(
    ui: &mut Ui,
    cx: &SeatContext<'_>,
    seat: Seat,
    focus: Focus,
    size: egui::Vec2,
) -> Card {
    let card =
        Card::new(ui, cx.name(seat), size, !cx.world.is_out(seat), focus == Focus::Seat(seat));
    let lives = board(cx.world, seat).player.lives as f32 / cx.rules.round.lives.get() as f32;
    card.progress_bar(lives, palette::to_egui(palette::health(lives)));
    card
}

fn show_player(ui: &mut Ui, io: &mut PanelIo<'_>, seat: Seat) {
    let PanelIo { cx, state, .. } = *io;
    let card = player_card(ui, cx, seat, state.camera().focus(), CARD_HEIGHT);
    let presence = cx.showing.presences.get(seat.index()).copied().unwrap_or_default();
    let connection = describe_connection(presence);
    if let Some((text, color, _)) = &connection {
        card.text(Align2::RIGHT_CENTER, [-7.0, 7.0], text, 11.5, *color);
    }

    let is_rival = cx.is_versus() && cx.is_own && seat != cx.seat;
    let markers = [
        (cx.board.versus.target == seat, "➡", "Your sends go here."),
        (state.hex_target(cx) == Some(seat), "★", "Your hexes go here."),
    ];
    let markers = markers.into_iter().filter(|(applies, ..)| *applies && is_rival);
    let symbols: String = markers.clone().map(|(_, symbol, _)| symbol).collect();
    card.text(Align2::RIGHT_TOP, [-48.0, 3.0], symbols, 13.0, palette::to_egui(palette::ESSENCE));
    let response = card.tooltip(|ui| {
        tooltip_title(ui, cx.name(seat));
        let lives = board(cx.world, seat).player.lives;
        ui.label(format!("{lives} lives. Click to look at this board."));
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

/// The only panel of the clean view: the wave, the clock and everyone's lives, in one row.
pub(crate) fn show_scoreboard(ui: &mut Ui, cx: &SeatContext<'_>, focus: Focus) {
    let panel =
        Panel::top("scoreboard").exact_size(44.0).resizable(false).show_separator_line(false);
    panel.frame(Frame::new().inner_margin(vec2(10.0, 6.0))).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.horizontal(|ui| {
            let round = boards(cx.world).map(|(_, board)| board.player.round).max().unwrap_or(1);
            let wave = format!("Wave {round}");
            let card = Card::plain(ui, &wave, vec2(140.0, 32.0));
            card.text(Align2::LEFT_CENTER, [0.0, 0.0], &wave, 19.0, theme::ACCENT);
            card.text(
                Align2::RIGHT_CENTER,
                [-8.0, 1.0],
                cx.now.clock(TICK_RATE),
                14.0,
                theme::MUTED,
            );
            let width = (ui.available_width() / cx.world.players() as f32 - 4.0).clamp(0.0, 260.0);
            for (seat, board) in boards(cx.world) {
                let card = seat_card(ui, cx, seat, focus, vec2(width, 32.0));
                card.clipped_text(
                    [7.0, -1.0],
                    cx.name(seat),
                    13.0,
                    theme::seat(seat),
                    width - 48.0,
                );
                let heart = icons::resource(ui, Resource::Lives, 11.0);
                card.image(Align2::RIGHT_CENTER, [-5.0, -1.0], &heart);
                card.text(
                    Align2::RIGHT_CENTER,
                    [-18.0, -1.0],
                    board.player.lives,
                    14.0,
                    theme::TEXT,
                );
            }
        });
    });
}
