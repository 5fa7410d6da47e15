//! For a game whose screens have a fixed size. They are laid out on a [`PAGE`] of 1280×720 units,
//! which is scaled to fit the space that the window or the replay viewer leaves.
//!
//! [`show`] gives an egui `Ui` in page units, styled with the game's [`Palette`], and [`camera`] gives
//! the same units to the world under it. The other functions are shorthands for egui's widgets.

mod drag;
mod images;
mod text;
mod widgets;

use egui::emath::TSTransform;
use egui::{CursorIcon, LayerId, Pos2, Stroke, Style, Ui, UiBuilder};
use gemlock_renderer::{Camera, Color, Rect, Scene, Shape, Vec2, vec2};

pub use self::drag::{Gesture, drag_and_drop, dragged, dropped};
pub use self::images::{drawing, drawing_image, image, paint_drawing, paint_image, paint_sparks};
pub use self::text::{badge, bold, floating_text, label_at, text};
pub use self::widgets::{
    button, dialog, footer, hotspot, meter, panel, region, row, tab, toast, tooltip,
};
use crate::theme::color32;

/// The area that a screen is laid out in. The window's menu bar covers its top right corner.
pub const PAGE: Rect = Rect::new(0.0, 0.0, 1280.0, 720.0);

/// The page's scale is a multiple of this, so that resizing the window does not rasterise the glyphs
/// and icons again for every pixel.
const SCALE_STEP: f32 = 1.0 / 64.0;

/// The colours of a game's panels.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    /// The background behind everything.
    pub backdrop: Color,
    /// A panel's fill.
    pub panel: Color,
    /// A panel's border.
    pub edge: Color,
    /// Ordinary text.
    pub text: Color,
    /// Secondary text.
    pub muted: Color,
    /// Headings and buttons.
    pub accent: Color,
}

impl Palette {
    fn apply(&self, style: &mut Style) {
        style.spacing.item_spacing = egui::vec2(6.0, 8.0);
        style.spacing.button_padding = egui::vec2(4.0, 0.0);
        style.spacing.interact_size.y = 20.0;
        let visuals = &mut style.visuals;
        visuals.interact_cursor = Some(CursorIcon::PointingHand);
        visuals.window_fill = color32(self.panel);
        visuals.window_stroke = Stroke::new(1.5, color32(self.edge));
        visuals.extreme_bg_color = color32(self.backdrop.darken(0.4));
        visuals.weak_text_color = Some(color32(self.muted));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = color32(self.text);
        for (widget, light) in
            [(&mut widgets.inactive, 0.0), (&mut widgets.hovered, 0.2), (&mut widgets.active, 0.3)]
        {
            widget.weak_bg_fill = color32(self.accent.lighten(light));
            widget.fg_stroke.color = color32(self.backdrop);
            widget.bg_stroke = Stroke::NONE;
            widget.corner_radius = 7.into();
        }
    }
}

/// Lays out a page in the space that `ui` has left. Returns that space in pixels, for [`camera`].
pub fn show(ui: &mut Ui, palette: &Palette, add_contents: impl FnOnce(&mut Ui)) -> Rect {
    let (free, pixels_per_point) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
    let [min, max] = [free.min, free.max].map(|at| vec2(at.x, at.y) * pixels_per_point);
    let area = Rect { min, max };
    let camera = fit(area);
    let origin = point(camera.to_pixel(Vec2::ZERO) / pixels_per_point);
    let to_screen = TSTransform::new(origin.to_vec2(), camera.scale() / pixels_per_point);

    let layer = LayerId::new(ui.layer_id().order, ui.scope_id().with("page"));
    ui.ctx().set_sublayer(ui.layer_id(), layer);
    ui.ctx().set_transform_layer(layer, to_screen);
    let mut page = ui.new_child(UiBuilder::new().layer_id(layer).max_rect(rect(PAGE)));
    page.set_clip_rect(rect(PAGE).intersect(to_screen.inverse() * free));
    palette.apply(page.style_mut());
    add_contents(&mut page);
    text::finish(&page, to_screen.scaling);
    area
}

/// Fills `area`, in pixels, with the backdrop, and returns the camera that shows the page in it.
pub fn camera(scene: &mut Scene, area: Rect, palette: &Palette) -> Camera {
    scene.layer(Camera::pixels(area)).draw(Shape::rect(area).fill(palette.backdrop));
    fit(area)
}

/// A camera that fits the rectangle `world` into `place` on the page, and clips to `place`.
pub fn viewport(page: Camera, world: Rect, place: Rect) -> Camera {
    Camera::fit(world, Rect { min: page.to_pixel(place.min), max: page.to_pixel(place.max) })
}

/// The pointer's position on the page that `ui` belongs to.
pub fn pointer(ui: &Ui) -> Option<Pos2> {
    let to_page = ui.ctx().layer_transform_from_global(ui.layer_id()).unwrap_or_default();
    Some(to_page * ui.ctx().pointer_latest_pos()?)
}

/// The renderer's point as egui's.
pub fn point(at: Vec2) -> Pos2 {
    Pos2::new(at.x, at.y)
}

/// The renderer's rectangle as egui's.
pub fn rect(rect: Rect) -> egui::Rect {
    egui::Rect::from_min_max(point(rect.min), point(rect.max))
}

fn fit(area: Rect) -> Camera {
    // The allowance keeps a rounding error in the area from costing a whole step.
    let steps = ((area.size() / PAGE.size()).min_element() / SCALE_STEP + 0.01).floor();
    if steps < 1.0 {
        return Camera::fit(PAGE, area);
    }
    let size = PAGE.size() * steps * SCALE_STEP;
    let min = (area.center() - size / 2.0).round();
    Camera::fit(PAGE, Rect { min, max: min + size })
}

/// Lists the fields of a desync, for [`View::mark`](crate::View::mark). That draws under the panels,
/// so the list starts a quarter of the way across, clear of a side panel.
pub fn list_fields(scene: &mut Scene, fields: &[(&str, String)]) {
    let style = gemlock_renderer::TextStyle::new(15.0).bold().color(Color::hex(0xff3df0));
    let corner = scene.bounds().max * vec2(0.25, 1.0);
    for (row, (path, value)) in (1_u8..=6).zip(fields) {
        let (text, y) = (format!("{path} = {value}"), corner.y - 22.0 * f32::from(row));
        let plate = Rect::new(corner.x, y, style.measure(&text) + 16.0, 22.0);
        scene.overlay().draw(Shape::rect(plate).fill(Color::BLACK));
        scene.overlay().text(text, plate.min + vec2(8.0, 11.0), style);
    }
}
