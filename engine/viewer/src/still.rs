//! Draws a scene and egui panels with no window: for PNG files, desync reports and video frames.

use std::sync::{Arc, LazyLock};

use egui::{Context, RawInput, Ui, UiBuilder, ViewportId};
use egui_system_font_provider::SystemFontProvider;
use gemlock_core::World;
use gemlock_renderer::{
    Error, Image, MAX_CAPTURE_SIDE, Offscreen, Scene, catch_device_errors, wgpu,
};

use crate::icons::SHEET_SIDE;
use crate::{Framing, Painter, Panels, View, theme};

/// Not sRGB, like the window's surface, because egui blends in gamma space.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// egui sizes some widgets from the pass before, so a still runs this many and keeps the last.
const LAYOUT_PASSES: usize = 3;

/// Shared by all stills, because listing the system's fonts is slow.
static SYSTEM_FONTS: LazyLock<Arc<SystemFontProvider>> = LazyLock::new(Arc::default);

/// A scene and the panels over it, ready for a [`StillRenderer`]. Building one needs no GPU.
///
/// Its panels have the window's theme and fonts, including the system's fallback fonts.
pub struct Still {
    /// What lies under the panels.
    pub scene: Scene,
    context: Context,
    panels: Option<Panels>,
}

impl Still {
    /// A still of `scene`, with no panels.
    pub fn new(scene: Scene) -> Self {
        let context = Context::default();
        theme::apply(&context);
        context.add_font_provider(SYSTEM_FONTS.clone());
        Self { scene, context, panels: None }
    }

    /// Lays out the view's panels, and adds its drawing of `world` to `scene`. The panels are
    /// scaled as in a window the size of the framing's area.
    pub fn of_view<V: View>(
        view: &mut V,
        world: &World<V::Game>,
        framing: Framing,
        scene: Scene,
    ) -> Self {
        let mut still = Self::new(scene);
        let scale =
            theme::pixels_per_point(framing.area.size().to_array().map(|side| side as u32), 100);
        let [min, max] = [framing.area.min, framing.area.max].map(|at| (at / scale).to_array());
        let area = egui::Rect::from_min_max(min.into(), max.into());
        // Otherwise areas would be captured while they fade in.
        still.context.all_styles_mut(|style| style.animation_time = 0.0);
        let passes = (0..LAYOUT_PASSES).map(|_| {
            still.run_pass(scale, 0.0, |ui| {
                let mut ui = ui.new_child(UiBuilder::new().max_rect(area));
                ui.set_clip_rect(area);
                view.panels(&mut ui, world, framing);
            })
        });
        still.panels = passes.reduce(Panels::replaced_by).filter(|panels| !panels.is_empty());
        view.draw(world, framing, &mut still.scene);
        still
    }

    /// Lays out the panels of a video frame, `time` seconds into the video. Capture each frame
    /// before laying out the next, and all with one renderer, which holds the glyphs of earlier ones.
    pub fn lay_out(&mut self, time: f64, add_panels: impl FnMut(&mut Ui)) {
        let scale = theme::pixels_per_point(self.scene.size(), 100);
        self.panels = Some(self.run_pass(scale, time, add_panels));
    }

    /// Opens a device, and encodes this one still. For several, keep a [`StillRenderer`].
    pub fn into_png(mut self) -> Result<Vec<u8>, Error> {
        StillRenderer::new()?.capture(&mut self)?.to_png()
    }

    /// Whether a file that starts with these bytes is a PNG, and so may be replaced by a still.
    pub fn is_png(start: &[u8]) -> bool {
        start.starts_with(b"\x89PNG\r\n\x1a\n")
    }

    fn run_pass(&self, scale: f32, time: f64, add_panels: impl FnMut(&mut Ui)) -> Panels {
        let [width, height] = self.scene.size();
        let size = egui::vec2(width as f32, height as f32) / scale;
        // Any device that can draw this still can hold a font atlas of this size.
        let atlas_side = 1 << width.max(height).clamp(SHEET_SIDE, MAX_CAPTURE_SIDE).ilog2();
        let mut input = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            max_texture_side: Some(atlas_side),
            time: Some(time),
            ..Default::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        Panels::new(&self.context, self.context.run_ui(input, add_panels))
    }
}

/// A GPU device that turns [`Still`]s into images. Opening one is slow, so keep it.
pub struct StillRenderer {
    gpu: Offscreen,
    /// Created for the first still that has panels.
    painter: Option<Painter>,
}

impl StillRenderer {
    /// Opens a device as [`Offscreen::new`] does.
    pub fn new() -> Result<Self, Error> {
        Ok(Self { gpu: Offscreen::new()?, painter: None })
    }

    /// Draws `still` and waits for the pixels. This uses up its panels.
    ///
    /// With panels, colours blend in gamma space, as in the window. Without, the image is that of
    /// [`Offscreen::capture`].
    pub fn capture(&mut self, still: &mut Still) -> Result<Image, Error> {
        let Some(panels) = still.panels.take() else { return self.gpu.capture(&still.scene) };
        let (device, queue) = self.gpu.gpu();
        let [width, height] = still.scene.size();
        Offscreen::check_size(width, height)?;
        let limit = device.limits().max_texture_dimension_2d;
        if width.max(height) > limit {
            return Err(Error::Size { width, height, limit });
        }
        let painter = match &mut self.painter {
            Some(painter) => painter,
            None => self.painter.insert(Painter::new(device, queue, FORMAT)?),
        };
        let target =
            catch_device_errors(device, || Ok(Painter::target(device, FORMAT, [width, height])))?;
        painter.paint(&still.context, panels, &still.scene, Some(&target))?;
        self.gpu.read(target.texture())
    }
}
