//! Icons for egui panels, drawn by the world's renderer so that they match the world's art.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, PoisonError};

use egui::load::SizedTexture;
use egui::{Context, Id, Image, TextureId};
use gemlock_renderer::{Camera, Color, Layer, Rect, Scene};

pub(crate) const SHEET_SIDE: u32 = 2048;

/// The icon sheet's id. It is the first texture that a painter registers with egui.
pub(crate) const SHEET: TextureId = TextureId::User(0);

/// A texture atlas of every icon that has been requested, packed in rows.
#[derive(Default)]
pub(crate) struct Sheet {
    pub(crate) scene: Scene,
    pub(crate) is_changed: bool,
    places: HashMap<u64, Rect>,
    /// The last icon, and the bottom of its row.
    last: (Rect, f32),
}

/// An icon `size` points across. `draw` fills the square from (-1, -1) to (1, 1), and is called
/// only if no icon of this `key` and size is cached.
pub fn icon(
    context: &Context,
    key: impl Hash,
    size: f32,
    draw: impl FnOnce(&mut Layer<'_>),
) -> Image<'static> {
    let side = (size * context.pixels_per_point()).round().clamp(1.0, 512.0);
    let place = with_sheet(context, |sheet| {
        let key = sheet.places.hasher().hash_one((key, side as u32));
        sheet.places.get(&key).copied().unwrap_or_else(|| {
            let place = sheet.claim(key, side);
            draw(&mut sheet.scene.layer(Camera::fit(Rect::new(-1.0, -1.0, 2.0, 2.0), place)));
            place
        })
    });
    let [min, max] = [place.min, place.max].map(|corner| (corner / SHEET_SIDE as f32).to_array());
    Image::new(SizedTexture::new(SHEET, [size; 2]))
        .uv(egui::Rect::from_min_max(min.into(), max.into()))
        .fit_to_exact_size([size; 2].into())
}

pub(crate) fn with_sheet<T>(context: &Context, visit: impl FnOnce(&mut Sheet) -> T) -> T {
    let sheet: Arc<Mutex<Sheet>> =
        context.data_mut(|data| Arc::clone(data.get_temp_mut_or_default(Id::unique("icons"))));
    visit(&mut sheet.lock().unwrap_or_else(PoisonError::into_inner))
}

impl Sheet {
    /// Reserves a square. A full sheet is cleared, which shows wrong icons for one rendered frame.
    fn claim(&mut self, key: u64, side: f32) -> Rect {
        let ((last, bottom), limit) = (self.last, SHEET_SIDE as f32);
        let mut place = Rect::new(last.max.x + 1.0, last.min.y, side, side);
        if place.max.x > limit {
            place = Rect::new(0.0, bottom + 1.0, side, side);
        }
        if place.max.y > limit || self.places.is_empty() {
            self.places.clear();
            self.scene.reset(SHEET_SIDE, SHEET_SIDE, Color::TRANSPARENT);
            place = Rect::new(0.0, 0.0, side, side);
            self.last.1 = 0.0;
        }
        self.last = (place, self.last.1.max(place.max.y));
        self.is_changed = true;
        self.places.insert(key, place);
        place
    }
}
