//! The window's surface, with the device and the egui context that draw on it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use egui_system_font_provider::SystemFontProvider;
use gemlock_renderer::wgpu::{self, CurrentSurfaceTexture as Acquired};
use gemlock_renderer::{Error, Scene, open_gpu};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::{Painter, Panels, theme};

/// When the surface or the device is lost, all of this is made anew, since egui's textures go too.
pub(super) struct Canvas {
    pub(super) input: egui_winit::State,
    pub(super) is_software: bool,
    pub(super) refresh_period: Duration,
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    device: wgpu::Device,
    queue: wgpu::Queue,
    painter: Painter,
    is_lost: Arc<AtomicBool>,
}

impl Canvas {
    pub(super) fn new(events: &ActiveEventLoop, window: &Arc<Window>) -> Result<Self, Error> {
        let display = || Box::new(events.owned_display_handle());
        let (surface, adapter, device, queue) = open_gpu(
            || wgpu::InstanceDescriptor::new_with_display_handle(display()),
            |instance| instance.create_surface(window.clone()).ok().map(Some),
        )?;
        let surface = surface.ok_or(Error::NoAdapter)?;
        let mut configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or(Error::NoAdapter)?;
        let wgpu::SurfaceCapabilities { formats: offered, usages, .. } =
            surface.get_capabilities(&adapter);
        configuration.usage |= usages & wgpu::TextureUsages::COPY_DST;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let plain = plain.into_iter().find(|format| offered.contains(format));
        configuration.format = plain.unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        configuration.desired_maximum_frame_latency = 1;

        let is_lost = Arc::new(AtomicBool::new(false));
        let [on_loss, on_error] = [is_lost.clone(), is_lost.clone()];
        device.set_device_lost_callback(move |_, _| on_loss.store(true, Ordering::Relaxed));
        // wgpu would panic, as it does when a surface dies while it is being configured.
        device.on_uncaptured_error(Arc::new(move |error| {
            gemlock_cli::terminal::warn(error);
            on_error.store(true, Ordering::Relaxed);
        }));

        let context = egui::Context::default();
        theme::apply(&context);
        context.add_font_provider(Arc::new(SystemFontProvider::new()));
        let (scale, side) = (window.scale_factor(), device.limits().max_texture_dimension_2d);
        let (root, side) = (egui::ViewportId::ROOT, Some(side as usize));
        let rate = window.current_monitor().and_then(|screen| screen.refresh_rate_millihertz());
        Ok(Self {
            input: egui_winit::State::new(context, root, window, Some(scale as f32), None, side),
            is_software: adapter.get_info().device_type == wgpu::DeviceType::Cpu,
            refresh_period: Duration::from_secs(1000) / rate.unwrap_or(0).max(60_000),
            painter: Painter::new(&device, &queue, configuration.format)?,
            surface: Some(surface),
            configuration,
            is_configured: false,
            device,
            queue,
            is_lost,
        })
    }

    pub(super) fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    /// Lets go of the window, which can have only one surface.
    pub(super) fn release(&mut self) {
        self.surface = None;
    }

    pub(super) fn present(
        &mut self,
        panels: Panels,
        scene: &Scene,
        is_visible: bool,
    ) -> Result<(), Error> {
        let frame = is_visible.then(|| self.acquire(scene.size())).flatten();
        let view = frame.as_ref().map(|frame| frame.texture.create_view(&Default::default()));
        let painted = self.painter.paint(self.input.egui_ctx(), panels, scene, view.as_ref());
        frame.into_iter().for_each(|frame| self.queue.present(frame));
        if self.is_lost() { Ok(()) } else { painted.map(drop) }
    }

    fn acquire(&mut self, size: [u32; 2]) -> Option<wgpu::SurfaceTexture> {
        let size = size.map(|side| side.min(self.device.limits().max_texture_dimension_2d));
        let Self { surface, configuration, .. } = self;
        let surface = surface.as_ref()?;
        if !self.is_configured || size != [configuration.width, configuration.height] {
            [configuration.width, configuration.height] = size;
            surface.configure(&self.device, configuration);
            self.is_configured = true;
        }
        if self.is_lost.load(Ordering::Relaxed) {
            return None;
        }
        match surface.get_current_texture() {
            Acquired::Success(frame) => return Some(frame),
            Acquired::Suboptimal(frame) => {
                self.is_configured = false;
                return Some(frame);
            }
            Acquired::Timeout | Acquired::Occluded => {}
            Acquired::Outdated => self.is_configured = false,
            _ => self.is_lost.store(true, Ordering::Relaxed),
        }
        None
    }
}
