//! World art in a page's panels, as [`icon`]s.

use std::hash::Hash;

use egui::{Image, Pos2, Response, Sense, Ui};
use gemlock_renderer::{Color, Layer, Vec2, vec2};

use super::point;
use crate::art::{DrawArt, Drawing, spark, spark_poses};
use crate::icon;
use crate::theme::color32;

/// A drawing's image is this much larger than its nominal radius, since outlines reach beyond that.
const DRAWING_PADDING: f32 = 1.25;

/// An [`icon`] `size` page units across, with as many pixels as it covers on screen.
pub fn image(
    ui: &Ui,
    key: impl Hash,
    size: f32,
    draw: impl FnOnce(&mut Layer<'_>),
) -> Image<'static> {
    let scale = ui.ctx().layer_transform_to_global(ui.layer_id()).map_or(1.0, |it| it.scaling);
    icon(ui.ctx(), key, size * scale, draw).fit_to_exact_size([size; 2].into())
}

/// The image of a drawing, with its colours mixed `amount` (0 to 1) of the way to `tint`.
pub fn drawing_image(
    ui: &Ui,
    drawing: Drawing,
    radius: f32,
    tint: Color,
    amount: f32,
) -> Image<'static> {
    // Each amount is an icon of its own, so an animated tint goes in tenths.
    let tenths = (amount * 10.0).round();
    image(ui, (drawing, tint, tenths as u8), 2.0 * radius * DRAWING_PADDING, |layer| {
        layer.tinted_drawing(drawing, Vec2::ZERO, DRAWING_PADDING.recip(), tint, tenths / 10.0);
    })
}

/// Paints an image centred on `at`, at `zoom` times its size, outside the layout's flow.
pub fn paint_image(ui: &Ui, image: Image<'_>, at: Pos2, zoom: f32) {
    let size = image.calc_size(egui::Vec2::INFINITY, None) * zoom;
    image.paint_at(ui, egui::Rect::from_center_size(at, size));
}

/// Paints a drawing centred on `at`, outside the layout's flow.
pub fn paint_drawing(ui: &Ui, drawing: Drawing, at: Pos2, radius: f32) {
    paint_image(ui, drawing_image(ui, drawing, radius, Color::BLACK, 0.0), at, 1.0);
}

/// Adds a drawing as a widget, twice `radius` across.
pub fn drawing(ui: &mut Ui, drawing: Drawing, radius: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size([2.0 * radius; 2].into(), Sense::hover());
    paint_drawing(ui, drawing, rect.center(), radius);
    response
}

/// Paints [`DrawArt::sparks`] over the panels.
pub fn paint_sparks(ui: &Ui, at: Pos2, reach: f32, color: Color, age: f32) {
    const RADIUS: f32 = 24.0;
    let star = image(ui, "spark", 2.0 * RADIUS, |layer| {
        layer.draw(spark(Vec2::ZERO, 1.0).fill(Color::WHITE));
    });
    for (center, radius) in spark_poses(vec2(at.x, at.y), reach, age) {
        paint_image(ui, star.clone().tint(color32(color)), point(center), radius / RADIUS);
    }
}
