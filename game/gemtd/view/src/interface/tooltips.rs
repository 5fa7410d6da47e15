//! Text over the boards: players' names, the effect of a gem on the path, and tooltips.

use egui::{Id, PopupAnchor, Rect, Tooltip, Ui};
use gemlock_core::Seat;
use gemlock_gemtd::Refusal;
use gemlock_renderer::vec2;
use gemlock_viewer::{Focus, theme};

use super::creep_card;
use super::pointer::Pointer;
use crate::context::SeatContext;
use crate::descriptions;
use crate::panels::{BoardLabels, tower_heading};
use crate::playfield::cell_center;
use crate::scene::MatchScene;
use crate::state::{Tool, UiState};

pub(super) fn show(
    ui: &Ui,
    free_area: Rect,
    cx: &SeatContext<'_>,
    scene: &MatchScene,
    state: &UiState,
    pointer: &Pointer,
) {
    let (labels, camera) = (BoardLabels::new(ui, free_area), state.camera());
    let is_named = |&seat: &Seat| match camera.focus() {
        Focus::Seat(shown) => {
            shown == seat && Some(seat) != cx.local_seat && cx.world.players() > 1
        }
        Focus::All | Focus::Pair(..) => true,
    };
    for seat in camera.seats().filter(is_named) {
        labels.show_name(cx, seat, camera.board_rect(seat), f32::INFINITY);
    }

    if let Some((cell, route)) = state.path().site() {
        let length = state.path().length();
        let (text, color) = match route.map(|route| route.length().to_f32() - length) {
            Ok(gain) if gain < 0.05 => ("Same length".to_owned(), theme::MUTED),
            Ok(gain) => (format!("Path +{gain:.1} = {:.0}", length + gain), theme::GOOD),
            Err(Refusal::BlocksPath) => ("This would block the route".to_owned(), theme::DANGER),
            Err(_) => ("Creeps must pass here".to_owned(), theme::DANGER),
        };
        let above = camera.board_camera(cx.seat).to_pixel(cell_center(cell) - vec2(0.0, 1.3));
        labels.show(above, text, color, f32::INFINITY);
    } else if pointer.selection_box().is_none()
        && state.tool() == Tool::Default
        && !cx.can_build()
        && !show_tower_tooltip(ui, cx, scene, state, pointer)
    {
        let hovered = pointer.hovered().map(|_| pointer.position());
        let hovered = hovered.and_then(|pixel| creep_card::creep_at(cx, scene, camera, pixel));
        if let Some(creep) = hovered.or(pointer.pinned_creep()) {
            creep_card::show(ui, cx, scene, camera, creep);
        }
    }
}

/// Describes the hovered tower, unless the side panel does. Returns whether it did.
fn show_tower_tooltip(
    ui: &Ui,
    cx: &SeatContext<'_>,
    scene: &MatchScene,
    state: &UiState,
    pointer: &Pointer,
) -> bool {
    let hovered = pointer.hovered().filter(|_| state.camera().focus() != Focus::All);
    let Some((seat, cell)) = hovered else { return false };
    let is_in_panel = seat == cx.seat && state.selection().contains(cell) && !cx.showing.is_clean;
    let board = scene.board(cx.world, seat);
    let Some(at) = board.tower_at(cell).filter(|_| !is_in_panel) else { return false };
    let stats = &scene.cache(seat).stats()[at];
    let id = Id::unique("tower under the pointer");
    Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, PopupAnchor::Pointer).gap(18.0).show(
        |ui| {
            tower_heading(ui, cx.rules, &board.towers[at], stats);
            ui.weak(descriptions::summary(stats));
        },
    );
    true
}
