//! What the mouse does on the boards.

use egui::{Event, PointerButton, Pos2, Ui};
use gemlock_core::Seat;
use gemlock_gemtd::Command;
use gemlock_gemtd::map::Cell;
use gemlock_renderer::{Rect, Vec2};
use gemlock_viewer::Focus;

use super::creep_card::{CreepId, creep_at};
use crate::context::SeatContext;
use crate::panels::{to_pixel, to_pixels};
use crate::playfield::cell_center;
use crate::scene::MatchScene;
use crate::state::{Intent, Selection, TemplateEdit, Tool, UiState};

/// A press that moves this far is a drag.
const DRAG_POINTS: f32 = 6.0;
const DOUBLE_CLICK_S: f64 = 0.35;
/// Scrolling this far doubles the zoom.
const SCROLL_POINTS_PER_DOUBLING: f32 = 240.0;

#[derive(Default)]
pub(super) struct Pointer {
    /// In pixels.
    position: Vec2,
    hovered: Option<(Seat, Cell)>,
    press: Option<Press>,
    last_click: Option<(Cell, f64)>,
    pinned_creep: Option<CreepId>,
}

/// A mouse button that is down.
#[derive(Clone, Copy)]
struct Press {
    button: PointerButton,
    from: Vec2,
    is_drag: bool,
    /// Set if the press edits the template.
    brush: Option<Brush>,
}

#[derive(Clone, Copy, PartialEq)]
enum Brush {
    Add,
    Erase,
}

impl Pointer {
    /// In pixels.
    pub(super) fn position(&self) -> Vec2 {
        self.position
    }

    /// The cell under the pointer, unless a panel covers it.
    pub(super) fn hovered(&self) -> Option<(Seat, Cell)> {
        self.hovered
    }

    /// The hovered cell, if it is on this seat's board.
    pub(super) fn hovered_cell(&self, seat: Seat) -> Option<Cell> {
        self.hovered.filter(|&(other, _)| other == seat).map(|(_, cell)| cell)
    }

    /// The creep that a spectator clicked last, whose card stays open.
    pub(super) fn pinned_creep(&self) -> Option<CreepId> {
        self.pinned_creep
    }

    /// Returns whether a creep was pinned.
    pub(super) fn unpin_creep(&mut self) -> bool {
        self.pinned_creep.take().is_some()
    }

    /// The selection box that is being dragged, in pixels.
    pub(super) fn selection_box(&self) -> Option<Rect> {
        let Press { button, from, is_drag, brush } = self.press?;
        let selects = is_drag && button == PointerButton::Primary && brush.is_none();
        selects.then(|| Rect { min: from.min(self.position), max: from.max(self.position) })
    }

    /// Reads egui's raw events, so that no click is lost at a low frame rate.
    pub(super) fn handle_input(
        &mut self,
        ui: &Ui,
        free_area: egui::Rect,
        cx: &SeatContext<'_>,
        scene: &MatchScene,
        state: &mut UiState,
    ) {
        state.camera_mut().set_viewport(to_pixels(ui, free_area));
        let is_on_boards = |point: Pos2| {
            let layer = ui.ctx().layer_id_at(point);
            let is_covered = layer.is_some_and(|layer| layer.order != egui::Order::Background);
            free_area.contains(point) && !is_covered && !ui.ctx().any_popup_open()
        };
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(point) => {
                    self.on_move(cx, state, to_pixel(ui, point), ui.pixels_per_point());
                }
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if is_on_boards(pos) =>
                {
                    self.position = to_pixel(ui, pos);
                    self.on_press(cx, state, button, modifiers.shift);
                }
                Event::PointerButton { pressed: false, modifiers, .. } => {
                    self.on_release(cx, scene, state, modifiers.shift);
                }
                Event::WindowFocused(false) => self.press = None,
                _ => {}
            }
        }
        if self.press.is_none() {
            state.apply(cx, TemplateEdit::EndStroke);
        }

        let hover = ui.input(|input| input.pointer.hover_pos());
        let hover = hover.filter(|&point| is_on_boards(point)).map(|point| to_pixel(ui, point));
        let camera = state.camera_mut();
        if let Some(pixel) = hover {
            let (scroll, pinch) =
                ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
            camera.zoom(pinch * (scroll / SCROLL_POINTS_PER_DOUBLING).exp2(), pixel);
        }
        camera.glide(cx.showing.time);
        self.hovered = hover.and_then(|pixel| camera.pick(pixel));
    }

    /// The cell under the pointer, if the local player can edit it.
    fn editable_cell(&self, cx: &SeatContext<'_>, state: &UiState) -> Option<Cell> {
        let (seat, cell) = state.camera().pick(self.position)?;
        (seat == cx.seat && state.is_board_editable(cx)).then_some(cell)
    }

    /// Gems are built on the press, because a fast player moves on before releasing the button.
    fn on_press(
        &mut self,
        cx: &SeatContext<'_>,
        state: &mut UiState,
        button: PointerButton,
        has_shift: bool,
    ) {
        let cell = self.editable_cell(cx, state).filter(|_| button == PointerButton::Primary);
        let mut brush = None;
        match (cell, state.tool()) {
            (Some(cell), Tool::Default)
                if !has_shift && cx.can_build() && state.path().walls().is_free(cell) =>
            {
                state.clear_selection();
                return state.apply(cx, Command::Build(cell));
            }
            (Some(cell), Tool::Stone) => return state.apply(cx, Command::LayStone(cell)),
            (Some(cell), tool @ (Tool::MoveHero | Tool::Meteor)) => {
                state.cancel_tool();
                let command =
                    if tool == Tool::Meteor { Command::Meteor } else { Command::MoveHero };
                return state.apply(cx, command(cell));
            }
            (Some(cell), Tool::Template) => {
                state.apply(cx, TemplateEdit::BeginStroke);
                let is_wall = state.template().cells().contains(&cell);
                brush = Some(if is_wall { Brush::Erase } else { Brush::Add });
            }
            _ => {}
        }
        self.press = Some(Press { button, from: self.position, is_drag: false, brush });
        self.on_move(cx, state, self.position, 1.0);
    }

    fn on_move(
        &mut self,
        cx: &SeatContext<'_>,
        state: &mut UiState,
        to: Vec2,
        pixels_per_point: f32,
    ) {
        let from = std::mem::replace(&mut self.position, to);
        let Some(press) = &mut self.press else { return };
        press.is_drag |= press.from.distance(to) > DRAG_POINTS * pixels_per_point;
        if let Some(brush) = press.brush {
            // Paint every cell along the movement, so that a fast stroke leaves no gaps.
            let steps = (from.distance(to) / state.camera().board_camera(cx.seat).scale()).ceil();
            let steps = steps.max(1.0);
            for step in 1..=steps as u32 {
                let picked = state.camera().pick(from.lerp(to, step as f32 / steps));
                if let Some((_, cell)) = picked.filter(|&(seat, _)| seat == cx.seat) {
                    let edit = TemplateEdit::Paint { cell, is_wall: brush == Brush::Add };
                    state.apply(cx, edit);
                }
            }
        } else if press.is_drag && press.button != PointerButton::Primary {
            state.camera_mut().pan(to - from);
        }
    }

    fn on_release(
        &mut self,
        cx: &SeatContext<'_>,
        scene: &MatchScene,
        state: &mut UiState,
        has_shift: bool,
    ) {
        let selection_box = self.selection_box();
        let Some(press) = self.press.take().filter(|press| press.brush.is_none()) else { return };
        let kept = if has_shift { state.selection().clone() } else { Selection::default() };
        match (press.button, selection_box) {
            (_, Some(pixels)) => {
                let camera = state.camera().board_camera(cx.seat);
                let towers = cx.board.towers.iter().map(|tower| tower.cell);
                let built = towers.chain(cx.board.stones.iter().map(|stone| stone.cell));
                let boxed =
                    built.filter(|&cell| pixels.contains(camera.to_pixel(cell_center(cell))));
                state.apply(cx, Intent::Inspect(Selection::of(kept.cells().chain(boxed))));
            }
            _ if press.is_drag => {}
            (PointerButton::Primary, _) => {
                let creep = creep_at(cx, scene, state.camera(), self.position);
                self.pinned_creep = creep.filter(|_| cx.local_seat.is_none());
                self.on_click(cx, state, kept, has_shift);
            }
            (PointerButton::Secondary, _) => {
                if !state.cancel_tool()
                    && let Some(cell) = self.editable_cell(cx, state)
                {
                    state.apply(cx, Command::MoveHero(cell));
                }
            }
            _ => {}
        }
    }

    /// `selection` is what stays selected: the old selection with Shift, and otherwise nothing.
    fn on_click(
        &mut self,
        cx: &SeatContext<'_>,
        state: &mut UiState,
        mut selection: Selection,
        has_shift: bool,
    ) {
        let (focus, time) = (state.camera().focus(), cx.showing.time);
        match state.camera().pick(self.position) {
            Some((seat, cell)) if seat != cx.seat && matches!(focus, Focus::Pair(..)) => {
                state.apply(cx, Intent::SetSubject(seat));
                state.apply(cx, Intent::Select(Selection::of([cell])));
            }
            Some((seat, _)) if seat != cx.seat || focus == Focus::All => {
                if focus != Focus::Seat(seat) {
                    state.look_at(Focus::Seat(seat));
                }
            }
            Some((_, cell)) if !state.path().walls().is_free(cell) => {
                let is_double = (self.last_click.replace((cell, time)))
                    .is_some_and(|(last, then)| last == cell && time - then < DOUBLE_CLICK_S);
                selection.toggle(cell);
                if is_double && !has_shift {
                    selection = selection.with_same_types(cx.board).unwrap_or(selection);
                }
                state.apply(cx, Intent::Inspect(selection));
            }
            _ => state.apply(cx, Intent::Select(selection)),
        }
    }
}
