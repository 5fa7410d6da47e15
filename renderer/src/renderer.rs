//! Draws a scene into a texture.

use std::ops::Range;

use glam::Vec2;
use wgpu::{BlendFactor, BufferUsages, LoadOp, TextureUsages};

use crate::atlas::Atlas;
use crate::bloom::{Bloom, Plates};
use crate::color::{fraction, srgb_to_linear};
use crate::error::catch_device_errors;
use crate::filter::{Darkroom, Filter};
use crate::instance::Instance;
use crate::pipeline::{self, Frame};
use crate::scene::Batch;
use crate::still::Still;
use crate::{Color, Error, Rect, Scene};

/// The work that a frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStats {
    /// Draw calls issued.
    pub draw_calls: u32,
    /// Shapes and letters drawn, without those that were kept from the last frame.
    pub instances: u32,
}

/// Draws scenes with a device that the caller owns, such as a window's.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    linear: bool,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    frame_buffer: wgpu::Buffer,
    instance_buffer: wgpu::Buffer,
    /// The scene's instances, with the letters placed in the atlas.
    instances: Vec<Instance>,
    atlas: Atlas,
    darkroom: Darkroom,
    wipe: Filter,
    copy: Filter,
    bloom: Bloom,
    /// The size of the last target, which the textures below share. They are made when needed.
    size: [u32; 2],
    still: Option<Still>,
    plates: Option<Plates>,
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
            let (atlas, darkroom) = (Atlas::new(device), Darkroom::new(device, format));
            let pipeline = pipeline::pipeline(device, format);
            let frame_buffer =
                pipeline::buffer(device, "frame", size_of::<Frame>(), BufferUsages::UNIFORM);
            Ok(Self {
                device: device.clone(),
                queue: queue.clone(),
                linear: pipeline::takes_linear(format),
                bindings: pipeline::bindings(device, &pipeline, &frame_buffer, &atlas.view()),
                pipeline,
                frame_buffer,
                instance_buffer: instance_buffer(device, 1),
                instances: Vec::new(),
                atlas,
                wipe: darkroom.filter("wipe", 0, Some([BlendFactor::Constant, BlendFactor::Zero])),
                copy: darkroom.filter("copy", 1, None),
                bloom: Bloom::new(&darkroom),
                darkroom,
                size: [0; 2],
                still: None,
                plates: None,
            })
        })
    }

    /// Clears `target` to the scene's background, draws the scene and submits the work.
    ///
    /// `target` shows a whole texture. If its size is not the scene's, as happens while a window is
    /// resized, the scene is drawn unscaled from the top left. A [settled](Scene::settle) scene is
    /// drawn faster if the texture can be copied to.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyShapes`], [`Error::TooManyGlyphs`] or [`Error::Device`]. A lost device is
    /// reported only to its owner, through [`wgpu::Device::set_device_lost_callback`].
    pub fn draw(&mut self, scene: &Scene, target: &wgpu::TextureView) -> Result<DrawStats, Error> {
        if scene.overflowed {
            return Err(Error::TooManyShapes);
        }
        let size = [target.texture().width(), target.texture().height()];
        if self.size != size {
            (self.size, self.still, self.plates) = (size, None, None);
        }
        let drawn = catch_device_errors(&self.device.clone(), || {
            self.upload(scene, self.bounds().size())?;
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut stats = DrawStats::default();
            self.record_still(&mut encoder, scene, &mut stats);
            self.record_rest(&mut encoder, scene, target, &mut stats);
            self.queue.submit([encoder.finish()]);
            Ok(stats)
        });
        // Work that failed has not reached the textures, which may themselves be what failed.
        drawn.inspect_err(|_| (self.still, self.plates) = (None, None))
    }

    fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size[0] as f32, self.size[1] as f32)
    }

    fn upload(&mut self, scene: &Scene, size: Vec2) -> Result<(), Error> {
        self.instances.clone_from(&scene.instances);
        self.atlas.resolve(&self.queue, &scene.glyphs, &mut self.instances)?;
        let bytes: &[u8] = bytemuck::cast_slice(&self.instances);
        if self.instance_buffer.size() < bytes.len() as u64 {
            // A failed allocation must not replace the buffer that still serves smaller scenes.
            self.instance_buffer = catch_device_errors(&self.device, || {
                Ok(instance_buffer(&self.device, self.instances.len()))
            })?;
        }
        self.queue.write_buffer(&self.instance_buffer, 0, bytes);
        let frame = Frame { size: size.into(), light: scene.light().into() };
        self.queue.write_buffer(&self.frame_buffer, 0, bytemuck::bytes_of(&frame));
        Ok(())
    }

    /// Brings the picture of what stands still up to date.
    fn record_still(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        stats: &mut DrawStats,
    ) {
        if scene.still == 0 {
            return;
        }
        let (bounds, background) = (self.bounds(), self.clear_color(scene.background));
        let still = self.still.get_or_insert_with(|| Still::new(self.darkroom.canvas(self.size)));
        let instances = &self.instances[..scene.still as usize];
        let Some(stale) = still.update(scene, instances, bounds) else { return };
        let load = if stale == bounds { LoadOp::Clear(background) } else { LoadOp::Load };
        let mut pass = pipeline::begin_pass(encoder, &still.canvas.view, load);
        if stale != bounds {
            set_scissor(&mut pass, stale);
            pass.set_blend_constant(background);
            self.wipe.apply(&mut pass, &[]);
            stats.draw_calls += 1;
        }
        self.record_shapes(&mut pass, scene, 0..scene.still, stale, stats);
    }

    fn record_rest(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        target: &wgpu::TextureView,
        stats: &mut DrawStats,
    ) {
        if scene.has_bloom {
            self.plates.get_or_insert_with(|| Plates::new(&self.darkroom, self.size));
        }
        let plates = self.plates.as_ref().filter(|_| scene.has_bloom);
        let sharp = plates.map_or(target, |plates| &plates.sharp.view);
        let mut load = LoadOp::Clear(self.clear_color(scene.background));
        let mut still = self.still.as_ref().filter(|_| scene.still > 0);
        // On a software driver, a plain copy is several times faster than a shader's.
        let to = sharp.texture();
        let can_copy = |still: &mut &Still| {
            to.usage().contains(TextureUsages::COPY_DST)
                && to.format() == still.canvas.view.texture().format()
        };
        if let Some(still) = still.take_if(can_copy) {
            let from = still.canvas.view.texture().as_image_copy();
            encoder.copy_texture_to_texture(from, to.as_image_copy(), to.size());
            load = LoadOp::Load;
        }
        let mut pass = pipeline::begin_pass(encoder, sharp, load);
        if let Some(still) = still {
            self.copy.apply(&mut pass, &[&still.canvas]);
            stats.draw_calls += 1;
        }
        self.record_shapes(&mut pass, scene, scene.still..u32::MAX, self.bounds(), stats);
        drop(pass);
        stats.draw_calls += plates.map_or(0, |plates| self.bloom.record(encoder, plates, target));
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
        pass.set_bind_group(0, &self.bindings, &[]);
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
        let a = fraction(color.a);
        let [r, g, b] = [color.r, color.g, color.b]
            .map(fraction)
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
