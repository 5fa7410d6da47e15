//! The window's surface, with the device that draws on it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use gemlock_renderer::wgpu::{self, CurrentSurfaceTexture as Acquired};
use gemlock_renderer::{Error, Gpu, Scene, catch_device_errors, open_gpu};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::{Painter, Panels};

/// A surface and its device. After an [`Error::Device`] it is unusable. It must be discarded
/// before another is opened, since a window can have only one surface.
pub(super) struct Canvas {
    pub(super) is_software: bool,
    surface: Arc<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    device: wgpu::Device,
    queue: wgpu::Queue,
    painter: Painter,
    window: Arc<Window>,
}

impl Canvas {
    pub(super) fn open(
        events: &ActiveEventLoop,
        window: &Arc<Window>,
        accepts_software: bool,
    ) -> Result<Self, Error> {
        let display = || Box::new(events.owned_display_handle());
        open_gpu(
            || wgpu::InstanceDescriptor::new_with_display_handle(display()),
            |instance| instance.create_surface(window.clone()).ok().map(Some),
            |gpu| match gpu.is_software && !accepts_software {
                true => Err(Error::NoAdapter),
                false => Self::new(gpu, window.clone()),
            },
        )
    }

    fn new(gpu: Gpu, window: Arc<Window>) -> Result<Self, Error> {
        let Gpu { surface, adapter, device, queue, is_software, .. } = gpu;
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

        let mut canvas = Self {
            painter: Painter::new(&device, &queue, configuration.format)?,
            is_software,
            surface,
            configuration,
            is_configured: false,
            device,
            queue,
            window,
        };
        // An adapter that claims the surface may still fail to make a swapchain for it.
        canvas.configure(canvas.window.inner_size().into())?;
        let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = adapter.get_info();
        tracing::info!(name, %backend, driver, driver_info, is_software, "graphics adapter");
        Ok(canvas)
    }

    pub(super) fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Returns whether a frame went to the screen. A hidden window only takes in egui's textures.
    pub(super) fn present(
        &mut self,
        context: &egui::Context,
        panels: Panels,
        scene: &Scene,
        is_visible: bool,
    ) -> Result<bool, Error> {
        let presented = catch_device_errors(&self.device.clone(), || {
            let frame = if is_visible { self.acquire(scene.size())? } else { None };
            let view = frame.as_ref().map(|frame| frame.texture.create_view(&Default::default()));
            let painted = self.painter.paint(context, panels, scene, view.as_ref());
            let Some(frame) = frame else { return painted.map(|_| false) };
            if let Err(error) = painted {
                abandon(frame);
                return Err(error);
            }
            self.window.pre_present_notify();
            self.queue.present(frame);
            Ok(true)
        });
        // A loss is the cause of whatever else went wrong.
        self.painter.check().and(presented)
    }

    /// Drops a canvas that has failed. wgpu asserts that a queue and a swapchain have finished their
    /// work, which on a lost device they may never do. Two panics in one drop would abort.
    pub(super) fn discard(self) {
        let Self { painter, queue, device, surface, .. } = self;
        let _ = panic::catch_unwind(AssertUnwindSafe(|| drop((painter, queue, device))));
        let _ = panic::catch_unwind(AssertUnwindSafe(|| drop(surface)));
    }

    fn configure(&mut self, size: [u32; 2]) -> Result<(), Error> {
        let size = size.map(|side| side.clamp(1, self.max_texture_side()));
        let configuration = &mut self.configuration;
        if self.is_configured && size == [configuration.width, configuration.height] {
            return Ok(());
        }
        [configuration.width, configuration.height] = size;
        self.is_configured = true;
        catch_device_errors(&self.device, || {
            self.surface.configure(&self.device, configuration);
            self.painter.check()
        })
    }

    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        self.configure(size)?;
        match self.surface.get_current_texture() {
            Acquired::Success(frame) => return Ok(Some(frame)),
            Acquired::Suboptimal(frame) => {
                self.is_configured = false;
                return Ok(Some(frame));
            }
            Acquired::Timeout | Acquired::Occluded => {}
            Acquired::Outdated => self.is_configured = false,
            _ => return Err(Error::Device("the window's surface was lost".into())),
        }
        Ok(None)
    }
}

/// Lets go of a frame that will not be presented. wgpu 30 keeps a lost device's frame when it is
/// dropped, and then panics as the surface goes. It does release one that is dropped while the thread
/// unwinds, and `resume_unwind` prints nothing.
fn abandon(frame: wgpu::SurfaceTexture) {
    let _ = panic::catch_unwind(AssertUnwindSafe(|| {
        let _frame = frame;
        panic::resume_unwind(Box::new(()))
    }));
}
