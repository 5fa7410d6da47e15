//! Draws a scene into a texture.

use std::ops::Range;

use glam::Vec2;
use wgpu::{BlendFactor, BufferUsages, LoadOp, TextureUsages};

use crate::atlas::Atlas;
use crate::bloom::{Bloom, BloomTargets};
use crate::color::{srgb_to_linear, unorm};
use crate::error::catch_device_errors;
use crate::instance::Instance;
use crate::pipeline::{self, Uniforms};
use crate::post_process::{FullscreenPass, PostProcess};
use crate::scene::Batch;
use crate::sprite_atlas::SpriteAtlas;
use crate::static_cache::StaticCache;
use crate::{Color, Error, Rect, Scene};

/// The work that one rendered frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStats {
    /// Draw calls issued.
    pub draw_calls: u32,
    /// Shapes and glyphs drawn, not counting those cached from the previous frame.
    pub instances: u32,
}

/// Draws scenes with a device that the caller owns, such as a window's.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    linear: bool,
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
    uniform_buffer: wgpu::Buffer,
    instance_buffer: wgpu::Buffer,
    /// The scene's instances, with the glyphs and sprites placed in their atlases.
    instances: Vec<Instance>,
    atlas: Atlas,
    sprite_atlas: SpriteAtlas,
    post_process: PostProcess,
    clear: FullscreenPass,
    copy: FullscreenPass,
    bloom: Bloom,
    /// The size of the last target, which the textures below share. They are made when needed.
    size: [u32; 2],
    static_cache: Option<StaticCache>,
    bloom_targets: Option<BloomTargets>,
}

impl Renderer {
    /// Prepares to draw into views of `format`, which are not multisampled.
    ///
    /// An sRGB or floating-point format blends in linear light. Any other is taken to hold sRGB
    /// values: opaque colours are the same there, but edges and translucent ones come out darker.
    ///
    /// # Errors
    ///
    /// [`Error::Device`], for example if the format cannot be blended into.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
    ) -> Result<Self, Error> {
        catch_device_errors(device, || {
            let (atlas, sprite_atlas) = (Atlas::new(device), SpriteAtlas::new(device));
            let atlases = [atlas.view(), sprite_atlas.view()];
            let post_process = PostProcess::new(device, format);
            let pipeline = pipeline::pipeline(device, format);
            let uniform_buffer =
                pipeline::buffer(device, "uniforms", size_of::<Uniforms>(), BufferUsages::UNIFORM);
            Ok(Self {
                device: device.clone(),
                queue: queue.clone(),
                linear: pipeline::takes_linear(format),
                bind_group: pipeline::bind_group(device, &pipeline, &uniform_buffer, atlases),
                pipeline,
                uniform_buffer,
                instance_buffer: instance_buffer(device, 1),
                instances: Vec::new(),
                atlas,
                sprite_atlas,
                clear: post_process.pass(
                    "fs_clear",
                    0,
                    Some([BlendFactor::Constant, BlendFactor::Zero]),
                ),
                copy: post_process.pass("fs_copy", 1, None),
                bloom: Bloom::new(&post_process),
                post_process,
                size: [0; 2],
                static_cache: None,
                bloom_targets: None,
            })
        })
    }

    /// Clears `target` to the scene's background, draws the scene and submits the work.
    ///
    /// `target` must be a view of a whole texture. If its size is not the scene's, as happens while
    /// a window is resized, the scene is drawn unscaled from the top left. A
    /// [settled](Scene::settle) scene is drawn faster if the texture can be copied to.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyShapes`], [`Error::TooManyGlyphs`], [`Error::TooManySprites`] or
    /// [`Error::Device`]. A lost device is reported only to its owner, through [`wgpu::Device::set_device_lost_callback`].
    pub fn draw(&mut self, scene: &Scene, target: &wgpu::TextureView) -> Result<DrawStats, Error> {
        if scene.overflowed {
            return Err(Error::TooManyShapes);
        }
        let size = [target.texture().width(), target.texture().height()];
        if self.size != size {
            self.size = size;
            self.drop_textures();
        }
        let drawn = catch_device_errors(&self.device.clone(), || {
            self.upload(scene, self.bounds().size())?;
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut stats = DrawStats::default();
            self.record_static(&mut encoder, scene, &mut stats);
            self.record_dynamic(&mut encoder, scene, target, &mut stats);
            self.queue.submit([encoder.finish()]);
            Ok(stats)
        });
        // After an error the cached textures are out of date, and may be invalid themselves.
        if drawn.is_err() {
            self.drop_textures();
        }
        drawn
    }

    fn drop_textures(&mut self) {
        self.static_cache = None;
        self.bloom_targets = None;
    }

    fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size[0] as f32, self.size[1] as f32)
    }

    fn upload(&mut self, scene: &Scene, size: Vec2) -> Result<(), Error> {
        self.instances.clone_from(&scene.instances);
        self.atlas.resolve(&self.queue, &scene.glyphs, &mut self.instances)?;
        let gpu = (&self.device, &self.queue);
        // A failed allocation must not replace the atlas that still serves smaller scenes.
        if let Some(new) =
            catch_device_errors(gpu.0, || self.sprite_atlas.cache(gpu, &scene.sprites))?
        {
            let atlases = [self.atlas.view(), new.view()];
            self.bind_group =
                pipeline::bind_group(gpu.0, &self.pipeline, &self.uniform_buffer, atlases);
            self.sprite_atlas = new;
        }
        self.sprite_atlas.resolve(&scene.sprites, &mut self.instances);
        let bytes: &[u8] = bytemuck::cast_slice(&self.instances);
        if self.instance_buffer.size() < bytes.len() as u64 {
            // A failed allocation must not replace the buffer that still serves smaller scenes.
            self.instance_buffer = catch_device_errors(&self.device, || {
                Ok(instance_buffer(&self.device, self.instances.len()))
            })?;
        }
        self.queue.write_buffer(&self.instance_buffer, 0, bytes);
        let uniforms = Uniforms { size: size.into(), light: scene.light().into() };
        self.queue.write_buffer(&self.uniform_buffer, 0, bytemuck::bytes_of(&uniforms));
        Ok(())
    }

    /// Redraws the part of the static cache that has changed.
    fn record_static(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        stats: &mut DrawStats,
    ) {
        if scene.static_count == 0 {
            return;
        }
        let bounds = self.bounds();
        let background = self.clear_color(scene.background);
        let static_cache = self
            .static_cache
            .get_or_insert_with(|| StaticCache::new(self.post_process.texture(self.size)));
        let instances = &self.instances[..scene.static_count as usize];
        let Some(dirty) = static_cache.update(scene, instances, bounds) else { return };
        let load = if dirty == bounds { LoadOp::Clear(background) } else { LoadOp::Load };
        let mut pass = pipeline::begin_pass(encoder, &static_cache.texture.view, load);
        if dirty != bounds {
            set_scissor(&mut pass, dirty);
            pass.set_blend_constant(background);
            self.clear.draw(&mut pass, &[]);
            stats.draw_calls += 1;
        }
        self.record_shapes(&mut pass, scene, 0..scene.static_count, dirty, stats);
    }

    /// Copies the static cache, draws the other instances over it, and applies bloom.
    fn record_dynamic(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        target: &wgpu::TextureView,
        stats: &mut DrawStats,
    ) {
        if scene.has_bloom {
            self.bloom_targets
                .get_or_insert_with(|| BloomTargets::new(&self.post_process, self.size));
        }
        let bloom_targets = self.bloom_targets.as_ref().filter(|_| scene.has_bloom);
        let scene_view = bloom_targets.map_or(target, |targets| &targets.scene.view);
        let mut load = LoadOp::Clear(self.clear_color(scene.background));
        let mut static_cache = self.static_cache.as_ref().filter(|_| scene.static_count > 0);
        // On a software driver, a plain copy is several times faster than a shader's.
        let to = scene_view.texture();
        let can_copy = |static_cache: &mut &StaticCache| {
            to.usage().contains(TextureUsages::COPY_DST)
                && to.format() == static_cache.texture.view.texture().format()
        };
        if let Some(static_cache) = static_cache.take_if(can_copy) {
            let from = static_cache.texture.view.texture().as_image_copy();
            encoder.copy_texture_to_texture(from, to.as_image_copy(), to.size());
            load = LoadOp::Load;
        }
        let mut pass = pipeline::begin_pass(encoder, scene_view, load);
        if let Some(static_cache) = static_cache {
            self.copy.draw(&mut pass, &[&static_cache.texture]);
            stats.draw_calls += 1;
        }
        self.record_shapes(&mut pass, scene, scene.static_count..u32::MAX, self.bounds(), stats);
        drop(pass);
        if let Some(bloom_targets) = bloom_targets {
            stats.draw_calls += self.bloom.record(encoder, bloom_targets, target);
        }
    }

    /// Draws some of the scene's instances, as far as they lie within `area`.
    fn record_shapes(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        scene: &Scene,
        wanted: Range<u32>,
        area: Rect,
        stats: &mut DrawStats,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(0, self.instance_buffer.slice(..));
        for Batch { clip, instances } in &scene.batches {
            let instances = instances.start.max(wanted.start)..instances.end.min(wanted.end);
            if clip.overlaps(area) && !instances.is_empty() {
                set_scissor(
                    pass,
                    Rect { min: clip.min.max(area.min), max: clip.max.min(area.max) },
                );
                stats.draw_calls += 1;
                stats.instances += instances.len() as u32;
                pass.draw(0..4, instances);
            }
        }
    }

    fn clear_color(&self, color: Color) -> wgpu::Color {
        let a = unorm(color.a);
        let [r, g, b] = [color.r, color.g, color.b]
            .map(unorm)
            .map(|value| a * if self.linear { srgb_to_linear(value) } else { value });
        wgpu::Color { r, g, b, a }
    }
}

fn set_scissor(pass: &mut wgpu::RenderPass<'_>, area: Rect) {
    let (corner, size) = (area.min, area.size());
    pass.set_scissor_rect(corner.x as u32, corner.y as u32, size.x as u32, size.y as u32);
}

fn instance_buffer(device: &wgpu::Device, instances: usize) -> wgpu::Buffer {
    let size_bytes = instances.next_power_of_two() * size_of::<Instance>();
    pipeline::buffer(device, "instances", size_bytes, BufferUsages::VERTEX)
}
