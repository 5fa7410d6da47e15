//! The timeline, its marks and their legend.

use std::collections::BTreeSet;

use egui::{Align2, Button, FontId, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};
use gemlock_core::{Frame, Game};

use super::Theatre;
use crate::{Commentator, Focus, Highlight, Interface, Kind, Role, theme};

const HEIGHT: f32 = 42.0;
/// Above the lanes, for the milestones' numbers.
const HEAD: f32 = 12.0;
/// A jump lands so long before its event.
const LEAD_S: u32 = 2;
/// While the length is hidden, the timeline grows in steps of this.
const VEILED_STEP_S: u32 = 600;
const MAX_LISTED: usize = 6;

impl<I: Interface> Theatre<I> {
    fn marked_kinds() -> impl Iterator<Item = &'static Kind> {
        I::Commentator::KINDS.iter().filter(|kind| kind.role != Role::Routine)
    }

    /// The highlights that are switched on and concern those in the picture.
    fn marks(&self, last: Frame) -> impl DoubleEndedIterator<Item = &Highlight> {
        let focus = if self.director.is_some() { Focus::All } else { self.interface.focus() };
        self.chronicle.during(Frame(0)..=last).iter().filter(move |it| {
            let is_in_view = match focus {
                Focus::All => true,
                Focus::Seat(seat) => it.concerns(seat),
                Focus::Pair(left, right) => it.concerns(left) || it.concerns(right),
            };
            it.kind.role != Role::Routine && is_in_view && !self.muted.contains(it.kind.name)
        })
    }

    pub(super) fn seek_event(&mut self, is_forward: bool) {
        let (now, rate) = (self.aim(), I::Game::TICK_RATE);
        let mut landings =
            self.marks(Frame::LIMIT).map(|mark| Frame(mark.frame - Frame(LEAD_S * rate)));
        // While it plays, a press that comes just after the last must get past that event.
        let slack = if self.playhead.is_paused { 0 } else { rate };
        let found = if is_forward {
            landings.find(|&at| at > now)
        } else {
            landings.rfind(|&at| at + slack < now)
        };
        drop(landings);
        found.into_iter().for_each(|frame| self.seek(frame));
    }

    pub(super) fn show_legend(&mut self, ui: &mut Ui) {
        for Kind { name, color, .. } in Self::marked_kinds() {
            let is_on = !self.muted.contains(name);
            let text = RichText::new(format!("■ {name}")).small().color(if is_on {
                *color
            } else {
                theme::EDGE
            });
            let label = ui.add(Button::new(text).small().frame(false)).accessible_name(*name);
            if label.on_hover_text("Click to mark these and jump to them, or not").clicked()
                && !self.muted.remove(name)
            {
                self.muted.insert(name);
            }
        }
    }

    /// The frame at the timeline's right end.
    fn span(&self) -> Frame {
        let step = VEILED_STEP_S * I::Game::TICK_RATE;
        match self.hides_result {
            true => Frame((self.furthest.0 + step / 5).next_multiple_of(step)),
            false => self.replay().frames().max(Frame(1)),
        }
    }

    pub(super) fn show_timeline(&mut self, ui: &mut Ui) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
        // A drag must not move the end that it is measured against.
        let id = response.id.with("span");
        let held = ui.data(|data| data.get_temp(id)).filter(|_| {
            response.is_pointer_button_down_on() || response.drag_stopped() || response.clicked()
        });
        let span: Frame = held.unwrap_or(self.span());
        ui.data_mut(|data| data.insert_temp(id, span));
        let x_of =
            |frame: Frame| rect.left() + rect.width() * (frame.0 as f32 / span.0 as f32).min(1.0);
        let frame_at = |x: f32| {
            Frame(
                (((x - rect.left()) / rect.width()).clamp(0.0, 1.0) * span.0 as f32).round() as u32
            )
        };

        let painter = ui.painter();
        painter.rect_filled(rect, 3, theme::BACKDROP);
        painter.rect_filled(
            rect.with_max_x(x_of(self.horizon())),
            3,
            theme::CARD.gamma_multiply(0.6),
        );
        painter.rect_filled(
            rect.with_max_x(x_of(self.aim())),
            3,
            theme::CARD.lerp_to_gamma(theme::ACCENT, 0.08),
        );
        self.paint_marks(ui, rect, x_of);
        let x = x_of(self.aim());
        painter.vline(x, rect.y_range(), Stroke::new(2.0, theme::TEXT));
        painter.circle_filled(pos2(x, rect.bottom()), 4.0, theme::TEXT);

        if let Some(pointer) = response.interact_pointer_pos() {
            self.seek(frame_at(pointer.x));
        }
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let response = response.accessible_name("Timeline");
        if let Some(pointer) = pointer {
            response.on_hover_ui_at_pointer(|ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.strong(frame_at(pointer.x).clock(I::Game::TICK_RATE));
                let mut near: Vec<_> = self
                    .marks(self.horizon())
                    .filter(|it| (x_of(it.frame) - pointer.x).abs() <= 3.0)
                    .collect();
                near.sort_by_key(|it| it.kind.role == Role::Feat);
                near.iter().take(MAX_LISTED).for_each(|it| drop(ui.label(self.caption(it, 13.0))));
            });
        }
    }

    fn paint_marks(&self, ui: &Ui, rect: Rect, x_of: impl Fn(Frame) -> f32) {
        let lanes: Vec<_> =
            Self::marked_kinds().filter(|kind| kind.role != Role::Milestone).collect();
        let pitch = (HEIGHT - HEAD - 2.0) / lanes.len().max(1) as f32;
        let (mut painted, mut free_from) = (BTreeSet::new(), rect.left());
        for mark in self.marks(self.horizon()) {
            let (x, lane) =
                (x_of(mark.frame).round(), lanes.iter().position(|&kind| kind == mark.kind));
            if !painted.insert((lane, x as i32)) {
                continue;
            }
            if let Some(lane) = lane {
                let middle = pos2(x, rect.top() + HEAD + pitch * (lane as f32 + 0.5));
                let width = if mark.kind.role == Role::Loss { 3.0 } else { 1.0 };
                ui.painter().rect_filled(
                    Rect::from_center_size(middle, vec2(width, pitch - 1.0)),
                    0,
                    mark.kind.color,
                );
                continue;
            }
            ui.painter().vline(
                x,
                rect.y_range(),
                Stroke::new(1.0, mark.kind.color.gamma_multiply(0.35)),
            );
            if x >= free_from && x < rect.right() - 16.0 {
                let (number, at) =
                    (mark.text.rsplit(' ').next().unwrap_or_default(), pos2(x + 2.0, rect.top()));
                let label = ui.painter().text(
                    at,
                    Align2::LEFT_TOP,
                    number,
                    FontId::proportional(10.0),
                    mark.kind.color,
                );
                free_from = label.right() + 3.0;
            }
        }
    }
}
