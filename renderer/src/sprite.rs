//! Pictures from PNG files.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use glam::{Vec2, vec2};

use crate::color::{linear_to_srgb, srgb_to_linear, unorm};
use crate::{Error, Rect};

/// The longest side of a sprite's file, in pixels.
pub const MAX_SPRITE_SIDE: u32 = 4096;

/// A picture to [draw](crate::Layer::sprite), or a part of one. Clones and parts share the pixels.
#[derive(Clone, Debug)]
pub struct Sprite {
    sheet: Arc<Sheet>,
    /// In the pixels of the file.
    region: Rect,
    is_flipped: bool,
    pub(crate) is_pixelated: bool,
}

/// One file's pixels, and copies of half, a quarter and so on of its size.
struct Sheet {
    id: u64,
    levels: Vec<Level>,
}

/// Pixels that are premultiplied in linear light, and then encoded as sRGB.
pub(crate) struct Level {
    pub(crate) size: [u32; 2],
    pub(crate) texels: Vec<[u8; 4]>,
}

/// One level of one sheet, as a scene refers to it.
#[derive(Clone, Debug)]
pub(crate) struct SpriteLevel(Arc<Sheet>, usize);

impl Sprite {
    /// Decodes a PNG file of any colour type. Do it once, and keep the sprite.
    ///
    /// # Errors
    ///
    /// [`Error::Sprite`] if it is no PNG, is damaged, or has a side over [`MAX_SPRITE_SIDE`].
    pub fn from_png(file: &[u8]) -> Result<Self, Error> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let full = decode(file)?;
        let region = Rect::new(0.0, 0.0, full.size[0] as f32, full.size[1] as f32);
        let levels = std::iter::successors(Some(full), Level::halved).collect();
        let sheet = Arc::new(Sheet { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), levels });
        Ok(Self { sheet, region, is_flipped: false, is_pixelated: false })
    }

    /// Its width and height, in the file's pixels.
    pub fn size(&self) -> Vec2 {
        self.region.size()
    }

    /// A part of it, in pixels from its top left corner. What lies outside is cut off.
    #[must_use]
    pub fn part(&self, part: Rect) -> Self {
        let inside =
            |corner: Vec2| (self.region.min + corner).max(self.region.min).min(self.region.max);
        Self { region: Rect { min: inside(part.min), max: inside(part.max) }, ..self.clone() }
    }

    /// One cell of a sheet with this many columns and rows, counted row by row. The index wraps, so a
    /// frame number animates it.
    #[must_use]
    pub fn cell(&self, [columns, rows]: [u32; 2], index: u32) -> Self {
        let (columns, rows) = (columns.max(1), rows.max(1));
        let size = self.size() / vec2(columns as f32, rows as f32);
        let min = vec2((index % columns) as f32, (index / columns % rows) as f32) * size;
        self.part(Rect { min, max: min + size })
    }

    /// The sprite with left and right swapped.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self { is_flipped: !self.is_flipped, ..self.clone() }
    }

    /// The sprite with its pixels as crisp squares when it is enlarged, for pixel art.
    #[must_use]
    pub fn pixelated(&self) -> Self {
        Self { is_pixelated: true, ..self.clone() }
    }

    /// The level that suits a size on the screen, and the sprite's corner and size in its texels. The
    /// width is negative if it is flipped.
    pub(crate) fn level_for(&self, pixels: Vec2) -> (SpriteLevel, [f32; 4]) {
        let shrinkage = (self.size() / pixels).max_element();
        let level = (shrinkage.log2().max(0.0) as usize).min(self.sheet.levels.len() - 1);
        let [min, max] = [self.region.min, self.region.max].map(|at| at / (1 << level) as f32);
        let (left, right) = if self.is_flipped { (max.x, min.x) } else { (min.x, max.x) };
        (SpriteLevel(self.sheet.clone(), level), [left, min.y, right - left, max.y - min.y])
    }
}

impl SpriteLevel {
    /// Tells it from every other level of any sheet.
    pub(crate) fn key(&self) -> (u64, usize) {
        (self.0.id, self.1)
    }

    pub(crate) fn pixels(&self) -> &Level {
        &self.0.levels[self.1]
    }
}

fn decode(file: &[u8]) -> Result<Level, Error> {
    let failed = |cause: png::DecodingError| Error::Sprite(cause.to_string());
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let (width, height) = decoder.read_header_info().map_err(failed)?.size();
    if width.max(height) > MAX_SPRITE_SIDE {
        let problem =
            format!("it is {width}x{height}, and a side has at most {MAX_SPRITE_SIDE} pixels");
        return Err(Error::Sprite(problem));
    }
    let mut reader = decoder.read_info().map_err(failed)?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut bytes).map_err(failed)?;
    let premultiplied = |pixel: &[u8]| {
        let (color, alpha) = match *pixel {
            [red, green, blue, alpha] => ([red, green, blue], alpha),
            [grey, alpha] => ([grey; 3], alpha),
            _ => unreachable!("the decoder adds alpha to grey and to colour"),
        };
        let darkened = |channel| encoded(light(channel) * f32::from(alpha) / 255.0);
        let [red, green, blue] = if alpha == u8::MAX { color } else { color.map(darkened) };
        [red, green, blue, alpha]
    };
    let pixels = bytes[..frame.buffer_size()].chunks_exact(frame.color_type.samples());
    Ok(Level { size: [frame.width, frame.height], texels: pixels.map(premultiplied).collect() })
}

impl Level {
    /// The level of half the size, averaged in linear light, unless this one is a single texel.
    fn halved(&self) -> Option<Self> {
        let [width, height] = self.size;
        let size = self.size.map(|side| side.div_ceil(2));
        let average = |x: u32, y: u32| {
            let texel = |[right, down]: [u32; 2]| {
                self.texels[((2 * y + down).min(height - 1) * width
                    + (2 * x + right).min(width - 1)) as usize]
            };
            let four = [[0, 0], [1, 0], [0, 1], [1, 1]].map(texel);
            let color = |channel: usize| {
                encoded(four.iter().map(|it| light(it[channel])).sum::<f32>() / 4.0)
            };
            let alpha = four.iter().map(|it| u32::from(it[3])).sum::<u32>();
            [color(0), color(1), color(2), ((alpha + 2) / 4) as u8]
        };
        let texels =
            || (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| average(x, y))).collect();
        (self.size != [1, 1]).then(|| Self { size, texels: texels() })
    }
}

fn light(srgb: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(unorm(byte as u8)) as f32));
    TABLE[usize::from(srgb)]
}

fn encoded(light: f32) -> u8 {
    (linear_to_srgb(light.into()) * 255.0).round() as u8
}

impl fmt::Debug for Sheet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Sheet({:?})", self.levels[0].size)
    }
}
