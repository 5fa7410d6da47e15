//! The widget that most panels are made of.

use egui::{
    Align2, Color32, FontId, Image, Rect, RectAlign, Response, Sense, StrokeKind, Ui, WidgetInfo,
    vec2,
};
use gemlock_gemtd::Refusal;
use gemlock_viewer::theme;

/// A clickable rectangle that the caller paints on. An unavailable card is dimmed but still takes
/// clicks, so that the player is told why the action is refused.
pub(super) struct Card {
    response: Response,
    painter: egui::Painter,
}

impl Card {
    /// `name` is its label for screen readers and tests.
    pub(super) fn new(
        ui: &mut Ui,
        name: &str,
        size: egui::Vec2,
        is_available: bool,
        is_selected: bool,
    ) -> Self {
        let (response, mut painter) =
            (ui.allocate_response(size, Sense::CLICK), ui.painter().clone());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, name));
        let visuals = ui.style().interact(&response);
        // An outline on every card would double what there is to tessellate.
        let edge = match (is_selected, response.hovered()) {
            (true, _) => (1.0, theme::ACCENT).into(),
            (_, true) => visuals.bg_stroke,
            _ => egui::Stroke::NONE,
        };
        painter.multiply_opacity(if is_available { 1.0 } else { 0.6 });
        painter.rect(response.rect, 2, visuals.bg_fill, edge, StrokeKind::Inside);
        Self { response, painter }
    }

    /// A card with no background, which takes no clicks.
    pub(super) fn plain(ui: &mut Ui, name: &str, size: egui::Vec2) -> Self {
        let response = ui.allocate_response(size, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, name));
        Self { response, painter: ui.painter().clone() }
    }

    /// Paints text at an offset from the corner or side that it is aligned to.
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
            // With the icons on their own layer, egui batches them into one mesh and text into another.
            let layer =
                egui::LayerId::new(egui::Order::Background, egui::Id::unique("icons on cards"));
            self.painter.clone().with_layer_id(layer).image(
                texture.id,
                rect,
                image.image_options().uv,
                Color32::WHITE,
            );
        }
    }

    /// Paints wrapped text from the top left.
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

    /// A dot in the corner, which says that something here is waiting to be used.
    pub(super) fn badge(&self) {
        let corner = self.response.rect.right_top() + vec2(-4.0, 4.0);
        self.painter.circle_filled(corner, 4.0, theme::GOOD);
    }

    /// A bar along the bottom edge.
    pub(super) fn progress_bar(&self, fraction: f32, color: Color32) {
        let rect = self.response.rect.shrink2(vec2(4.0, 2.0));
        let size = vec2(rect.width() * fraction.clamp(0.0, 1.0), 2.0);
        self.painter.rect_filled(Align2::LEFT_BOTTOM.align_size_within_rect(size, rect), 0, color);
    }

    /// Paints text at an offset from the middle of the left side, truncated to `width`.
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

    pub(super) fn rect(&self) -> Rect {
        self.response.rect
    }

    pub(super) fn into_response(self) -> Response {
        self.response
    }

    pub(super) fn tooltip(self, add_contents: impl FnOnce(&mut Ui)) -> Response {
        self.tooltip_with_refusal(None, add_contents)
    }

    /// A tooltip that ends with the reason why a click would be refused, if it would.
    pub(super) fn tooltip_with_refusal(
        self,
        refusal: Option<Refusal>,
        add_contents: impl FnOnce(&mut Ui),
    ) -> Response {
        if !self.response.hovered() {
            return self.response;
        }
        let tooltip = |ui: &mut Ui| {
            add_contents(ui);
            if let Some(refusal) = refusal {
                ui.colored_label(theme::DANGER, refusal.to_string());
            }
        };
        // In a side panel, open the tooltip beside the panel, so that it covers no other card.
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
        self.response
    }
}
