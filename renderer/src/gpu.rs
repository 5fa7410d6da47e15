//! Finds a graphics adapter, and opens it.

use crate::Error;

/// Opens a GPU, or else a software driver. `WGPU_BACKEND` (`vulkan`, `metal`, `dx12` or `gl`) in the
/// environment narrows the choice.
///
/// For each family of backends, `describe` gives the display, if there is one. `surface` gives what
/// the adapter must be able to draw on, or `None` if this family cannot serve the window.
///
/// # Errors
///
/// [`Error::NoAdapter`] or [`Error::Device`].
pub fn open_gpu(
    describe: impl Fn() -> wgpu::InstanceDescriptor,
    surface: impl Fn(&wgpu::Instance) -> Option<Option<wgpu::Surface<'static>>>,
) -> Result<(Option<wgpu::Surface<'static>>, wgpu::Adapter, wgpu::Device, wgpu::Queue), Error> {
    let find = |family: wgpu::Backends| {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: family & wgpu::Backends::all().with_env(),
            flags: wgpu::InstanceFlags::empty().with_env(),
            ..describe()
        });
        let surface = surface(&instance)?;
        let request = instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface.as_ref(),
            ..Default::default()
        });
        let adapter = pollster::block_on(request).ok()?;
        Some((surface, adapter))
    };
    // Vulkan is what the shaders are tested on, and Wine's DirectX 12 cannot compile them. Merely loading
    // OpenGL is slow and makes some drivers print, so it is the last resort.
    let vulkan = wgpu::Backends::VULKAN;
    let families = [vulkan, wgpu::Backends::PRIMARY - vulkan, wgpu::Backends::SECONDARY];
    let (surface, adapter) = families.into_iter().find_map(find).ok_or(Error::NoAdapter)?;
    let request = adapter.request_device(&wgpu::DeviceDescriptor {
        required_limits: wgpu::Limits::downlevel_webgl2_defaults()
            .using_resolution(adapter.limits()),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    });
    let (device, queue) = pollster::block_on(request).map_err(Error::device)?;
    Ok((surface, adapter, device, queue))
}
