//! A player's card, which the list of players, the scoreboard and the placings are made of.

use egui::{Align2, Color32, Ui, vec2};
use gemlock_core::Seat;
use gemlock_gemtd::board;
use gemlock_gemtd::state::Phase;
use gemlock_viewer::{Focus, theme};

use super::Card;
use crate::context::SeatContext;
use crate::format::abbreviated;
use crate::icons::{self, Resource};
use crate::{descriptions, palette};

pub(super) const HEIGHT: f32 = 34.0;

/// The width of the hero's portrait, with its margins.
const PORTRAIT_WIDTH: f32 = 28.0;

/// A short text between a player's name and lives.
pub(super) type Tag = (String, Color32);

/// A player's hero, name, lives, phase, income and maze length. They take the top [`HEIGHT`] points
/// of the card, whatever its height.
pub(super) fn show(
    ui: &mut Ui,
    cx: &SeatContext<'_>,
    seat: Seat,
    focus: Focus,
    height: f32,
    tags: &[Tag],
) -> Card {
    let card = headed(ui, cx, seat, focus, vec2(ui.available_width(), height), tags);
    let (board, y) = (board(cx.world, seat), 23.0 - height / 2.0);
    card.image(Align2::LEFT_TOP, [2.0, 3.0], &icons::hero(ui, cx, seat, 24.0));
    let figures = figures(cx, seat);
    let left = card.rect().width() - figures.iter().map(Figure::width).sum::<f32>();
    let (status, color) = match board.phase() {
        Phase::Fallen => (format!("Out in wave {}", board.player.round), palette::MUTED),
        _ => descriptions::board_status(cx.world, board),
    };
    let color = palette::to_egui(color).lerp_to_gamma(theme::MUTED, 0.4);
    card.clipped_text([PORTRAIT_WIDTH, y], &status, 11.5, color, left - PORTRAIT_WIDTH - 2.0);
    paint_figures(ui, &card, [left, y], &figures);
    card
}

/// A narrow card for the scoreboard, which leaves out the phase.
pub(super) fn show_narrow(ui: &mut Ui, cx: &SeatContext<'_>, seat: Seat, focus: Focus, width: f32) {
    let card = headed(ui, cx, seat, focus, vec2(width, HEIGHT), &[]);
    card.image(Align2::LEFT_TOP, [2.0, 3.0], &icons::hero(ui, cx, seat, 24.0));
    paint_figures(ui, &card, [PORTRAIT_WIDTH, 6.0], &figures(cx, seat));
}

/// A card with a player's name and lives on its first line, and a bar for the lives.
fn headed(
    ui: &mut Ui,
    cx: &SeatContext<'_>,
    seat: Seat,
    focus: Focus,
    size: egui::Vec2,
    tags: &[Tag],
) -> Card {
    let (name, lives) = (cx.name(seat), board(cx.world, seat).player.lives);
    let card = Card::new(ui, name, size, !cx.world.is_out(seat), focus == Focus::Seat(seat));
    let share = lives as f32 / cx.game.starting_lives(seat) as f32;
    card.progress_bar(share, palette::to_egui(palette::health(share)));
    card.image(Align2::RIGHT_TOP, [-4.0, 4.0], &icons::resource(ui, Resource::Lives, 11.0));
    let mut taken = 17.0;
    taken += card.text(Align2::RIGHT_TOP, [-taken, 1.0], lives, 13.5, theme::TEXT).width() + 3.0;
    for (text, color) in tags {
        taken += card.text(Align2::RIGHT_TOP, [-taken, 2.5], text, 11.5, *color).width() + 3.0;
    }
    let width = size.x - PORTRAIT_WIDTH - taken;
    card.clipped_text([PORTRAIT_WIDTH, 9.0 - size.y / 2.0], name, 13.0, cx.color(seat), width);
    card
}

/// A number that everyone may see of a player.
pub(super) struct Figure {
    pub(super) icon: Resource,
    pub(super) value: String,
    /// What it counts, to follow the value in a sentence.
    pub(super) meaning: &'static str,
}

impl Figure {
    /// The room for it and its icon. Gold income often has three digits after its sign.
    fn width(&self) -> f32 {
        if matches!(self.icon, Resource::Gold) { 40.0 } else { 34.0 }
    }
}

/// A player's maze length, after their income of gold and essence where there is one.
pub(super) fn figures(cx: &SeatContext<'_>, seat: Seat) -> Vec<Figure> {
    let board = board(cx.world, seat);
    let income = |icon, amount: u32, meaning| Figure {
        icon,
        value: format!("+{}", abbreviated(amount)),
        meaning,
    };
    let mut figures = Vec::new();
    if cx.is_versus() {
        figures.push(income(Resource::Gold, board.versus.income.0, "gold each round"));
        let essence = board.essence_income(cx.rules).0;
        figures.push(income(Resource::Essence, essence, "essence each round"));
    }
    let value = format!("{:.0}", cx.maze_length(seat));
    figures.push(Figure { icon: Resource::Maze, value, meaning: "cells of maze" });
    figures
}

/// Paints figures in a row, from an offset from the middle of the card's left side.
pub(super) fn paint_figures(ui: &Ui, card: &Card, [left, y]: [f32; 2], figures: &[Figure]) {
    let mut x = left;
    for figure in figures {
        card.image(Align2::LEFT_CENTER, [x, y], &icons::resource(ui, figure.icon, 9.0));
        card.text(Align2::LEFT_CENTER, [x + 10.0, y], &figure.value, 11.0, theme::TEXT);
        x += figure.width();
    }
}
