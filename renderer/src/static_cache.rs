//! The static part of a scene, cached in a texture between frames.

use bytemuck::bytes_of;
use glam::Vec2;

use crate::atlas::GlyphKey;
use crate::instance::Instance;
use crate::post_process::RenderTexture;
use crate::{Color, Rect, Scene};

/// The cached texture, and everything that it was drawn from.
pub(crate) struct StaticCache {
    pub(crate) texture: RenderTexture,
    key: Option<CacheKey>,
    instances: Vec<Instance>,
}

/// The inputs whose change invalidates the whole texture.
#[derive(PartialEq)]
struct CacheKey {
    background: Color,
    light: Vec2,
    /// Each clip, and the first instance under it.
    clips: Vec<(Rect, u32)>,
    /// An instance holds only a glyph's position in the atlas, which another glyph may have taken.
    glyphs: Vec<GlyphKey>,
    /// The same for sprites.
    sprites: Vec<(u64, usize)>,
}

impl StaticCache {
    pub(crate) fn new(texture: RenderTexture) -> Self {
        Self { texture, key: None, instances: Vec::new() }
    }

    /// Stores a scene's static instances, whose glyphs must be resolved already. Returns the dirty
    /// rectangle, in whole pixels within `bounds`, or `None` if nothing needs redrawing.
    pub(crate) fn update(&mut self, scene: &Scene, new: &[Instance], bounds: Rect) -> Option<Rect> {
        let clips = scene.batches.iter().map(|batch| (batch.clip, batch.instances.start));
        let glyphs = scene.glyphs.iter().take_while(|(index, _)| *index < scene.static_count);
        let sprites = scene.sprites.iter().take_while(|(index, _)| *index < scene.static_count);
        let key = Some(CacheKey {
            background: scene.background,
            light: scene.light(),
            clips: clips.take_while(|(_, start)| *start < scene.static_count).collect(),
            glyphs: glyphs.map(|&(_, key)| key).collect(),
            sprites: sprites.map(|(_, level)| level.key()).collect(),
        });
        let dirty = if self.key == key { changed_region(&self.instances, new)? } else { bounds };
        self.key = key;
        new.clone_into(&mut self.instances);
        let (min, max) = (dirty.min.floor().max(bounds.min), dirty.max.ceil().min(bounds.max));
        min.cmplt(max).all().then_some(Rect { min, max })
    }
}

/// The bounding box of all instances from the first that differs to the last.
fn changed_region(old: &[Instance], new: &[Instance]) -> Option<Rect> {
    let is_same = |(a, b): &(&Instance, &Instance)| bytes_of(*a) == bytes_of(*b);
    let head = old.iter().zip(new).take_while(is_same).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
    let changed = old[..old.len() - tail].iter().chain(&new[..new.len() - tail]);
    changed
        .map(|instance| Rect::around(instance.center.into(), instance.half_extent() * 2.0))
        .reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) })
}
