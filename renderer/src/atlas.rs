//! Rasterised glyphs, cached in one texture of fixed size.

use std::collections::HashMap;

use glam::{Vec2, vec2};
use swash::scale::ScaleContext;
use swash::zeno::{Join, Mask, Origin, Placement, Stroke, Transform};

use crate::Error;
use crate::font::{FONTS, Glyph};
use crate::instance::Instance;

/// The largest texture that WebGL2 promises. At a byte a texel, it takes 4 MiB.
pub(crate) const ATLAS_SIDE: u32 = 2048;
/// Up to this many pixels an em, glyphs are hinted and copied texel for pixel.
const MAX_HINTED_SIZE: f32 = 32.0;
/// Past this many pixels an em, glyphs are magnified.
const MAX_RASTER_SIZE: f32 = 256.0;
/// How many horizontal positions within a pixel a hinted glyph is rasterised for.
const SUBPIXEL_OFFSETS: f32 = 4.0;

/// Identifies one rasterised bitmap of a glyph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    face: u8,
    id: u16,
    size_half_pixels: u16,
    subpixel_offset: u8,
    bold: bool,
    halo: bool,
}

impl GlyphKey {
    /// Chooses the bitmap for a glyph whose baseline starts at the pixel `pen`. Also returns where
    /// that bitmap's origin goes, and its pixels per texel.
    pub(crate) fn choose(
        glyph: Glyph,
        size: f32,
        pen: Vec2,
        bold: bool,
        halo: bool,
    ) -> (Self, Vec2, f32) {
        let (raster_size, subpixel_offset, origin, scale) = if size <= MAX_HINTED_SIZE {
            let x = (pen.x * SUBPIXEL_OFFSETS).round() / SUBPIXEL_OFFSETS;
            (size, (x - x.floor()) * SUBPIXEL_OFFSETS, vec2(x.floor(), pen.y.round()), 1.0)
        } else {
            // Four sizes an octave, so that a zoom does not rasterise on every frame.
            let raster_size = ((size.log2() * 4.0).ceil() / 4.0).exp2().ceil().min(MAX_RASTER_SIZE);
            (raster_size, 0.0, pen, size / raster_size)
        };
        let size_half_pixels = (raster_size * 2.0).round().max(1.0) as u16;
        let Glyph { face, id, .. } = glyph;
        (
            Self { face, id, size_half_pixels, subpixel_offset: subpixel_offset as u8, bold, halo },
            origin,
            scale,
        )
    }

    fn rasterise(self, context: &mut ScaleContext) -> Option<(Vec<u8>, Placement)> {
        let size = f32::from(self.size_half_pixels) / 2.0;
        let hinted = (7.0..=MAX_HINTED_SIZE).contains(&size);
        let face = FONTS.faces[usize::from(self.face)];
        let mut outline =
            context.builder(face).size(size).hint(hinted).build().scale_outline(self.id)?;

        // The font has a light weight, so even plain text is thickened. Small hinted text only
        // grows sideways, which keeps its horizontal strokes on whole pixels.
        let spread = size * if self.bold { 0.034 } else { 0.011 };
        let rise = if hinted && size < 16.0 { 0.0 } else { spread * 0.6 };
        outline.embolden(spread, rise);
        let shift = f32::from(self.subpixel_offset) / SUBPIXEL_OFFSETS
            - if self.bold { 0.0 } else { spread };
        outline.transform(&Transform::translation(shift, 0.0));

        let mut mask = Mask::new(outline.path());
        mask.origin(Origin::BottomLeft);
        if self.halo {
            mask.style(*Stroke::new((size * 0.16).max(2.2)).join(Join::Round));
        }
        // Asking for the size first is what makes the placement's top count from the baseline.
        let (texels, placement) = mask.inspect(|_, _, _| ()).render();
        (!texels.is_empty()).then_some((texels, placement))
    }
}

/// Where a glyph's bitmap is in the atlas. All zero for a glyph that covers no pixel.
#[derive(Clone, Copy, Default)]
struct AtlasRegion {
    texel: Vec2,
    size: Vec2,
    /// The bitmap's top left corner, from the glyph's origin.
    offset: Vec2,
}

pub(crate) struct Atlas {
    texture: wgpu::Texture,
    allocator: etagere::AtlasAllocator,
    regions: HashMap<GlyphKey, AtlasRegion>,
    context: ScaleContext,
}

impl Atlas {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let (size, format) = ([ATLAS_SIDE; 2], wgpu::TextureFormat::R8Unorm);
        Self {
            texture: crate::pipeline::texture(device, "glyph atlas", size, format, usage),
            allocator: etagere::AtlasAllocator::new(etagere::Size::splat(ATLAS_SIDE as i32)),
            regions: HashMap::new(),
            context: ScaleContext::new(),
        }
    }

    pub(crate) fn view(&self) -> wgpu::TextureView {
        self.texture.create_view(&Default::default())
    }

    /// Caches the glyphs of a scene, clearing the atlas first if they do not otherwise fit. Then
    /// turns each glyph's instance from an origin and a scale into a textured quad.
    pub(crate) fn resolve(
        &mut self,
        queue: &wgpu::Queue,
        glyphs: &[(u32, GlyphKey)],
        instances: &mut [Instance],
    ) -> Result<(), Error> {
        if self.cache(queue, glyphs).is_err() {
            self.allocator.clear();
            self.regions.clear();
            self.cache(queue, glyphs)?;
        }
        for (index, key) in glyphs {
            let AtlasRegion { texel, size, offset } = self.regions[key];
            let instance = &mut instances[*index as usize];
            let scale = instance.params[0];
            instance.center = (Vec2::from(instance.center) + (offset + size / 2.0) * scale).into();
            instance.half_size = (size / 2.0 * scale).into();
            instance.params = [texel.x, texel.y, size.x, size.y];
        }
        Ok(())
    }

    fn cache(&mut self, queue: &wgpu::Queue, glyphs: &[(u32, GlyphKey)]) -> Result<(), Error> {
        for &(_, key) in glyphs {
            if !self.regions.contains_key(&key) {
                let region = match key.rasterise(&mut self.context) {
                    Some((texels, placement)) => self.upload(queue, &texels, placement)?,
                    None => AtlasRegion::default(),
                };
                self.regions.insert(key, region);
            }
        }
        Ok(())
    }

    fn upload(
        &mut self,
        queue: &wgpu::Queue,
        texels: &[u8],
        placement: Placement,
    ) -> Result<AtlasRegion, Error> {
        // A blank border keeps filtering from reaching a neighbour, or what was here before.
        let (width, height) = (placement.width + 2, placement.height + 2);
        let mut bordered = vec![0; (width * height) as usize];
        let rows = bordered.chunks_exact_mut(width as usize).skip(1);
        for (row, source) in rows.zip(texels.chunks_exact(placement.width as usize)) {
            row[1..=source.len()].copy_from_slice(source);
        }

        let allocation = self.allocator.allocate(etagere::size2(width as i32, height as i32));
        let corner = allocation.ok_or(Error::TooManyGlyphs)?.rectangle.min.to_u32();
        crate::pipeline::write_texels(
            queue,
            &self.texture,
            corner.to_array(),
            [width, height],
            &bordered,
        );
        Ok(AtlasRegion {
            texel: vec2(corner.x as f32, corner.y as f32),
            size: vec2(width as f32, height as f32),
            offset: vec2(placement.left as f32, -placement.top as f32) - 1.0,
        })
    }
}
