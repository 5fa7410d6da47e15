//! Text on a page: any size, optionally bold, and sharp at any scale.

use std::sync::Arc;

use egui::emath::TSTransform;
use egui::epaint::TextShape;
use egui::layers::ShapeIdx;
use egui::{Align2, Label, Pos2, RichText, Shape, TextStyle, TextWrapMode, Ui, WidgetText};
use gemlock_renderer::{Color, vec2};

use super::point;
use crate::art::floating_pose;
use crate::theme::color32;

/// How much bold text is widened, as a share of its size.
const BOLD_EMS: f32 = 0.045;

/// Text of a size and colour.
pub fn text(text: impl ToString, size: f32, color: Color) -> RichText {
    RichText::new(text.to_string()).size(size).color(color32(color))
}

/// Bold text. egui's font has one weight, so the page paints text that has extra letter spacing
/// twice, that far apart.
pub fn bold(content: impl ToString, size: f32, color: Color) -> RichText {
    text(content, size, color).extra_letter_spacing(BOLD_EMS * size)
}

/// Adds a one-line label centred on `at`, outside the layout's flow. Returns its rectangle.
pub fn label_at(ui: &mut Ui, at: Pos2, text: RichText) -> egui::Rect {
    let galley =
        WidgetText::from(text).into_galley(ui, Some(TextWrapMode::Extend), 0.0, TextStyle::Body);
    let rect = Align2::CENTER_CENTER.anchor_size(at, galley.size());
    ui.place(rect, Label::new(galley));
    rect
}

/// Like [`label_at`], on a rounded background that keeps the text legible over the world.
pub fn badge(ui: &mut Ui, at: Pos2, text: RichText, fill: Color) {
    let background = ui.painter().add(Shape::Noop);
    let rect = label_at(ui, at, text);
    let rect = rect.expand2(egui::vec2(0.55, 0.16) * rect.height());
    ui.painter().set(background, Shape::rect_filled(rect, rect.height() / 2.0, color32(fill)));
}

/// Adds text that rises from `at` and fades as `age` goes from 0 to 1.
pub fn floating_text(ui: &mut Ui, at: Pos2, text: &str, size: f32, color: Color, age: f32) {
    let (at, opacity) = floating_pose(vec2(at.x, at.y), size, age);
    let text = bold(text, size, color.alpha(opacity));
    badge(ui, point(at), text, Color::BLACK.alpha(0.6 * opacity));
}

/// Goes over the text that the page has painted, to sharpen it and to thicken what is [`bold`].
pub(super) fn finish(page: &Ui, scale: f32) {
    let mut texts = Vec::new();
    page.ctx().graphics_mut(|layers| {
        for (index, entry) in layers.entry(page.layer_id()).all_entries().enumerate() {
            if let Shape::Text(text) = &entry.shape {
                texts.push((ShapeIdx(index), entry.clip_rect, text.clone()));
            }
        }
    });
    let pixel = (scale * page.pixels_per_point()).recip();
    for (index, clip, mut text) in texts {
        let sections = &text.galley.job.sections;
        let widening = sections.first().map_or(0.0, |first| first.format.extra_letter_spacing);
        if (scale - 1.0).abs() > 0.001 {
            rasterise_at(page, &mut text, scale);
        }
        // egui snaps text to whole pixels, so copies are a pixel apart.
        let copies = if widening > 0.0 { (widening / pixel).round().clamp(1.0, 8.0) } else { 0.0 };
        let copy = |step: u8| {
            let pos = text.pos + egui::vec2(f32::from(step) * pixel, 0.0);
            Shape::Text(TextShape { pos, ..text.clone() })
        };
        let shape = Shape::Vec((0..=copies as u8).map(copy).collect());
        page.ctx().graphics_mut(|layers| layers.entry(page.layer_id()).set(index, clip, shape));
    }
}

/// A layer's transform stretches glyphs as images, which blurs them. So this lays the text out again
/// at its size on screen, and shrinks it by as much as the transform will enlarge it.
fn rasterise_at(ui: &Ui, text: &mut TextShape, scale: f32) {
    let mut job = Arc::unwrap_or_clone(text.galley.job.clone());
    let is_whole_line = text.galley.rows.len() == 1 && !text.galley.elided;
    job.wrap.max_width = if is_whole_line { f32::INFINITY } else { job.wrap.max_width * scale };
    for section in &mut job.sections {
        section.format.font_id.size *= scale;
        section.format.extra_letter_spacing *= scale;
    }
    let pos = text.pos;
    text.galley = ui.painter().layout_job(job);
    text.transform(TSTransform::from_scaling(scale.recip()));
    text.pos = pos;
}
