//! What the mouse does on the boards.

use egui::{Event, Order, PointerButton, Pos2, Rect, Ui};
use gemlock_core::Seat;
use gemlock_gemtd::Command;
use gemlock_gemtd::map::Cell;
use gemlock_renderer::{Vec2, vec2};
use gemlock_viewer::{Focus, Interface};

use super::{GemTdInterface, Table};
use crate::playfield::cell_center;

/// A press that moves so many points is a drag.
const DRAG_POINTS: f32 = 6.0;
const DOUBLE_CLICK_S: f64 = 0.35;
const POINTS_PER_DOUBLING: f32 = 240.0;

/// What a click on the board does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    /// Builds on a free cell, and selects on any other.
    Hand,
    Hero,
    Meteor,
    Template,
}

#[derive(Default)]
pub(super) struct Pointer {
    /// The cell under it, unless a panel is in the way.
    pub(super) over: Option<(Seat, Cell)>,
    /// In pixels.
    pub(super) at: Vec2,
    gesture: Option<Gesture>,
    last_click: Option<(Cell, f64)>,
}

/// What a button that is down is doing.
#[derive(Clone, Copy)]
struct Gesture {
    button: PointerButton,
    from: Vec2,
    is_drag: bool,
    /// Whether it adds cells to the template or takes them out, if it does either.
    paints: Option<bool>,
}

impl Pointer {
    /// The box that is being dragged, in pixels.
    pub(super) fn lasso(&self) -> Option<gemlock_renderer::Rect> {
        let Gesture { button, from, is_drag, paints } = self.gesture?;
        let is_lasso = is_drag && button == PointerButton::Primary && paints.is_none();
        is_lasso.then(|| gemlock_renderer::Rect { min: from.min(self.at), max: from.max(self.at) })
    }
}

pub(super) fn pixel(ui: &Ui, point: Pos2) -> Vec2 {
    vec2(point.x, point.y) * ui.pixels_per_point()
}

impl GemTdInterface {
    pub(super) fn toggle_tool(&mut self, tool: Tool) {
        self.tool = if self.tool == tool { Tool::Hand } else { tool };
        if self.tool == Tool::Template {
            self.template.is_shown = true;
            self.panels.show_maze();
        }
    }

    /// It goes through the raw events, so that no click is lost however few pictures there are.
    pub(super) fn obey_pointer(&mut self, ui: &Ui, table: &Table<'_>, free_area: Rect) {
        let [min, max] = [free_area.min, free_area.max].map(|corner| pixel(ui, corner));
        self.stage.crane.set_viewport(gemlock_renderer::Rect { min, max });
        let is_bare = |point: Pos2| {
            let is_covered =
                ui.ctx().layer_id_at(point).is_some_and(|layer| layer.order != Order::Background);
            free_area.contains(point) && !is_covered && !ui.ctx().any_popup_open()
        };
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(point) => {
                    self.drag(table, pixel(ui, point), ui.pixels_per_point())
                }
                Event::PointerButton { pos, button, pressed: true, modifiers } if is_bare(pos) => {
                    self.pointer.at = pixel(ui, pos);
                    self.press(table, button, modifiers.shift);
                }
                Event::PointerButton { pressed: false, modifiers, .. } => {
                    self.release(table, modifiers.shift)
                }
                Event::WindowFocused(false) => self.pointer.gesture = None,
                _ => {}
            }
        }
        let hover = ui.input(|input| input.pointer.hover_pos()).filter(|&point| is_bare(point));
        if let Some(point) = hover {
            let (scroll, pinch) =
                ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
            self.stage.crane.zoom(pinch * (scroll / POINTS_PER_DOUBLING).exp2(), pixel(ui, point));
        }
        self.stage.crane.glide(table.showing.time);
        self.pointer.over = hover.and_then(|point| self.stage.pick(pixel(ui, point)));
        if self.pointer.gesture.is_none()
            && let Err(problem) = self.template.keep(table.game.layout())
        {
            self.messages.refuse(problem);
        }
    }

    /// The cell under the pointer, if it is on the player's own board and that fills the view.
    fn own_cell(&self, table: &Table<'_>) -> Option<Cell> {
        let (seat, cell) = self.stage.pick(self.pointer.at)?;
        (seat == table.seat && self.is_at_home(table)).then_some(cell)
    }

    pub(super) fn is_at_home(&self, table: &Table<'_>) -> bool {
        table.is_own && self.stage.crane.focus() != Focus::All
    }

    /// Building happens on the press, since a fast hand moves on before the button is up.
    fn press(&mut self, table: &Table<'_>, button: PointerButton, selects: bool) {
        let mut gesture = Gesture { button, from: self.pointer.at, is_drag: false, paints: None };
        match (self.own_cell(table).filter(|_| button == PointerButton::Primary), self.tool) {
            (Some(cell), Tool::Hand)
                if !selects && table.can_build() && self.survey.walls().is_free(cell) =>
            {
                self.selection.clear();
                return self.give(Command::Build(cell));
            }
            (Some(cell), Tool::Hero | Tool::Meteor) => {
                let is_meteor = std::mem::replace(&mut self.tool, Tool::Hand) == Tool::Meteor;
                return self.give(if is_meteor {
                    Command::Meteor(cell)
                } else {
                    Command::MoveHero(cell)
                });
            }
            (Some(cell), Tool::Template) => {
                self.template.remember();
                gesture.paints = Some(!self.template.cells().contains(&cell));
            }
            _ => {}
        }
        self.pointer.gesture = Some(gesture);
        self.drag(table, self.pointer.at, 1.0);
    }

    fn drag(&mut self, table: &Table<'_>, to: Vec2, pixels_per_point: f32) {
        let from = std::mem::replace(&mut self.pointer.at, to);
        let Some(gesture) = &mut self.pointer.gesture else { return };
        gesture.is_drag |= gesture.from.distance(to) > DRAG_POINTS * pixels_per_point;
        match *gesture {
            Gesture { paints: Some(is_wall), .. } => {
                // A fast stroke leaves no gaps.
                let steps =
                    (from.distance(to) / self.stage.camera(table.seat).scale()).ceil().max(1.0);
                for step in 1..=steps as u32 {
                    let picked = self.stage.pick(from.lerp(to, step as f32 / steps));
                    if let Some((_, cell)) = picked.filter(|&(seat, _)| seat == table.seat)
                        && let Err(refusal) =
                            self.template.paint(table.game.layout(), cell, is_wall)
                    {
                        self.messages.refuse(refusal);
                    }
                }
            }
            Gesture { button: PointerButton::Primary, .. } | Gesture { is_drag: false, .. } => {}
            _ => self.stage.crane.pan(to - from),
        }
    }

    fn release(&mut self, table: &Table<'_>, adds: bool) {
        let lasso = self.pointer.lasso();
        let Some(gesture) = self.pointer.gesture.take().filter(|gesture| gesture.paints.is_none())
        else {
            return;
        };
        match (gesture.button, lasso) {
            (_, Some(lasso)) => self.select_within(table, lasso, adds),
            _ if gesture.is_drag => {}
            (PointerButton::Primary, _) => self.click(table, adds),
            (PointerButton::Secondary, _) if self.tool != Tool::Hand => self.tool = Tool::Hand,
            (PointerButton::Secondary, _) => {
                self.commands.extend(self.own_cell(table).map(Command::MoveHero))
            }
            _ => {}
        }
    }

    fn select_within(&mut self, table: &Table<'_>, lasso: gemlock_renderer::Rect, adds: bool) {
        let (camera, board) = (self.stage.camera(table.seat), table.board);
        let cells = board
            .towers
            .iter()
            .map(|tower| tower.cell)
            .chain(board.stones.iter().map(|stone| stone.cell));
        self.selection.retain(|_| adds);
        self.selection
            .extend(cells.filter(|&cell| lasso.contains(camera.to_pixel(cell_center(cell)))));
        self.panels.show_towers();
    }

    fn click(&mut self, table: &Table<'_>, adds: bool) {
        let (picked, time) = (self.stage.pick(self.pointer.at), table.showing.time);
        self.followed = self.creep_at(table, self.pointer.at).filter(|_| self.own.is_none());
        match picked {
            Some((seat, cell)) if seat != table.seat && matches!(self.focus(), Focus::Pair(..)) => {
                (self.subject, self.selection) = (seat, [cell].into());
            }
            Some((seat, _)) if seat != table.seat || self.stage.crane.focus() == Focus::All => {
                if self.stage.crane.focus() != Focus::Seat(seat) {
                    self.look_at(Focus::Seat(seat));
                }
            }
            Some((_, cell)) if !self.survey.walls().is_free(cell) => {
                let last = self.pointer.last_click.replace((cell, time));
                self.selection.retain(|_| adds);
                if !self.selection.remove(&cell) {
                    self.selection.insert(cell);
                }
                if !adds
                    && last.is_some_and(|last| last.0 == cell && time - last.1 < DOUBLE_CLICK_S)
                {
                    self.select_alike(table);
                }
                self.panels.show_towers();
            }
            _ => self.selection.retain(|_| adds),
        }
    }
}
