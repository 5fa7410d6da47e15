//! Labels over the boards. They go through egui, which has the system's fonts for names.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Painter, Pos2, Ui, pos2};
use gemlock_core::Seat;
use gemlock_gemtd::board;
use gemlock_renderer::{Rect, Vec2, vec2};
use gemlock_viewer::theme;

use crate::context::SeatContext;

const MAX_NAME_CHARS: usize = 18;

/// Paints labels, keeping them inside the area that the panels leave free.
pub(crate) struct BoardLabels {
    painter: Painter,
    free_area: egui::Rect,
}

impl BoardLabels {
    pub(crate) fn new(ui: &Ui, free_area: egui::Rect) -> Self {
        Self { painter: ui.painter().with_clip_rect(free_area), free_area }
    }

    /// Paints `text` above the pixel `at`, truncated to `max_width_px`.
    pub(crate) fn show(&self, at: Vec2, text: String, color: Color32, max_width_px: f32) {
        let mut job = LayoutJob::simple_singleline(text, FontId::proportional(14.0), color);
        job.wrap = TextWrapping::truncate_at_width(max_width_px / self.painter.pixels_per_point());
        let galley = self.painter.layout_job(job);
        let rect = Align2::CENTER_BOTTOM.anchor_size(self.to_point(at), galley.size());
        let rect = rect.expand2(egui::vec2(6.0, 2.0));
        let rect = rect.translate(self.free_area.clamp(rect.max) - rect.max);
        let rect = rect.translate(self.free_area.clamp(rect.min) - rect.min);
        self.painter.rect_filled(rect, 4, theme::BACKDROP.gamma_multiply(0.9));
        self.painter.galley(rect.center() - galley.size() / 2.0, galley, color);
    }

    /// Paints a player's name and lives above their board, if its top is in view.
    pub(crate) fn show_name(
        &self,
        cx: &SeatContext<'_>,
        seat: Seat,
        pixels: Rect,
        max_width_px: f32,
    ) {
        let name: String = cx.name(seat).chars().take(MAX_NAME_CHARS).collect();
        let text = match board(cx.world, seat).player.lives {
            0 => format!("{name} · out"),
            lives => format!("{name} · {lives} lives"),
        };
        let top = vec2(pixels.center().x, pixels.min.y - 2.0);
        if self.free_area.expand(30.0).contains(self.to_point(top)) {
            self.show(top, text, cx.color(seat), max_width_px);
        }
    }

    fn to_point(&self, pixel: Vec2) -> Pos2 {
        pos2(pixel.x, pixel.y) / self.painter.pixels_per_point()
    }
}
