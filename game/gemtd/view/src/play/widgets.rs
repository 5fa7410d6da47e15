//! The pieces that the panels are made of.

use std::f32::consts::TAU;

use egui::{
    Align2, Color32, FontId, Image, Rect, RectAlign, Response, RichText, Sense, StrokeKind, Ui,
    WidgetInfo, vec2,
};
use gemlock_core::Choice;
use gemlock_gemtd::ruleset::{CreepKind, Rules};
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Gem, Hex, Stats};
use gemlock_renderer::{Color, Layer, Shape, Vec2};
use gemlock_viewer::{icon, theme};

use super::descriptions;
use crate::format::abbreviated;
use crate::hud::icon::Icon;
use crate::playfield::{creep, gem};

pub(super) fn ink(color: Color) -> Color32 {
    Color32::from_rgb(color.r, color.g, color.b)
}

pub(super) fn gem_icon(ui: &Ui, kind: Gem, size: f32) -> Image<'static> {
    icon(ui.ctx(), ("gem", kind.index()), size, |layer| {
        layer.draw(gem::stone(kind, Vec2::ZERO, 0.78))
    })
}

pub(super) fn tower_icon(ui: &Ui, rules: &Rules, tower: &Tower, size: f32) -> Image<'static> {
    let Color { r, g, b, .. } = gem::tower_color(rules, tower);
    let key =
        ("tower", tower.gem.get().index(), tower.quality.get().index(), tower.special, [r, g, b]);
    icon(ui.ctx(), key, size, |layer| {
        let (tower, size) = (
            Tower { disabled: false.into(), ..*tower },
            if tower.special > 0 { 1.15 } else { 1.8 },
        );
        gem::draw_plinth(layer, tower.quality.get(), Vec2::ZERO, 2.0);
        gem::draw(layer, rules, &tower, Vec2::ZERO, size);
    })
}

pub(super) fn creep_icon(ui: &Ui, kind: &CreepKind, size: f32) -> Image<'static> {
    let traits =
        [kind.flying, kind.boss, kind.summon.is_some(), kind.siege.is_some(), kind.theft.is_some()];
    let key = ("creep", kind.armour_type.index(), kind.speed_percent.get(), traits);
    icon(ui.ctx(), key, size, |layer| {
        creep::draw_body(
            layer,
            kind,
            creep::Pose { at: Vec2::ZERO, heading: Vec2::Y, radius: 0.52, stride: 0.0 },
        );
    })
}

pub(super) fn resource_icon(ui: &Ui, resource: Icon, size: f32) -> Image<'static> {
    icon(ui.ctx(), ("resource", resource), size, |layer| resource.draw(layer, Vec2::ZERO, 0.85))
}

pub(super) fn hex_icon(ui: &Ui, hex: Hex, size: f32) -> Image<'static> {
    icon(ui.ctx(), ("hex", hex.index()), size, |layer| draw_hex(layer, hex))
}

fn draw_hex(layer: &mut Layer<'_>, hex: Hex) {
    let (color, at) = (crate::palette::hex(hex), gemlock_renderer::vec2);
    let line = |from, to| Shape::line(from, to, 0.24);
    let shapes = match hex {
        Hex::Haste => [-0.35, 0.35]
            .map(|x| Shape::polygon(at(x - 0.1, 0.0), 0.6, 3).rotated(TAU / 4.0))
            .to_vec(),
        Hex::Slow => vec![
            Shape::ring(Vec2::ZERO, 0.7, 0.18),
            line(Vec2::ZERO, at(0.0, -0.35)),
            line(Vec2::ZERO, at(0.28, 0.14)),
        ],
        Hex::Harden => vec![Shape::polygon(Vec2::ZERO, 0.88, 5).flat_top().stretched(0.88, 1.0)],
        Hex::Jam => {
            vec![Shape::ring(Vec2::ZERO, 0.68, 0.22), line(at(-0.45, -0.45), at(0.45, 0.45))]
        }
        Hex::Mend => {
            [Vec2::X, Vec2::Y].map(|arm| Shape::line(arm * -0.55, arm * 0.55, 0.45)).to_vec()
        }
        Hex::Famine => vec![
            Shape::arc(at(0.0, -0.2), 0.7, 0.22, TAU / 4.0, TAU / 2.0),
            line(at(-0.7, -0.2), at(0.7, -0.2)),
        ],
    };
    shapes.into_iter().for_each(|shape| layer.draw(shape.fill(color)));
}

pub(super) fn tower_heading(ui: &mut Ui, rules: &Rules, tower: &Tower, stats: &Stats) {
    ui.horizontal(|ui| {
        ui.add(tower_icon(ui, rules, tower, 38.0));
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let color = ink(gem::tower_color(rules, tower).lighten(0.45));
            ui.label(RichText::new(descriptions::tower_name(rules, tower)).size(16.0).color(color));
            ui.weak(format!(
                "{} {} damage a second",
                abbreviated(descriptions::damage_per_second(stats)),
                stats.damage_type
            ))
            .on_hover_text("Against one creep with no armour, with auras and criticals.");
        });
    });
}

/// A surface that the caller paints on. It is dim if pressing it would be refused, and can be
/// pressed all the same, so that the player learns why.
pub(super) struct Plate {
    pub(super) response: Response,
    painter: egui::Painter,
}

impl Plate {
    pub(super) fn new(
        ui: &mut Ui,
        name: &str,
        size: egui::Vec2,
        is_open: bool,
        is_chosen: bool,
    ) -> Self {
        let (response, mut painter) =
            (ui.allocate_response(size, Sense::CLICK), ui.painter().clone());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, name));
        let visuals = ui.style().interact(&response);
        // An outline on every plate would double what there is to tessellate.
        let edge = match (is_chosen, response.hovered()) {
            (true, _) => (1.0, theme::ACCENT).into(),
            (_, true) => visuals.bg_stroke,
            _ => egui::Stroke::NONE,
        };
        painter.multiply_opacity(if is_open { 1.0 } else { 0.6 });
        painter.rect(response.rect, 2, visuals.bg_fill, edge, StrokeKind::Inside);
        Self { response, painter }
    }

    /// One that only shows something, and has no background.
    pub(super) fn bare(ui: &mut Ui, name: &str, size: egui::Vec2) -> Self {
        let response = ui.allocate_response(size, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, name));
        Self { response, painter: ui.painter().clone() }
    }

    /// Writes at an offset from the corner or the side that the text is aligned to.
    pub(super) fn text(
        &self,
        align: Align2,
        offset: [f32; 2],
        text: impl ToString,
        size: f32,
        color: Color32,
    ) -> Rect {
        let at = align.pos_in_rect(&self.response.rect) + offset.into();
        self.painter.text(at, align, text, FontId::proportional(size), color)
    }

    pub(super) fn image(&self, align: Align2, offset: [f32; 2], image: &Image<'_>) {
        let size = image.size().unwrap_or_default();
        let rect = align.align_size_within_rect(size, self.response.rect).translate(offset.into());
        if let egui::ImageSource::Texture(texture) = image.source(self.painter.ctx()) {
            let rect =
                egui::emath::GuiRounding::round_to_pixels(rect, self.painter.pixels_per_point());
            // On a layer of their own, all icons make one mesh, and so does all text.
            let layer =
                egui::LayerId::new(egui::Order::Background, egui::Id::unique("icons on plates"));
            self.painter.clone().with_layer_id(layer).image(
                texture.id,
                rect,
                image.image_options().uv,
                Color32::WHITE,
            );
        }
    }

    /// Writes from the top left, in as many lines as it takes.
    pub(super) fn paragraph(&self, offset: [f32; 2], text: String, size: f32, color: Color32) {
        let rect = self.response.rect;
        let galley = self.painter.layout(
            text,
            FontId::proportional(size),
            color,
            rect.width() - 2.0 * offset[0],
        );
        self.painter.galley(rect.min + offset.into(), galley, color);
    }

    /// A bar along the bottom edge.
    pub(super) fn gauge(&self, share: f32, color: Color32) {
        let rect = self.response.rect.shrink2(vec2(4.0, 2.0));
        let size = vec2(rect.width() * share.clamp(0.0, 1.0), 2.0);
        self.painter.rect_filled(Align2::LEFT_BOTTOM.align_size_within_rect(size, rect), 0, color);
    }

    /// Writes from the left, and cuts the text short at `width`.
    pub(super) fn clipped_text(
        &self,
        offset: [f32; 2],
        text: &str,
        size: f32,
        color: Color32,
        width: f32,
    ) {
        let mut job = egui::text::LayoutJob::simple_singleline(
            text.to_owned(),
            FontId::proportional(size),
            color,
        );
        job.wrap = egui::text::TextWrapping::truncate_at_width(width);
        let galley = self.painter.layout_job(job);
        let at =
            self.response.rect.left_center() + vec2(offset[0], offset[1] - galley.size().y / 2.0);
        self.painter.galley(at, galley, color);
    }

    /// Gives it a tooltip, with the reason for a refusal last. Returns whether it was clicked.
    pub(super) fn explained(
        self,
        refusal: Option<impl ToString>,
        explain: impl FnOnce(&mut Ui),
    ) -> bool {
        if !self.response.hovered() {
            return self.response.clicked();
        }
        let tooltip = |ui: &mut Ui| {
            explain(ui);
            refusal.inspect(|refusal| drop(ui.colored_label(theme::DANGER, refusal.to_string())));
        };
        // Beside an upright panel, it hides none of the others.
        let (response, panel) = (&self.response, self.painter.clip_rect());
        let is_left = panel.center().x < response.ctx.content_rect().center().x;
        let mut popup = egui::Tooltip::for_enabled(response).gap(14.0);
        if panel.height() > panel.width() {
            popup.popup = (popup
                .popup
                .anchor(Rect::from_x_y_ranges(panel.x_range(), response.rect.y_range())))
            .align(if is_left { RectAlign::RIGHT_START } else { RectAlign::LEFT_START });
        }
        popup.show(tooltip);
        response.clicked()
    }
}

/// The first line of a tooltip.
pub(super) fn topic(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(15.0).color(theme::ACCENT));
}
