//! The window's options for each kind of desktop, and its first size.

use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::error::EventLoopError;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::monitor::MonitorHandle;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Theme, Window, WindowAttributes};

use crate::theme;

/// A window takes at most this share of a monitor's width and height, or else it is maximised. winit
/// does not report the work area, and the rest is for the title bar and a taskbar or dock.
const MAX_SHARE: f32 = 0.8;

pub(super) fn event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    // The default menu takes Cmd+Q, and ends the program before it can ask.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

/// Hides the window on Cmd+H, which the default menu would have handled.
#[cfg(target_os = "macos")]
pub(super) fn hide_on_request(events: &ActiveEventLoop, context: &egui::Context) {
    if context.input_mut(|input| input.consume_key(egui::Modifiers::MAC_CMD, egui::Key::H)) {
        winit::platform::macos::ActiveEventLoopExtMacOS::hide_application(events);
    }
}

pub(super) fn is_wayland(events: &ActiveEventLoop) -> bool {
    events.display_handle().is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_)))
}

pub(super) fn first_window(events: &ActiveEventLoop) -> WindowAttributes {
    let attributes =
        Window::default_attributes().with_title("Gemlock").with_theme(Some(Theme::Dark));
    // This is both Wayland's app id and X11's class.
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
        attributes, "gemlock", "gemlock",
    );

    // Wayland has no primary monitor, and the window may open on any.
    let smallest = || events.available_monitors().min_by_key(|it| points(it).y as u32);
    let monitor = events.primary_monitor().or_else(smallest);
    let size = first_size(monitor.as_ref().map(points));
    let attributes = attributes
        .with_inner_size(LogicalSize::new(size.x, size.y))
        .with_maximized(size != theme::LEAST_SIZE);

    // Windows puts each new window further down than the last, even if it then runs off the screen.
    let Some(monitor) = monitor.filter(|_| cfg!(windows)) else { return attributes };
    let margin = (points(&monitor) - size) * monitor.scale_factor() as f32;
    let PhysicalPosition { x, y } = monitor.position();
    attributes
        .with_position(PhysicalPosition::new(x + margin.x as i32 / 2, y + margin.y as i32 / 4))
}

fn points(monitor: &MonitorHandle) -> egui::Vec2 {
    let LogicalSize { width, height } = monitor.size().to_logical(monitor.scale_factor());
    egui::vec2(width, height)
}

/// The size in points while the window is not maximised. A monitor may report a size of 0.
fn first_size(monitor: Option<egui::Vec2>) -> egui::Vec2 {
    let room = monitor.filter(|size| size.min_elem() > 1.0).map(|size| size * MAX_SHARE);
    let fitting = room.map_or(1.0, |room| (room / theme::LEAST_SIZE).min_elem());
    (theme::LEAST_SIZE * fitting.min(1.0)).round()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_window_leaves_room_for_a_title_bar_and_a_taskbar() {
        for (pixels, scale, expected) in [
            ([1920.0, 1080.0], 1.0, [1280.0, 720.0]),
            ([1920.0, 1080.0], 1.25, [1229.0, 691.0]),
            ([1920.0, 1080.0], 1.5, [1024.0, 576.0]),
            ([1366.0, 768.0], 1.0, [1092.0, 614.0]),
            ([2560.0, 1440.0], 1.5, [1280.0, 720.0]),
            ([1080.0, 1920.0], 1.0, [864.0, 486.0]),
            ([0.0, 0.0], 1.0, [1280.0, 720.0]),
        ] {
            let size = first_size(Some(egui::Vec2::from(pixels) / scale));
            assert_eq!(size, expected.into(), "{pixels:?} at {scale}");
        }
    }
}
