//! Draws a scene, and egui's panels over it.

use egui::{Context, FullOutput};
use gemlock_renderer::{DrawStats, Error, Renderer, Scene, catch_device_errors, wgpu};

use crate::health::DeviceHealth;
use crate::icons::{self, SHEET_SIDE};

/// Draws rendered frames into textures. One painter serves one egui context.
///
/// Once its device is lost, every call gives [`Error::Device`].
pub struct Painter {
    device: wgpu::Device,
    queue: wgpu::Queue,
    scenery: Scenery,
    panels: egui_wgpu::Renderer,
}

/// The part of a [`Painter`] that does not go through egui: the scene, and the panels' icon atlas.
pub struct Scenery {
    world: Renderer,
    icons: wgpu::TextureView,
    health: DeviceHealth,
}

impl Scenery {
    /// Prepares for targets of `format`. No texture may have been registered with `panels` yet.
    /// It takes over the device's callbacks for a loss and for uncaptured errors.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
        panels: &mut egui_wgpu::Renderer,
    ) -> Result<Self, Error> {
        let health = DeviceHealth::watch(device);
        let icons = Painter::target(device, format, [SHEET_SIDE; 2]);
        let id = panels.register_native_texture(device, &icons, wgpu::FilterMode::Linear);
        assert_eq!(id, icons::SHEET, "egui numbers textures from 0");
        let world = Renderer::new(device, queue, format);
        health.check()?;
        Ok(Self { world: world?, icons, health })
    }

    /// Draws the icons that a pass of `context` has asked for, and the scene.
    ///
    /// If the device is lost, it also discards the shapes of a pass that is still open. egui's
    /// renderer would panic on them, and in a browser a panic cannot be caught.
    pub fn paint(
        &mut self,
        context: &Context,
        scene: &Scene,
        target: &wgpu::TextureView,
    ) -> Result<DrawStats, Error> {
        let drawn = self.health.check().and_then(|()| self.draw(context, scene, target));
        if self.health.is_lost() {
            context.graphics_mut(std::mem::take);
        }
        self.health.check().and(drawn)
    }

    fn draw(
        &mut self,
        context: &Context,
        scene: &Scene,
        target: &wgpu::TextureView,
    ) -> Result<DrawStats, Error> {
        icons::with_sheet(context, |sheet| match std::mem::take(&mut sheet.is_changed) {
            true => self.world.draw(&sheet.scene, &self.icons).map(drop),
            false => Ok(()),
        })?;
        self.world.draw(scene, target)
    }
}

/// One rendered frame's panels, tessellated.
pub struct Panels {
    meshes: Vec<egui::ClippedPrimitive>,
    textures: egui::TexturesDelta,
    pixels_per_point: f32,
}

impl Panels {
    /// Tessellates the output of a pass of `context`.
    pub fn new(context: &Context, output: FullOutput) -> Self {
        let FullOutput { shapes, textures_delta: textures, pixels_per_point, .. } = output;
        // `Context::tessellate` also gathers statistics, which takes a quarter of its time.
        let (options, atlas) = (
            context.tessellation_options(|all| *all),
            context.fonts(|all| all.font_image_resolution()),
        );
        let mut tessellator =
            egui::epaint::Tessellator::new(pixels_per_point, options, atlas, Vec::new());
        Self { meshes: tessellator.tessellate_shapes(shapes), textures, pixels_per_point }
    }
}

#[cfg(not(target_family = "wasm"))]
impl Panels {
    /// The panels of the next pass, with the texture uploads of both.
    pub(crate) fn replaced_by(mut self, mut next: Self) -> Self {
        self.textures.append(std::mem::take(&mut next.textures));
        std::mem::swap(&mut self.textures, &mut next.textures);
        next
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.meshes.is_empty()
    }
}

impl Drop for Panels {
    /// egui asserts on drop that texture updates were applied. After a device failure they are not.
    fn drop(&mut self) {
        self.textures.clear();
    }
}

impl Painter {
    /// Prepares for targets of `format`, which should not be sRGB: egui blends in gamma space.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
    ) -> Result<Self, Error> {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        catch_device_errors(device, || {
            let mut panels = egui_wgpu::Renderer::new(device, format, options);
            let scenery = Scenery::new(device, queue, format, &mut panels)?;
            Ok(Self { device: device.clone(), queue: queue.clone(), scenery, panels })
        })
    }

    /// A texture to paint into where there is no window.
    pub fn target(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
    ) -> wgpu::TextureView {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                | wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::COPY_SRC
                | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Paints one rendered frame, and returns the scene's draw statistics. With no target it only
    /// uploads egui's new textures, which later frames need.
    pub fn paint(
        &mut self,
        context: &Context,
        mut panels: Panels,
        scene: &Scene,
        target: Option<&wgpu::TextureView>,
    ) -> Result<DrawStats, Error> {
        let painted = catch_device_errors(&self.device.clone(), || {
            for (id, deltas) in panels.textures.set.drain() {
                for delta in deltas {
                    self.panels.update_texture(&self.device, &self.queue, id, &delta);
                }
            }
            let Some(target) = target else { return Ok(DrawStats::default()) };
            let stats = self.scenery.paint(context, scene, target)?;
            self.paint_panels(&panels, target);
            Ok(stats)
        });
        for id in &panels.textures.free {
            self.panels.free_texture(id);
        }
        self.check().and(painted)
    }

    /// Fails if the device has been lost, or has reported an error outside the painter's own calls.
    pub fn check(&self) -> Result<(), Error> {
        self.scenery.health.check()
    }

    fn paint_panels(&mut self, panels: &Panels, target: &wgpu::TextureView) {
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.texture().width(), target.texture().height()],
            pixels_per_point: panels.pixels_per_point,
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.panels.update_buffers(
            &self.device,
            &self.queue,
            &mut encoder,
            &panels.meshes,
            &screen,
        );
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.panels.render(&mut pass.forget_lifetime(), &panels.meshes, &screen);
        self.queue.submit([encoder.finish()]);
    }
}
