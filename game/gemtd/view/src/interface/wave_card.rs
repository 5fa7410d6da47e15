//! The card that says what the latest wave cost, and what the subject's attacks achieved.

use egui::text::LayoutJob;
use egui::{Align2, Area, FontId, Id, Label, Order, Rect, RichText, TextFormat, Ui, vec2};
use gemlock_viewer::{Focus, Keys, theme};

use crate::actions;
use crate::context::SeatContext;
use crate::icons::{self, Resource};
use crate::state::{Intent, UiState};
use crate::wave_summary::{self, Line, Symbol};

const WIDTH: f32 = 320.0;
const ICON_SIZE: f32 = 15.0;
const HEADER_HEIGHT: f32 = 36.0;

/// In less height, as above one of the viewer's drawers, the card would hide the board that is watched.
const LEAST_ROOM: f32 = 400.0;

/// The card is this faint while the player builds under it.
const FADED_OPACITY: f32 = 0.12;

/// Clicks pass through the card, except those on the button that closes it.
pub(super) fn show(
    ui: &Ui,
    free_area: Rect,
    keys: &Keys,
    cx: &SeatContext<'_>,
    state: &mut UiState,
) {
    let is_wanted = cx.is_own
        || state.camera().focus() == Focus::Seat(cx.seat) && free_area.height() >= LEAST_ROOM;
    let Some(report) = cx.report().filter(|_| is_wanted && state.wave_card().is_open()) else {
        return;
    };
    let (suffered, achieved) =
        (wave_summary::suffered(cx, report), wave_summary::achieved(cx, report.wave));
    let id = Id::unique("wave card");
    let body =
        ui.memory(|memory| memory.area_rect(id)).map(|it| it.with_min_y(it.top() + HEADER_HEIGHT));
    let is_in_the_way = state.path().site().is_some()
        && body
            .zip(ui.input(|input| input.pointer.hover_pos()))
            .is_some_and(|(body, at)| body.contains(at));

    let area = Area::new(id).interactable(false).pivot(Align2::RIGHT_BOTTOM);
    let shown = area.fixed_pos(free_area.right_bottom() - vec2(8.0, 8.0)).show(ui.ctx(), |ui| {
        ui.multiply_opacity(if is_in_the_way { FADED_OPACITY } else { 1.0 });
        theme::card().inner_margin(8).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing = vec2(5.0, 2.0);
            ui.spacing_mut().interact_size.y = 16.0;
            let (headline, color) = wave_summary::headline(report);
            ui.label(RichText::new(headline).size(16.0).color(color));
            ui.add_space(2.0);
            for line in &suffered {
                show_line(ui, line);
            }
            if !achieved.is_empty() {
                ui.add_space(3.0);
                ui.label(theme::caption(if cx.is_own { "Your attacks" } else { "Attacks" }));
            }
            for line in &achieved {
                show_line(ui, line);
            }
        });
    });

    let corner = Area::new(id.with("close")).order(Order::Foreground).pivot(Align2::RIGHT_TOP);
    let corner = corner.fixed_pos(shown.response.rect.right_top() + vec2(-5.0, 6.0));
    let close = corner.movable(false).show(ui.ctx(), |ui| {
        let tooltip = keys.titled("Close, or open again", &actions::WAVE_CARD);
        ui.small_button("×").accessible_name("Close the wave card").on_hover_text(tooltip)
    });
    if close.inner.clicked() {
        state.apply(cx, Intent::ToggleWaveCard);
    }
}

fn show_line(ui: &mut Ui, line: &Line<'_>) {
    ui.horizontal_top(|ui| {
        ui.add(match line.symbol {
            Symbol::Creep(kind) => icons::creep(ui, kind, ICON_SIZE),
            Symbol::Hex(hex) => icons::hex(ui, hex, ICON_SIZE),
            Symbol::Lives => icons::resource(ui, Resource::Lives, ICON_SIZE),
        });
        let format = |color| TextFormat::simple(FontId::proportional(12.5), color);
        let mut job = LayoutJob::default();
        job.append(&format!("{}: ", line.heading), 0.0, format(line.color));
        job.append(&line.detail, 0.0, format(theme::TEXT));
        ui.add(Label::new(job).wrap());
    });
}
