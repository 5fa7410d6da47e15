//! Drawing with no window and no display.

use std::sync::mpsc;

use crate::error::catch_device_errors;
use crate::{DrawStats, Error, Gpu, Image, Renderer, Scene, open_gpu, pipeline};

/// The longest side of a captured image, in pixels. An old device may allow less.
pub const MAX_CAPTURE_SIDE: u32 = 8192;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// Renders scenes to [`Image`]s on a device that it owns. Opening one is slow, so reuse it.
///
/// Its calls block, so in a browser use [`Renderer`] instead.
pub struct Offscreen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    stats: DrawStats,
}

impl Offscreen {
    /// Opens a device as [`open_gpu`] does.
    ///
    /// On Linux with no desktop session, Mesa prints a harmless complaint about `XDG_RUNTIME_DIR`.
    /// `NODEVICE_SELECT=1` in the environment silences it.
    ///
    /// # Errors
    ///
    /// [`Error::NoAdapter`] or [`Error::Device`].
    pub fn new() -> Result<Self, Error> {
        let no_display = wgpu::InstanceDescriptor::new_without_display_handle;
        let prepare = |Gpu { device, queue, .. }| {
            let renderer = Renderer::new(&device, &queue, FORMAT)?;
            Ok(Self { device, queue, renderer, stats: DrawStats::default() })
        };
        open_gpu(no_display, |_| Some(None), prepare)
    }

    /// Checks a size without opening a device, so that a command can refuse it at once.
    ///
    /// # Errors
    ///
    /// [`Error::Size`] if a side is zero or past [`MAX_CAPTURE_SIDE`].
    pub fn check_size(width: u32, height: u32) -> Result<(), Error> {
        check_sides(width, height, MAX_CAPTURE_SIDE)
    }

    /// Draws `scene` at its own size and waits for the pixels. One driver gives the same pixels
    /// every time; different drivers differ slightly.
    ///
    /// # Errors
    ///
    /// [`Error::Size`], before anything is allocated, or an error of [`Renderer::draw`].
    pub fn capture(&mut self, scene: &Scene) -> Result<Image, Error> {
        let [width, height] = scene.size();
        let limit = MAX_CAPTURE_SIDE.min(self.device.limits().max_texture_dimension_2d);
        check_sides(width, height, limit)?;
        catch_device_errors(&self.device.clone(), || {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
            let texture = pipeline::texture(&self.device, "capture", scene.size(), FORMAT, usage);
            self.stats = self.renderer.draw(scene, &texture.create_view(&Default::default()))?;
            self.read(&texture)
        })
    }

    /// The draw calls and instances of the last capture.
    pub fn stats(&self) -> DrawStats {
        self.stats
    }

    /// The device and its queue, for other drawing with no display.
    pub fn gpu(&self) -> (&wgpu::Device, &wgpu::Queue) {
        (&self.device, &self.queue)
    }

    /// Waits for the pixels of a texture of this device, which is 8-bit RGBA and can be copied from.
    ///
    /// # Errors
    ///
    /// [`Error::Device`].
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Image, Error> {
        catch_device_errors(&self.device, || self.copy_out(texture))
    }

    fn copy_out(&self, texture: &wgpu::Texture) -> Result<Image, Error> {
        let (width, height) = (texture.width(), texture.height());
        let row_bytes = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size_bytes = row_bytes as usize * height as usize;
        let buffer =
            pipeline::buffer(&self.device, "capture", size_bytes, wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        // On a lost device the mapping fails at once, and polling it would panic.
        let result = mapped.try_recv().or_else(|_| {
            self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(Error::device)?;
            mapped.recv().map_err(Error::device)
        });
        result?.map_err(Error::device)?;

        let rows = buffer.get_mapped_range(..).map_err(Error::device)?;
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for row in rows.chunks_exact(row_bytes as usize) {
            pixels.extend_from_slice(bytemuck::cast_slice(&row[..width as usize * 4]));
        }
        Ok(Image::from_premultiplied(width, height, pixels))
    }
}

fn check_sides(width: u32, height: u32, limit: u32) -> Result<(), Error> {
    let fits = |side| (1..=limit).contains(&side);
    if fits(width) && fits(height) { Ok(()) } else { Err(Error::Size { width, height, limit }) }
}
