//! The turning points and the advice, as text.

use egui::text::LayoutJob;
use egui::{
    Align, Button, FontId, Frame, Label, Layout, RichText, ScrollArea, Sense, TextFormat, Ui, vec2,
};
use gemlock_core::Seat;
use gemlock_core::review::{Advice, TurningPoint};
use gemlock_text::{escape, sentence};

use super::{ReviewChoice, ReviewContext, chart};
use crate::theme;

/// The height of the list of turning points, with one line for each.
pub(super) const TURNING_POINTS_HEIGHT: f32 = 116.0;
const TEXT_SIZE: f32 = 13.0;
const MAX_NAME_CHARS: usize = 16;

/// How far the advice for the selected seat has come.
pub(super) enum Status {
    Pending,
    Complete,
    /// The review has stopped early, for this reason.
    Stopped(String),
}

/// `is_tall` gives each turning point two lines.
pub(super) fn show_turning_points(
    ui: &mut Ui,
    context: &ReviewContext<'_>,
    is_tall: bool,
) -> Option<ReviewChoice> {
    ui.label(theme::caption("Turning points"));
    let points = context.review.turning_points.iter().filter(|it| it.frame <= context.horizon);
    if points.clone().next().is_none() {
        ui.weak("None so far: the chances have moved only little by little.");
    }
    let mut choice = None;
    for (index, point) in points.enumerate() {
        let row = ui.horizontal_top(|ui| {
            let (marker, _) = ui.allocate_exact_size(vec2(15.0, 15.0), Sense::hover());
            chart::paint_marker(ui, marker.center(), index);
            let mut job = describe(context, point, is_tall);
            job.wrap.max_width = ui.available_width();
            job.wrap.max_rows = if is_tall { 2 } else { 1 };
            job.wrap.break_anywhere = true;
            ui.add(Label::new(ui.painter().layout_job(job)).sense(Sense::click()))
        });
        if row.inner.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            choice = Some(ReviewChoice::Seek(point.start, Some(point.seat)));
        }
        ui.add_space(if is_tall { 4.0 } else { 0.0 });
    }
    choice
}

fn describe(context: &ReviewContext<'_>, point: &TurningPoint, is_tall: bool) -> LayoutJob {
    let TurningPoint { chapter, seat, before, after, text, .. } = point;
    let name = context.names[seat.index()].chars().take(MAX_NAME_CHARS).collect();
    let parts = [
        (sentence(&format!("{} {chapter}  ", context.review.chapter_name)), theme::MUTED),
        (name, theme::player(context.lineup, *seat)),
        (format!("  {before} ➡ {after}"), if after < before { theme::DANGER } else { theme::GOOD }),
        (format!("{}{}", if is_tall { "\n" } else { "  " }, escape(text)), theme::TEXT),
    ];
    let mut job = LayoutJob::default();
    for (text, color) in parts {
        job.append(&text, 0.0, TextFormat::simple(FontId::proportional(TEXT_SIZE), color));
    }
    job
}

/// Returns the seat that was picked.
pub(super) fn show_seat_picker(ui: &mut Ui, context: &ReviewContext<'_>) -> Option<Seat> {
    let mut picked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(8.0, 1.0);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.label(theme::caption("Advice for"));
        if context.names.len() == 1 {
            return drop(ui.label(context.name(context.seat)));
        }
        let button = Button::new(context.name(context.seat)).right_text("⏷");
        egui::Popup::menu(&ui.add(button).accessible_name("Whose advice")).show(|ui| {
            for seat in Seat::all(context.names.len()) {
                let button = ui.button(context.name(seat));
                if button.accessible_name(format!("Advise seat {seat}")).clicked() {
                    picked = Some(seat);
                }
            }
        });
    });
    picked
}

/// The chapter and what the advice achieves there, such as `Wave 12: saves 9 of 14 lives`.
pub(crate) fn advice_heading(chapter_name: &str, advice: &Advice) -> RichText {
    let text = format!("{chapter_name} {}: {}", advice.chapter, advice.claim());
    RichText::new(sentence(&text)).color(theme::GOOD)
}

pub(super) fn show_advice(
    ui: &mut Ui,
    context: &ReviewContext<'_>,
    status: &Status,
) -> Option<ReviewChoice> {
    let own = context.review.advice.iter().filter(|advice| advice.seat == context.seat);
    let mut pieces: Vec<_> = own.filter(|advice| advice.recorded_end <= context.horizon).collect();
    pieces.sort_by_key(|advice| std::cmp::Reverse(advice.lives_lost));
    let mut choice = None;
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    ScrollArea::vertical().id_salt(("advice", context.seat.0)).auto_shrink(false).show(ui, |ui| {
        for advice in &pieces {
            let card = Frame::new().fill(theme::CARD.gamma_multiply(0.6)).corner_radius(4);
            let card = card.inner_margin(vec2(8.0, 5.0));
            choice = card.show(ui, |ui| show_piece(ui, context, advice)).inner.or(choice.take());
        }
        match status {
            Status::Pending => drop(ui.weak("Trying other ways to play…")),
            Status::Stopped(reason) => {
                ui.colored_label(theme::WARNING, format!("The review stops early. {reason}."));
            }
            Status::Complete if pieces.is_empty() => {
                ui.weak("The coach has found nothing that would have saved a life.");
            }
            Status::Complete => {}
        }
    });
    choice
}

fn show_piece(ui: &mut Ui, context: &ReviewContext<'_>, advice: &Advice) -> Option<ReviewChoice> {
    let mut choice = None;
    let chapter = format!("{} {}", context.review.chapter_name, advice.chapter);
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(8.0, 2.0);
        ui.label(advice_heading(context.review.chapter_name, advice));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if context.can_take_over {
                let take =
                    ui.button("Take over").accessible_name(format!("Take over at {chapter}"));
                if take.on_hover_text(format!("Play on from the start of {chapter}")).clicked() {
                    choice = Some(ReviewChoice::TakeOver(advice.clone()));
                }
            }
            let watch = ui.button("▶ Watch").accessible_name(format!("Watch {chapter} as advised"));
            if watch.on_hover_text("See it played out").clicked() {
                choice = Some(ReviewChoice::Watch(advice.clone()));
            }
        });
    });
    ui.label(RichText::new(escape(&advice.text)).size(TEXT_SIZE));
    choice
}
