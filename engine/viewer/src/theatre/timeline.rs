//! The timeline, its marks and their legend.

use std::collections::BTreeSet;

use egui::{Align2, Button, FontId, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};
use gemlock_core::{Frame, Game};

use super::captions::caption;
use super::{Control, PanelContext};
use crate::{Commentator, Focus, Highlight, Kind, Role, theme};

const HEIGHT: f32 = 42.0;
/// The height of the strip above the lanes, which holds the milestones' numbers.
const HEADER_HEIGHT: f32 = 12.0;
/// A jump to an event lands this long before it.
const LEAD_S: u32 = 2;
/// While the match's length is hidden, the timeline grows in steps of this.
const HIDDEN_LENGTH_STEP_S: u32 = 600;
/// The tooltip lists at most this many marks.
const MAX_LISTED: usize = 6;

/// Which kinds of highlight the spectator has switched off. Those are neither marked nor jumped to.
#[derive(Default)]
pub(super) struct Timeline {
    hidden_kinds: BTreeSet<&'static str>,
}

impl Timeline {
    pub(super) fn toggle(&mut self, kind: &'static str) {
        if !self.hidden_kinds.remove(kind) {
            self.hidden_kinds.insert(kind);
        }
    }
}

fn marked_kinds<C: Commentator>() -> impl Iterator<Item = &'static Kind> {
    C::KINDS.iter().filter(|kind| kind.role != Role::Routine)
}

/// The highlights up to `last` that are switched on and concern a seat in focus.
fn marks<'a, C: Commentator>(
    panels: &PanelContext<'a, C>,
    last: Frame,
) -> impl DoubleEndedIterator<Item = &'a Highlight> {
    let focus = if panels.is_camera_automatic { Focus::All } else { panels.focus };
    panels.player.summary().during(Frame(0)..=last).iter().filter(move |it| {
        let is_in_view = match focus {
            Focus::All => true,
            Focus::Seat(seat) => it.concerns(seat),
            Focus::Pair(left, right) => it.concerns(left) || it.concerns(right),
        };
        it.kind.role != Role::Routine
            && is_in_view
            && !panels.timeline.hidden_kinds.contains(it.kind.name)
    })
}

/// The frame at which a jump to each mark lands.
fn landings<C: Commentator>(
    panels: &PanelContext<'_, C>,
) -> impl DoubleEndedIterator<Item = Frame> {
    marks(panels, Frame::LIMIT).map(|mark| Frame(mark.frame - Frame(LEAD_S * C::Game::TICK_RATE)))
}

pub(super) fn next_event<C: Commentator>(panels: &PanelContext<'_, C>) -> Option<Frame> {
    landings(panels).find(|&at| at > panels.player.target())
}

pub(super) fn previous_event<C: Commentator>(panels: &PanelContext<'_, C>) -> Option<Frame> {
    // While playing, a second press soon after a jump must get past the event that it landed on.
    let slack = if panels.player.playhead().is_paused() { 0 } else { C::Game::TICK_RATE };
    landings(panels).rfind(|&at| at + slack < panels.player.target())
}

pub(super) fn show_legend<C: Commentator>(
    ui: &mut Ui,
    panels: &PanelContext<'_, C>,
    controls: &mut Vec<Control>,
) {
    for Kind { name, color, .. } in marked_kinds::<C>() {
        let is_on = !panels.timeline.hidden_kinds.contains(name);
        let text = RichText::new(format!("■ {name}")).small().color(if is_on {
            *color
        } else {
            theme::EDGE
        });
        let label = ui.add(Button::new(text).small().frame(false)).accessible_name(*name);
        if label.on_hover_text("Click to mark these and jump to them, or not").clicked() {
            controls.push(Control::ToggleMarks(name));
        }
    }
}

/// The frame at the timeline's right end.
fn right_end<C: Commentator>(panels: &PanelContext<'_, C>) -> Frame {
    let step = HIDDEN_LENGTH_STEP_S * C::Game::TICK_RATE;
    match panels.display.hides_result {
        true => Frame((panels.player.furthest().0 + step / 5).next_multiple_of(step)),
        false => panels.player.replay().frames().max(Frame(1)),
    }
}

pub(super) fn show<C: Commentator>(
    ui: &mut Ui,
    panels: &PanelContext<'_, C>,
    controls: &mut Vec<Control>,
) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    // The right end is held during a drag, or seeking would change the scale under the pointer.
    let id = response.id.with("span");
    let held = ui.data(|data| data.get_temp(id)).filter(|_| {
        response.is_pointer_button_down_on() || response.drag_stopped() || response.clicked()
    });
    let span: Frame = held.unwrap_or(right_end(panels));
    ui.data_mut(|data| data.insert_temp(id, span));
    let x_of =
        |frame: Frame| rect.left() + rect.width() * (frame.0 as f32 / span.0 as f32).min(1.0);
    let frame_at = |x: f32| {
        Frame((((x - rect.left()) / rect.width()).clamp(0.0, 1.0) * span.0 as f32).round() as u32)
    };

    let painter = ui.painter();
    painter.rect_filled(rect, 3, theme::BACKDROP);
    painter.rect_filled(
        rect.with_max_x(x_of(panels.horizon())),
        3,
        theme::CARD.gamma_multiply(0.6),
    );
    painter.rect_filled(
        rect.with_max_x(x_of(panels.player.target())),
        3,
        theme::CARD.lerp_to_gamma(theme::ACCENT, 0.08),
    );
    paint_marks(ui, panels, rect, x_of);
    let x = x_of(panels.player.target());
    painter.vline(x, rect.y_range(), Stroke::new(2.0, theme::TEXT));
    painter.circle_filled(pos2(x, rect.bottom()), 4.0, theme::TEXT);

    if let Some(pointer) = response.interact_pointer_pos() {
        controls.push(Control::Seek(frame_at(pointer.x)));
    }
    let pointer = response.hover_pos().filter(|_| !response.dragged());
    let response = response.accessible_name("Timeline");
    if let Some(pointer) = pointer {
        response.on_hover_ui_at_pointer(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.strong(frame_at(pointer.x).clock(C::Game::TICK_RATE));
            let mut near: Vec<_> = marks(panels, panels.horizon())
                .filter(|it| (x_of(it.frame) - pointer.x).abs() <= 3.0)
                .collect();
            near.sort_by_key(|it| it.kind.role == Role::Feat);
            for mark in near.iter().take(MAX_LISTED) {
                ui.label(caption(panels, mark, 13.0));
            }
        });
    }
}

fn paint_marks<C: Commentator>(
    ui: &Ui,
    panels: &PanelContext<'_, C>,
    rect: Rect,
    x_of: impl Fn(Frame) -> f32,
) {
    let lanes: Vec<_> = marked_kinds::<C>().filter(|kind| kind.role != Role::Milestone).collect();
    let pitch = (HEIGHT - HEADER_HEIGHT - 2.0) / lanes.len().max(1) as f32;
    let (mut painted, mut free_from) = (BTreeSet::new(), rect.left());
    for mark in marks(panels, panels.horizon()) {
        let (x, lane) =
            (x_of(mark.frame).round(), lanes.iter().position(|&kind| kind == mark.kind));
        if !painted.insert((lane, x as i32)) {
            continue;
        }
        if let Some(lane) = lane {
            let middle = pos2(x, rect.top() + HEADER_HEIGHT + pitch * (lane as f32 + 0.5));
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
