//! Panels, dialogs, buttons, meters and tooltips in a page's style.

use std::fmt::Display;

use egui::{
    Align, Button, Color32, CursorIcon, Label, Layout, ProgressBar, Response, RichText, Sense,
    StrokeKind, Ui, UiBuilder,
};
use gemlock_renderer::{Color, Rect, Vec2};

use super::text::{badge, bold};
use super::{PAGE, rect};
use crate::theme::{self, color32};

/// The space between a panel's border and its contents.
const PANEL_MARGIN: f32 = 20.0;

/// A `Ui` in a rectangle of the page, whose contents run from the top down and are aligned by `align`.
pub fn region(ui: &mut Ui, place: Rect, align: Align) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect(place)).layout(Layout::top_down(align)))
}

/// Paints a panel, and returns a `Ui` for its contents, which are centred.
pub fn panel(ui: &mut Ui, place: Rect) -> Ui {
    let (fill, stroke) = (ui.visuals().window_fill, ui.visuals().window_stroke);
    ui.painter().rect(rect(place), 10, fill, stroke, StrokeKind::Inside);
    region(ui, place.inset(PANEL_MARGIN), Align::Center)
}

/// Dims and blocks the page so far, and opens a panel in its centre. Also returns whether the page
/// was clicked outside that panel. Unlike `egui::Modal`, it leaves the window's own controls usable.
pub fn dialog(ui: &mut Ui, size: Vec2) -> (Ui, bool) {
    let place = Rect::around(PAGE.center(), size);
    let [outside, _inside] = [("outside", PAGE), ("dialog", place)].map(|(name, area)| {
        ui.interact(rect(area), ui.scope_id().with(name), Sense::CLICK | Sense::DRAG)
    });
    ui.painter().rect_filled(rect(PAGE), 0, Color32::from_black_alpha(200));
    (panel(ui, place), outside.clicked())
}

/// A `Ui` whose contents run upwards from the bottom of `ui`.
pub fn footer(ui: &mut Ui) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(ui.max_rect()).layout(Layout::bottom_up(Align::Center)))
}

/// Makes a rectangle of the page clickable and draggable, such as a cell of the world under it.
pub fn hotspot(ui: &Ui, place: Rect) -> Response {
    let id =
        ui.layer_id().id.with([place.min, place.max].map(|at| at.to_array().map(f32::to_bits)));
    ui.interact(rect(place), id, Sense::CLICK | Sense::DRAG)
        .on_hover_cursor(CursorIcon::PointingHand)
}

/// Adds a button that fills the available width, and returns whether it was clicked. With a
/// `refusal` it is greyed out and shows that as its tooltip. It can still be clicked, so that the
/// game can answer with its own message.
pub fn button(
    ui: &mut Ui,
    label: impl ToString,
    height: f32,
    refusal: Option<&dyn Display>,
) -> bool {
    let visuals = ui.visuals();
    let mut label = button_text(label, (0.48 * height).min(19.0));
    let grey = visuals.window_fill.lerp_to_gamma(Color32::WHITE, 0.1);
    if refusal.is_some() {
        label = label.color(visuals.weak_text_color());
    }
    let (button, size) = (Button::new(label).truncate(), [ui.available_width(), height]);
    match refusal {
        Some(reason) => tooltip(ui.add_sized(size, button.fill(grey)), || reason.to_string()),
        None => ui.add_sized(size, button),
    }
    .clicked()
}

/// Adds one of a row of buttons that switch between screens.
pub fn tab(ui: &mut Ui, label: impl ToString, width: f32, is_open: bool) -> Response {
    let tab = |ui: &mut Ui| {
        let visuals = ui.visuals_mut();
        let (panel, text) = (visuals.window_fill, visuals.text_color());
        let egui::style::Widgets { inactive, hovered, active, .. } = &mut visuals.widgets;
        for (widget, light) in [(inactive, 0.08), (hovered, 0.2), (active, 0.3)] {
            if !is_open {
                widget.weak_bg_fill = panel.lerp_to_gamma(Color32::WHITE, light);
                widget.fg_stroke.color = text;
            }
        }
        ui.add_sized([width, 36.0], Button::new(button_text(label, 16.0)))
    };
    ui.scope(tab).inner
}

/// Bold text in the colour that the button's style gives it.
fn button_text(label: impl ToString, size: f32) -> RichText {
    bold(label, size, Color::WHITE).color(Color32::PLACEHOLDER)
}

/// Adds a bar across the available width, filled by `share` (0 to 1).
pub fn meter(ui: &mut Ui, height: f32, share: f32, color: Color) -> Response {
    // A progress bar always shows the round end of its fill, even when it is empty.
    let fill = if share > 0.0 { color32(color) } else { Color32::TRANSPARENT };
    let bar = ProgressBar::new(share).desired_width(ui.available_width()).desired_height(height);
    ui.add(bar.fill(fill))
}

/// Adds a line with one text at each end. The left one is truncated if both do not fit.
pub fn row(ui: &mut Ui, left: RichText, right: RichText) -> Response {
    let sides = |ui: &mut Ui| {
        ui.label(right);
        let rest = Layout::left_to_right(Align::Center);
        ui.with_layout(rest, |ui| ui.add(Label::new(left).truncate()));
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), sides)).response
}

/// Shows a message at the bottom of the page.
pub fn toast(ui: &mut Ui, message: impl ToString, color: Color) {
    let at = egui::pos2(PAGE.center().x, PAGE.max.y - 44.0);
    badge(ui, at, bold(message, 18.0, Color::WHITE), color.darken(0.45));
}

/// Gives a widget a tooltip. If the text has several lines, the first is its title.
pub fn tooltip(response: Response, text: impl FnOnce() -> String) -> Response {
    response.on_hover_ui(|ui| {
        let text = text();
        match text.split_once('\n') {
            Some((title, body)) => theme::section(ui, title, body),
            None => _ = ui.label(text),
        }
    })
}
