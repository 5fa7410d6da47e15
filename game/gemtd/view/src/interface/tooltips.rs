//! Text over the boards: players' names, the effect of a gem on the path, and tooltips.

use egui::{Id, PopupAnchor, Rect, Tooltip, Ui};
use gemlock_core::Seat;
use gemlock_renderer::vec2;
use gemlock_viewer::Focus;

use super::pointer::Pointer;
use super::{creep_card, site_label};
use crate::context::SeatContext;
use crate::descriptions;
use crate::panels::{BoardLabels, tower_heading};
use crate::playfield::cell_center;
use crate::scene::MatchScene;
use crate::state::{Tool, UiState};

/// The height of a line of the label at the pointer.
const LINE_POINTS: f32 = 21.0;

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
        let pixels = camera.board_rect(seat);
        labels.show_name(cx, seat, pixels, pixels.size().x);
    }

    if let Some((cell, route)) = state.path().site() {
        // The label keeps clear of the cell's neighbours, and of the marks of a recipe's shape.
        let has_marks = !state.combinations().plan().guide().is_empty();
        let gap = vec2(0.0, if has_marks { 2.6 } else { 1.6 });
        let mut above = camera.board_camera(cx.seat).to_pixel(cell_center(cell) - gap);
        let (lines, line_px) =
            (site_label::lines(cx, state, cell, route), LINE_POINTS * ui.pixels_per_point());
        // Near the top edge, the label goes below the cell.
        let height_px = line_px * lines.len() as f32;
        if above.y - height_px < camera.viewport().min.y {
            above = camera.board_camera(cx.seat).to_pixel(cell_center(cell) + gap);
            above.y += height_px;
        }
        for (text, color) in lines {
            labels.show(above, text, color, f32::INFINITY);
            above.y -= line_px;
        }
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
            if stats.resonance_percent > 0 {
                ui.weak(format!("Resonance +{}%", stats.resonance_percent));
            }
        },
    );
    true
}
