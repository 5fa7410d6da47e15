//! Captured pixels.

use crate::color::{linear_to_srgb, srgb_to_linear, unorm};
use crate::{Color, Error};

/// A captured image.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<Color>,
}

impl Image {
    /// Takes pixels as the GPU blended them: premultiplied in linear light, then encoded.
    pub(crate) fn from_premultiplied(width: u32, height: u32, mut pixels: Vec<Color>) -> Self {
        for pixel in pixels.iter_mut().filter(|pixel| (1..u8::MAX).contains(&pixel.a)) {
            for channel in [&mut pixel.r, &mut pixel.g, &mut pixel.b] {
                let light = srgb_to_linear(unorm(*channel)) / unorm(pixel.a);
                *channel = (linear_to_srgb(light) * 255.0).round() as u8;
            }
        }
        Self { width, height, pixels }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// The pixel in column `x` of row `y`, if the image has one.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        (x < self.width && y < self.height).then(|| self.pixels[(y * self.width + x) as usize])
    }

    /// All pixels, row by row from the top.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// The same pixels as four bytes each, with no padding between rows.
    pub fn rgba(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }

    /// The bytes of a PNG file.
    ///
    /// # Errors
    ///
    /// [`Error::Png`] if the encoder fails.
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.rgba())?;
            writer.finish()
        });
        written.map_err(|cause| Error::Png(cause.to_string()))?;
        Ok(bytes)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Image({}x{})", self.width, self.height)
    }
}
