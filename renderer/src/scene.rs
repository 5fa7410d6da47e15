//! The list of things to draw in one frame, built on the CPU.

use std::fmt::{Display, Write};
use std::ops::Range;

use glam::{Vec2, vec2};

use crate::atlas::GlyphKey;
use crate::font::Glyph;
use crate::instance::{Instance, Kind};
use crate::sprite::SpriteLevel;
use crate::{Camera, Color, Rect, Shape, Sprite, TextStyle};

/// The limit on visible shapes and glyphs in a scene. A glyph with a halo counts twice.
pub const MAX_INSTANCES: usize = 1 << 20;

/// The default direction towards the light: the upper left.
const DEFAULT_LIGHT: Vec2 = vec2(-0.6, -0.8);

/// Instances that share a clip rectangle, and so a draw call.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub(crate) clip: Rect,
    pub(crate) instances: Range<u32>,
}

/// Everything in one rendered frame, in painter's order. Keep it between frames to reuse its
/// memory.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    size: [u32; 2],
    pub(crate) background: Color,
    light: Option<Vec2>,
    pub(crate) instances: Vec<Instance>,
    /// The index and key of each instance that is a glyph. The renderer looks them up in its atlas.
    pub(crate) glyphs: Vec<(u32, GlyphKey)>,
    /// The same for sprites.
    pub(crate) sprites: Vec<(u32, SpriteLevel)>,
    pub(crate) batches: Vec<Batch>,
    /// How many leading instances are static. See [`Scene::settle`].
    pub(crate) static_count: u32,
    pub(crate) has_bloom: bool,
    pub(crate) overflowed: bool,
    scratch_text: String,
    scratch_line: Vec<Glyph>,
}

impl Scene {
    /// An empty scene of `width` by `height` pixels.
    pub fn new(width: u32, height: u32, background: Color) -> Self {
        Self { size: [width, height], background, ..Self::default() }
    }

    /// Starts over as [`new`](Self::new) does, keeping the memory.
    pub fn reset(&mut self, width: u32, height: u32, background: Color) {
        self.size = [width, height];
        self.background = background;
        self.light = None;
        self.instances.clear();
        self.glyphs.clear();
        self.sprites.clear();
        self.batches.clear();
        self.static_count = 0;
        self.has_bloom = false;
        self.overflowed = false;
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The whole scene, in pixels.
    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size[0] as f32, self.size[1] as f32)
    }

    /// How many shapes and glyphs will be drawn. Those out of view are not kept.
    pub fn instance_count(&self) -> usize {
        self.instances.len()
    }

    /// Replaces the colour that lies behind everything.
    pub fn set_background(&mut self, background: Color) {
        self.background = background;
    }

    /// Sets the direction towards the light on all faceted shapes. It starts at the upper left.
    pub fn set_light(&mut self, towards: Vec2) {
        self.light = towards.try_normalize();
    }

    /// Turns bloom on or off. It is off by default, and takes six draw calls.
    pub fn set_bloom(&mut self, has_bloom: bool) {
        self.has_bloom = has_bloom;
    }

    /// Marks everything drawn so far as static: it seldom changes between frames. The renderer
    /// caches that part in a texture and redraws only the region that differs. This affects speed
    /// only.
    pub fn settle(&mut self) {
        self.static_count = self.instances.len() as u32;
    }

    /// Adds all that another scene of the same size holds, so that a part of a scene can be built
    /// once and used for many frames.
    pub fn append(&mut self, other: &Self) {
        if other.overflowed || self.instances.len() + other.instances.len() > MAX_INSTANCES {
            self.overflowed = true;
            return;
        }
        let first = self.instances.len() as u32;
        self.instances.extend_from_slice(&other.instances);
        self.glyphs.extend(other.glyphs.iter().map(|&(index, key)| (first + index, key)));
        self.sprites
            .extend(other.sprites.iter().map(|(index, level)| (first + index, level.clone())));
        for Batch { clip, instances } in &other.batches {
            self.batch(*clip, first + instances.start..first + instances.end);
        }
    }

    fn batch(&mut self, clip: Rect, instances: Range<u32>) {
        match self.batches.last_mut() {
            Some(batch) if batch.clip == clip => batch.instances.end = instances.end,
            _ => self.batches.push(Batch { clip, instances }),
        }
    }

    pub(crate) fn light(&self) -> Vec2 {
        self.light.unwrap_or(DEFAULT_LIGHT)
    }

    /// Opens a layer over everything so far, seen through `camera` and clipped to its viewport.
    pub fn layer(&mut self, camera: Camera) -> Layer<'_> {
        let (viewport, bounds) = (camera.viewport(), self.bounds());
        let whole_pixel = |corner: Vec2| corner.round().max(bounds.min).min(bounds.max);
        let clip = Rect { min: whole_pixel(viewport.min), max: whole_pixel(viewport.max) };
        Layer { scene: self, camera, clip }
    }

    /// Opens a layer in pixels, over the whole scene.
    pub fn overlay(&mut self) -> Layer<'_> {
        self.layer(Camera::pixels(self.bounds()))
    }
}

/// Adds shapes and text to a [`Scene`] through one camera. Later ones cover earlier ones.
#[derive(Debug)]
pub struct Layer<'scene> {
    scene: &'scene mut Scene,
    camera: Camera,
    clip: Rect,
}

impl Layer<'_> {
    /// The camera that the layer was opened with.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// One pixel in this layer's units, for hairlines and labels that do not grow with the zoom.
    pub fn pixel(&self) -> f32 {
        self.camera.scale().recip()
    }

    /// Adds a shape.
    pub fn draw(&mut self, shape: Shape) {
        if let Some(instance) = shape.instance(self.camera) {
            self.push(instance, instance.half_extent());
        }
    }

    /// Adds a sprite, stretched over the box of `frame`, which is usually a [`Shape::rect`]. The
    /// frame's fill or gradient tints it, and its rotation, opacity, outline and blending apply.
    pub fn sprite(&mut self, sprite: &Sprite, frame: Shape) {
        let Some(instance) =
            frame.instance(self.camera).filter(|_| sprite.size().min_element() > 0.0)
        else {
            return;
        };
        let (level, params) = sprite.level_for(Vec2::from(instance.half_size) * 2.0);
        let kind = if sprite.is_pixelated { Kind::PixelSprite } else { Kind::Sprite };
        let instance = Instance { params, kind: kind as u16, ..instance };
        if let Some(index) = self.push(instance, instance.half_extent()) {
            self.scene.sprites.push((index, level));
        }
    }

    /// Adds one line of text and returns its width. The middle of its capitals is level with
    /// `position`. Pass a number or `format_args!` as it is, and nothing is allocated.
    ///
    /// Line breaks and tabs are spaces, and other control characters are left out.
    pub fn text(&mut self, text: impl Display, position: Vec2, style: TextStyle) -> f32 {
        let mut line = std::mem::take(&mut self.scene.scratch_line);
        let buffer = &mut self.scene.scratch_text;
        buffer.clear();
        // If a `Display` fails half way, the part that it wrote is still worth showing.
        let _ = write!(buffer, "{text}");
        let width = style.layout(buffer, &mut line);
        let origin = position + style.origin(width);
        if let Some(halo) = style.halo {
            self.glyphs(&line, origin, style.color(halo), true);
        }
        self.glyphs(&line, origin, style, false);
        self.scene.scratch_line = line;
        width
    }

    fn glyphs(&mut self, line: &[Glyph], mut pen: Vec2, style: TextStyle, halo: bool) {
        let size = style.size * self.camera.scale();
        for &glyph in line {
            let pixel = self.camera.to_pixel(pen);
            pen.x += style.advance(glyph);
            let (key, origin, scale) = GlyphKey::choose(glyph, size, pixel, style.bold, halo);
            let instance = Instance {
                center: origin.into(),
                axis: Vec2::X.into(),
                params: [scale, 0.0, 0.0, 0.0],
                fill: style.color,
                accent: style.color,
                kind: Kind::Glyph as u16,
                ..Instance::default()
            };
            let half_extent = Vec2::splat(size * (glyph.advance.max(1.0) + 0.4) + 2.0);
            if !glyph.blank
                && let Some(index) = self.push(instance, half_extent)
            {
                self.scene.glyphs.push((index, key));
            }
        }
    }

    /// Keeps an instance if it can be seen, and returns its index.
    fn push(&mut self, instance: Instance, half_extent: Vec2) -> Option<u32> {
        let Self { scene, clip, .. } = self;
        let extent = Rect::around(instance.center.into(), half_extent * 2.0);
        if !(clip.size().min_element() > 0.0 && clip.overlaps(extent) && instance.is_finite()) {
            return None;
        }
        if scene.instances.len() == MAX_INSTANCES {
            scene.overflowed = true;
            return None;
        }
        let index = scene.instances.len() as u32;
        scene.instances.push(instance);
        scene.batch(*clip, index..index + 1);
        Some(index)
    }
}
