//! Draws a scene into a texture.

use glam::{Vec2, vec2};
use wgpu::BufferUsages;

use crate::atlas::Atlas;
use crate::color::{fraction, srgb_to_linear};
use crate::error::catch_device_errors;
use crate::instance::Instance;
use crate::pipeline::{self, Frame};
use crate::{Color, Error, Scene};

/// The work that a frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DrawStats {
    /// Draw calls issued.
    pub draw_calls: u32,
    /// Shapes and letters drawn.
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
            let atlas = Atlas::new(device);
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
            })
        })
    }

    /// Clears `target` to the scene's background, draws the scene and submits the work.
    ///
    /// `target` shows a whole texture. If its size is not the scene's, as happens while a window is
    /// resized, the scene is drawn unscaled from the top left.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyShapes`], [`Error::TooManyGlyphs`] or [`Error::Device`]. A lost device is
    /// reported only to its owner, through [`wgpu::Device::set_device_lost_callback`].
    pub fn draw(&mut self, scene: &Scene, target: &wgpu::TextureView) -> Result<DrawStats, Error> {
        if scene.overflowed {
            return Err(Error::TooManyShapes);
        }
        let size = vec2(target.texture().width() as f32, target.texture().height() as f32);
        catch_device_errors(&self.device.clone(), || {
            self.upload(scene, size)?;
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let stats = self.record(&mut encoder, scene, target, size);
            self.queue.submit([encoder.finish()]);
            Ok(stats)
        })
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

    fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        target: &wgpu::TextureView,
        size: Vec2,
    ) -> DrawStats {
        let load = wgpu::LoadOp::Clear(self.clear_color(scene.background));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, self.instance_buffer.slice(..));
        let mut stats = DrawStats::default();
        for batch in &scene.batches {
            let (corner, extent) = (batch.clip.min, batch.clip.max.min(size) - batch.clip.min);
            if extent.min_element() > 0.0 {
                let [x, y, width, height] =
                    [corner.x, corner.y, extent.x, extent.y].map(|v| v as u32);
                pass.set_scissor_rect(x, y, width, height);
                pass.draw(0..4, batch.instances.clone());
                stats.draw_calls += 1;
                stats.instances += batch.instances.len() as u32;
            }
        }
        stats
    }

    fn clear_color(&self, color: Color) -> wgpu::Color {
        let a = fraction(color.a);
        let [r, g, b] = [color.r, color.g, color.b]
            .map(fraction)
            .map(|value| a * if self.linear { srgb_to_linear(value) } else { value });
        wgpu::Color { r, g, b, a }
    }
}

fn instance_buffer(device: &wgpu::Device, instances: usize) -> wgpu::Buffer {
    let size_bytes = instances.next_power_of_two() * size_of::<Instance>();
    pipeline::buffer(device, "instances", size_bytes, BufferUsages::VERTEX)
}
