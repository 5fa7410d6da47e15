//! The sprites that have been drawn, cached in one texture that grows as they need it.

use std::collections::HashMap;

use crate::Error;
use crate::instance::Instance;
use crate::pipeline;
use crate::sprite::{Level, SpriteLevel};

const FIRST_SIDE: u32 = 256;
/// At four bytes a texel, this takes 256 MiB. A device may allow less.
const MAX_SIDE: u32 = 8192;

pub(crate) struct SpriteAtlas {
    texture: wgpu::Texture,
    allocator: etagere::AtlasAllocator,
    /// The top left texel of each level that it holds.
    corners: HashMap<(u64, usize), [u32; 2]>,
}

impl SpriteAtlas {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        Self::with_side(device, FIRST_SIDE)
    }

    fn with_side(device: &wgpu::Device, side: u32) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        Self {
            texture: pipeline::texture(device, "sprite atlas", [side; 2], format, usage),
            allocator: etagere::AtlasAllocator::new(etagere::Size::splat(side as i32)),
            corners: HashMap::new(),
        }
    }

    pub(crate) fn view(&self) -> wgpu::TextureView {
        self.texture.create_view(&Default::default())
    }

    /// Caches the sprites of a scene. If they do not fit beside those of earlier scenes, it returns an
    /// atlas that holds them alone, and is larger if it has to be.
    pub(crate) fn cache(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        sprites: &[(u32, SpriteLevel)],
    ) -> Result<Option<Self>, Error> {
        if sprites.iter().all(|(_, level)| self.insert(queue, level)) {
            return Ok(None);
        }
        let mut levels: Vec<_> = sprites.iter().map(|(_, level)| level).collect();
        levels.sort_by_key(|level| (std::cmp::Reverse(level.pixels().size[1]), level.key()));
        levels.dedup_by_key(|level| level.key());
        let limit = device.limits().max_texture_dimension_2d.min(MAX_SIDE);
        let all_fit = |side: &u32| {
            let mut trial = etagere::AtlasAllocator::new(etagere::Size::splat(*side as i32));
            levels.iter().all(|level| trial.allocate(size_of_level(level.pixels())).is_some())
        };
        let sides = std::iter::successors(Some(self.texture.width()), |side| Some(2 * side));
        let side = sides.take_while(|side| *side <= limit).find(all_fit);
        let mut atlas = Self::with_side(device, side.ok_or(Error::TooManySprites(limit))?);
        let are_in = levels.iter().all(|level| atlas.insert(queue, level));
        are_in.then_some(Some(atlas)).ok_or(Error::TooManySprites(limit))
    }

    /// Moves the instances of cached sprites from their own texels to the atlas's.
    pub(crate) fn resolve(&self, sprites: &[(u32, SpriteLevel)], instances: &mut [Instance]) {
        for (index, level) in sprites {
            let ([x, y], params) =
                (self.corners[&level.key()], &mut instances[*index as usize].params);
            params[0] += x as f32;
            params[1] += y as f32;
        }
    }

    /// Returns whether the atlas holds the level now.
    fn insert(&mut self, queue: &wgpu::Queue, level: &SpriteLevel) -> bool {
        if self.corners.contains_key(&level.key()) {
            return true;
        }
        let pixels @ Level { size, texels } = level.pixels();
        let Some(allocation) = self.allocator.allocate(size_of_level(pixels)) else { return false };
        let corner = allocation.rectangle.min.to_u32().to_array();
        pipeline::write_texels(queue, &self.texture, corner, *size, texels.as_flattened());
        self.corners.insert(level.key(), corner);
        true
    }
}

fn size_of_level(level: &Level) -> etagere::Size {
    etagere::size2(level.size[0] as i32, level.size[1] as i32)
}
