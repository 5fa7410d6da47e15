//! Finds a graphics adapter, and opens it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use wgpu::{Backends, DeviceType};

use crate::{Error, catch_device_errors};

/// An open device.
#[non_exhaustive]
pub struct Gpu {
    /// The window's surface, if [`open_gpu`] was given one.
    pub surface: Option<Arc<wgpu::Surface<'static>>>,
    /// The adapter that the device was opened on.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    /// Whether the adapter is a software rasteriser that runs on the CPU.
    pub is_software: bool,
}

/// Opens the best adapter on which `prepare` succeeds: a GPU on any backend, or else a software
/// driver. `WGPU_BACKEND` (`vulkan`, `metal`, `dx12` or `gl`) in the environment narrows the choice.
///
/// For each family of backends, `describe` gives the display, if there is one. `surface` returns
/// `Some(Some(_))` with the surface that the adapter must support, `Some(None)` if there is no
/// window, or `None` if this family cannot draw to the window. `prepare` makes the pipelines. If it
/// fails or causes a device error, the next adapter is tried.
///
/// # Errors
///
/// The error of the best adapter if all fail, or [`Error::NoAdapter`].
pub fn open_gpu<T>(
    describe: impl Fn() -> wgpu::InstanceDescriptor,
    surface: impl Fn(&wgpu::Instance) -> Option<Option<wgpu::Surface<'static>>>,
    mut prepare: impl FnMut(Gpu) -> Result<T, Error>,
) -> Result<T, Error> {
    let list = |family: Backends| {
        let backends = family & Backends::all().with_env();
        let flags = wgpu::InstanceFlags::empty().with_env();
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..describe() });
        let Some(surface) = surface(&instance) else { return Vec::new() };
        let surface = surface.map(Arc::new);
        pollster::block_on(instance.enumerate_adapters(backends))
            .into_iter()
            .filter(|adapter| surface.as_ref().is_none_or(|it| adapter.is_surface_supported(it)))
            .map(|adapter| (Rank::of(&adapter.get_info()), (surface.clone(), adapter)))
            .collect()
    };
    // Vulkan is what the shaders are tested on, and Wine's DirectX 12 cannot compile them. Merely
    // loading OpenGL is slow and makes some drivers print, so it comes last.
    let families = [Backends::VULKAN, Backends::PRIMARY - Backends::VULKAN, Backends::SECONDARY];
    first_that_works(families.into_iter().map(list), |rank, (surface, adapter)| {
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults()
                .using_resolution(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(Error::device)?;
        let is_software = rank == Rank::Software;
        catch_device_errors(&device.clone(), || {
            prepare(Gpu { surface, adapter, device, queue, is_software })
        })
    })
}

/// The kinds of adapter, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Discrete,
    Integrated,
    Unknown,
    Virtual,
    Software,
}

impl Rank {
    fn of(info: &wgpu::AdapterInfo) -> Self {
        // OpenGL does not report the device type. wgpu guesses it from the name, and misses these
        // two.
        let is_named = |name| info.name.contains(name);
        match info.device_type {
            _ if is_named("softpipe") || is_named("Basic Render Driver") => Self::Software,
            DeviceType::DiscreteGpu => Self::Discrete,
            DeviceType::IntegratedGpu => Self::Integrated,
            DeviceType::Other => Self::Unknown,
            DeviceType::VirtualGpu => Self::Virtual,
            DeviceType::Cpu => Self::Software,
        }
    }
}

/// Tries each family's GPUs, and then all software drivers. A family is loaded only once the GPUs
/// of those before it have failed.
fn first_that_works<A, T>(
    families: impl Iterator<Item = Vec<(Rank, A)>>,
    mut open: impl FnMut(Rank, A) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut first_error = None;
    let mut attempt = |(rank, adapter)| {
        // wgpu panics when it drops a device whose creation failed halfway.
        let opened = panic::catch_unwind(AssertUnwindSafe(|| open(rank, adapter)));
        match opened.unwrap_or_else(|_| Err(Error::device("it could not be opened"))) {
            Ok(opened) => Some(opened),
            Err(error) => {
                first_error.get_or_insert(error);
                None
            }
        }
    };
    let mut software = Vec::new();
    let mut gpus = families.flat_map(|mut adapters| {
        software.extend(adapters.extract_if(.., |(rank, _)| *rank == Rank::Software));
        adapters.sort_by_key(|(rank, _)| *rank);
        adapters
    });
    let on_gpu = gpus.find_map(&mut attempt);
    drop(gpus);
    let opened = on_gpu.or_else(|| software.into_iter().find_map(attempt));
    opened.ok_or(first_error.unwrap_or(Error::NoAdapter))
}

#[cfg(test)]
mod tests {
    use super::Rank::{Discrete, Integrated, Software, Unknown};
    use super::*;

    #[test]
    fn every_gpu_is_tried_before_any_software_driver_and_the_first_error_is_returned() {
        let families = [
            vec![(Software, "lavapipe"), (Integrated, "Intel"), (Discrete, "Radeon")],
            vec![(Software, "WARP")],
            vec![(Unknown, "OpenGL")],
        ];
        let mut tried = Vec::new();
        let opened = first_that_works(families.into_iter(), |_, name| {
            tried.push(name);
            Err::<(), _>(Error::device(name))
        });
        assert_eq!(tried, ["Radeon", "Intel", "OpenGL", "lavapipe", "WARP"]);
        assert_eq!(opened.unwrap_err().to_string(), "the graphics device failed: Radeon");
    }

    #[test]
    fn no_further_family_is_loaded_once_a_gpu_works() {
        let vulkan = vec![(Software, "lavapipe"), (Integrated, "Intel")];
        let families = [vulkan].into_iter().chain(std::iter::from_fn(|| panic!("it is loaded")));
        assert_eq!(first_that_works(families, |_, name| Ok(name)).unwrap(), "Intel");
    }

    #[test]
    fn opengl_drivers_of_unknown_kind_are_ranked_by_name() {
        let rank = |name: &str| {
            let unknown = wgpu::AdapterInfo::new(DeviceType::Other, wgpu::Backend::Gl);
            Rank::of(&wgpu::AdapterInfo { name: name.into(), ..unknown })
        };
        let names = ["softpipe", "D3D12 (Microsoft Basic Render Driver)", "virgl"];
        assert_eq!(names.map(rank), [Software, Software, Unknown]);
    }
}
