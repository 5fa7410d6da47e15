//! Destroys the device at each point of a frame. Nothing may panic, and the frame must fail.

use egui::{Context, RawInput, Ui};
use gemlock_renderer::{Color, Error, Offscreen, Scene, catch_device_errors, wgpu};
use gemlock_viewer::{Painter, Panels, Scenery};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const SIZE: [u32; 2] = [64, 64];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Point {
    BeforePainter,
    BeforeTarget,
    BeforeFirstFrame,
    BetweenFrames,
    AfterUploads,
    InRenderPass,
    BeforeReading,
}

/// Destroys a device when a frame reaches one point.
#[derive(Clone)]
struct Fault {
    device: wgpu::Device,
    at: Option<Point>,
    /// Whether wgpu calls back at once, as it does when a driver reports the loss.
    is_reported: bool,
}

impl Fault {
    fn reach(&self, point: Point) {
        if self.at == Some(point) {
            self.device.destroy();
            if self.is_reported {
                self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            }
        }
    }
}

impl egui_wgpu::CallbackTrait for Fault {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        _: &egui_wgpu::ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        _: &mut egui_wgpu::CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        self.reach(Point::AfterUploads);
        Vec::new()
    }

    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        _: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        self.reach(Point::InRenderPass);
    }
}

fn show_panel(ui: &mut Ui) {
    ui.label("Ready");
    let place = egui::Rect::from_min_max([32.0, 32.0].into(), [64.0, 64.0].into());
    ui.painter().rect_filled(place, 0.0, egui::Color32::WHITE);
}

/// Paints two frames as a video does, and returns a pixel of the world and one of the panel.
fn paint_video(at: Option<Point>, is_reported: bool) -> Result<[Option<Color>; 2], Error> {
    let (gpu, context) = (Offscreen::new().unwrap(), Context::default());
    let (device, queue) = gpu.gpu();
    let fault = Fault { device: device.clone(), at, is_reported };
    let scene = Scene::new(SIZE[0], SIZE[1], Color::hex(0xff0000));

    fault.reach(Point::BeforePainter);
    let mut painter = Painter::new(device, queue, FORMAT)?;
    fault.reach(Point::BeforeTarget);
    let target = Painter::target(device, FORMAT, SIZE);
    for point in [Point::BeforeFirstFrame, Point::BetweenFrames] {
        let output = context.run_ui(RawInput::default(), |ui| {
            show_panel(ui);
            ui.painter().add(egui_wgpu::Callback::new_paint_callback(ui.max_rect(), fault.clone()));
        });
        fault.reach(point);
        painter.paint(&context, Panels::new(&context, output), &scene, Some(&target))?;
    }
    fault.reach(Point::BeforeReading);
    let image = gpu.read(target.texture())?;
    Ok([image.pixel(8, 56), image.pixel(56, 56)])
}

#[test]
fn a_loss_at_any_point_of_a_frame_is_an_error() {
    use Point::*;
    for point in [
        BeforePainter,
        BeforeTarget,
        BeforeFirstFrame,
        BetweenFrames,
        AfterUploads,
        InRenderPass,
        BeforeReading,
    ] {
        for is_reported in [false, true] {
            let painted = paint_video(Some(point), is_reported);
            assert!(matches!(painted, Err(Error::Device(_))), "{point:?}: {painted:?}");
        }
    }
    assert_eq!(
        paint_video(None, false).unwrap(),
        [0xff0000, 0xffffff].map(|it| Some(Color::hex(it)))
    );
}

/// In a browser eframe draws the panels after the scenery, with nothing to catch a panic.
#[test]
fn a_loss_leaves_egui_nothing_to_upload() {
    let (gpu, context) = (Offscreen::new().unwrap(), Context::default());
    let (device, queue) = gpu.gpu();
    let mut panels = egui_wgpu::Renderer::new(device, FORMAT, Default::default());
    let mut scenery = Scenery::new(device, queue, FORMAT, &mut panels).unwrap();
    let target = Painter::target(device, FORMAT, SIZE);
    let mut frame = || {
        let mut painted = None;
        let mut output = context.run_ui(RawInput::default(), |ui| {
            show_panel(ui);
            painted = Some(scenery.paint(ui.ctx(), &Scene::new(64, 64, Color::BLACK), &target));
        });
        output.textures_delta.clear();
        let meshes = context.tessellate(output.shapes, 1.0);
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: SIZE, pixels_per_point: 1.0 };
        let mut encoder = device.create_command_encoder(&Default::default());
        panels.update_buffers(device, queue, &mut encoder, &meshes, &screen);
        painted.unwrap().map(|_| meshes.len()).map_err(|error| error.to_string())
    };
    assert_eq!(frame(), Ok(1));
    device.destroy();
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    for _ in 0..2 {
        assert_eq!(frame(), Err("the graphics device failed: it was lost".into()));
    }
}

#[test]
#[should_panic = "a bug"]
fn a_panic_on_a_healthy_device_is_not_taken_for_a_loss() {
    let gpu = Offscreen::new().unwrap();
    let _ = catch_device_errors::<()>(gpu.gpu().0, || panic!("a bug"));
}
