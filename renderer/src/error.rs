//! The renderer's errors, and the capture of wgpu's errors as values.

use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::MAX_INSTANCES;
use crate::atlas::ATLAS_SIDE;

/// Why a scene could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is neither a GPU nor a software driver.
    #[error(
        "no graphics adapter was found. Install your GPU's driver, or Mesa's software Vulkan, \
         which needs no GPU or display (Debian and Ubuntu: \
         `apt-get install mesa-vulkan-drivers libvulkan1`)"
    )]
    NoAdapter,
    /// The image is empty or too large.
    #[error("cannot draw a {width}x{height} picture: each side must be from 1 to {limit} pixels")]
    Size {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The longest side allowed.
        limit: u32,
    },
    /// The scene was given more than [`MAX_INSTANCES`].
    #[error("the scene has more than {MAX_INSTANCES} visible shapes and letters")]
    TooManyShapes,
    /// One scene's distinct glyphs do not fit in the atlas together.
    #[error(
        "the scene's letters do not fit in the {ATLAS_SIDE}x{ATLAS_SIDE} glyph atlas: \
         use fewer large text sizes at once"
    )]
    TooManyGlyphs,
    /// A sprite's file cannot be used.
    #[error("cannot read the sprite's PNG: {0}")]
    Sprite(String),
    /// One scene's distinct sprites do not fit together in a texture with sides of this length.
    #[error("the scene's sprites do not fit in one {0}x{0} texture: use smaller files")]
    TooManySprites(u32),
    /// The device refused a command, ran out of memory or was lost.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// The PNG encoder failed.
    #[error("cannot encode the PNG: {0}")]
    Png(String),
}

impl Error {
    pub(crate) fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}

/// Runs `work` and returns the device errors it causes, on which wgpu would otherwise panic.
///
/// Some calls panic on a failed device even so: `Device::poll`, `create_buffer_init` and egui's
/// uploads. Such a panic becomes an error too. A panic on a healthy device is a bug, and is
/// propagated.
///
/// # Errors
///
/// [`Error::Device`], or the error of `work`.
pub fn catch_device_errors<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};

    let scopes = [Validation, Internal, OutOfMemory].map(|kind| device.push_error_scope(kind));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let mut root_cause = None;
    for scope in scopes.into_iter().rev() {
        // The future is ready at once on native backends. In a browser it resolves later, and must
        // not be blocked on.
        let popped = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready(Some(error)) = popped {
            root_cause.get_or_insert(error);
        }
    }
    match (root_cause, result) {
        (Some(error), _) => Err(Error::device(error)),
        (None, Ok(result)) => result,
        (None, Err(_)) if is_lost(device) => Err(Error::device("it was lost")),
        (None, Err(panic)) => panic::resume_unwind(panic),
    }
}

/// Whether the device is lost. wgpu has no query for that, but a lost device creates only invalid
/// buffers.
fn is_lost(device: &wgpu::Device) -> bool {
    let probe = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: wgpu::COPY_BUFFER_ALIGNMENT,
        usage: wgpu::BufferUsages::MAP_WRITE,
        mapped_at_creation: true,
    });
    probe.get_mapped_range_mut(..).is_err()
}
