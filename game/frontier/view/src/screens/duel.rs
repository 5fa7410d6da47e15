//! What a duel adds: the rivals' progress, and all boards side by side.

use egui::{Align, Label, Ui};
use gemlock_core::{Frame, Seat};
use gemlock_frontier::TICK_RATE;
use gemlock_frontier::state::Phase;
use gemlock_renderer::{Camera, Color, Rect, Scene, Shape, vec2};
use gemlock_viewer::page::{self, bold, text};
use gemlock_viewer::{Focus, theme};

use super::{BOARD_AREA, PALETTE, ScreenContext, UiAction, board, heading};
use crate::descriptions;

/// Adds the standings to `panel`, the right panel of one player's screen.
pub(super) fn show_race(ui: &mut Ui, panel: &mut Ui, screen: &ScreenContext<'_>) {
    show_title(ui, &screen.state.names[screen.seat.index()]);
    for seat in Seat::all(screen.state.names.len()) {
        let row = panel.scope(|ui| show_standing(ui, &screen.for_seat(seat))).response;
        let row = row.interact(egui::Sense::CLICK).on_hover_cursor(egui::CursorIcon::PointingHand);
        screen.emit_if(row.clicked(), UiAction::Watch(Focus::Seat(seat)));
        panel.add_space(10.0);
    }
    screen.button(&mut page::footer(panel), "All boards", UiAction::Watch(Focus::All));
    show_banner(ui, screen, BOARD_AREA);
}

/// The seats in focus, each with its card on the page.
fn cards<'a>(screen: &ScreenContext<'a>) -> impl Iterator<Item = (ScreenContext<'a>, Rect)> {
    let is_shown =
        |seat: &Seat| !matches!(screen.state.focus, Focus::Pair(a, b) if a != *seat && b != *seat);
    let seats: Vec<_> = Seat::all(screen.state.names.len()).filter(is_shown).collect();
    let rows = if seats.len() > 3 { 2 } else { 1 };
    let columns = seats.len().div_ceil(rows).max(1);
    let size = vec2(1264.0 / columns as f32, 660.0 / rows as f32);
    seats.into_iter().enumerate().map(move |(index, seat)| {
        let min = vec2(8.0, 52.0) + size * vec2((index % columns) as f32, (index / columns) as f32);
        (screen.for_seat(seat), Rect { min, max: min + size }.inset(6.0))
    })
}

pub(super) fn show_all(ui: &mut Ui, screen: &ScreenContext<'_>) {
    for (player, card) in cards(screen) {
        let header = Rect { min: card.min + vec2(20.0, 8.0), max: card.max - 20.0 };
        show_standing(&mut page::region(ui, header, Align::Min), &player);
        show_banner(ui, &player, card);
        screen
            .emit_if(page::hotspot(ui, card).clicked(), UiAction::Watch(Focus::Seat(player.seat)));
    }
    let left = Frame(screen.lord.level.ends_at - screen.showing.world.frame());
    show_title(ui, &format!("The mine collapses in {}", left.clock(TICK_RATE)));
}

/// The cards are part of the scene, because an egui panel would cover the board on it.
pub(super) fn draw_all(scene: &mut Scene, camera: Camera, screen: &ScreenContext<'_>) {
    for (player, card) in cards(screen) {
        let plate = Shape::rect(card).rounded(10.0).fill(PALETTE.panel).outline(1.5, PALETTE.edge);
        scene.layer(camera).draw(plate);
        let place = Rect { min: card.min + vec2(0.0, 46.0), ..card }.inset(12.0);
        board::draw(scene, camera, &player, place);
    }
}

fn show_title(ui: &mut Ui, title: &str) {
    let mut corner = page::region(ui, Rect::new(20.0, 17.0, 600.0, 30.0), Align::Min);
    corner.add(Label::new(heading(title, 22.0)).truncate());
}

fn show_standing(ui: &mut Ui, player: &ScreenContext<'_>) {
    let (dug, goal) = (player.lord.level.progress, player.game.level_of(player.lord).goal.get());
    let presence = player.showing.presences.get(player.seat.index()).copied().unwrap_or_default();
    let status =
        if presence.is_away { " (away)" } else { presence.trouble.map_or("", |_| " (slow)") };
    let name = format!("{}{status}", player.state.names[player.seat.index()]);
    ui.spacing_mut().item_spacing.y = 1.0;
    page::row(
        ui,
        bold(name, 16.0, PALETTE.text),
        text(format!("{dug} / {goal}"), 16.0, PALETTE.text),
    );
    page::meter(ui, 11.0, dug as f32 / goal as f32, theme::paint(theme::seat(player.seat)));
}

/// Shows the countdown or the player's result in the centre of `board`.
fn show_banner(ui: &mut Ui, player: &ScreenContext<'_>, board: Rect) {
    let level = &player.lord.level;
    let message = match level.phase.get() {
        Phase::Dealing => {
            (level.until - player.showing.world.frame()).div_ceil(TICK_RATE).to_string()
        }
        Phase::Won => "Through!".into(),
        Phase::Lost => descriptions::loss(level.loss.get()).into(),
        _ => return,
    };
    let message = heading(message, (board.size().x / 15.0).round());
    page::badge(ui, page::point(board.center()), message, Color::BLACK.alpha(0.8));
}
