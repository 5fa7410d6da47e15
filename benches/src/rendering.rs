//! Times the window's rendered frames of a late wave, panels included, at 1280×720.

use std::path::Path;
use std::time::Instant;

use gemlock_core::{Input, MAX_SEATS};
use gemlock_gemtd::GemTd;
use gemlock_gemtd_view::GemTdInterface;
use gemlock_renderer::{Color, Offscreen, Scene, wgpu};
use gemlock_viewer::{
    Controls, Effects, Focus, Interface, Keys, Painter, Panels, Showing, Sounds, theme,
};

use crate::median;
use crate::scorecard::Scorecard;
use crate::workload::Workload;

const SIZE: [u32; 2] = [1280, 720];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;

/// How many frames are timed. Each shows a new state.
const FRAMES: u32 = 150;
/// Untimed frames at the start, which compile shaders and fill caches.
const WARM_UP_FRAMES: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
enum CameraMode {
    AllBoards,
    OwnBoard,
    /// The camera never rests, so nothing can be kept from one frame to the next.
    Gliding,
}

struct FrameTimes {
    /// Handling events, laying out and tessellating the panels, and building the scene.
    build_ms: f64,
    /// The same when each frame is also painted, which on a software driver evicts the CPU's caches.
    build_while_painting_ms: f64,
    /// The most draw calls in any frame.
    draw_calls: u32,
    /// Frames a second, with building, painting and waiting for the device done in sequence.
    per_second: f64,
}

fn time(
    gpu: &Offscreen,
    workload: &Workload<GemTd>,
    camera: CameraMode,
    effects: Effects,
) -> FrameTimes {
    let [alone, painted] = [false, true].map(|paints| run(gpu, workload, camera, effects, paints));
    FrameTimes { build_ms: alone.build_ms, ..painted }
}

fn run(
    gpu: &Offscreen,
    workload: &Workload<GemTd>,
    camera: CameraMode,
    effects: Effects,
    paints: bool,
) -> FrameTimes {
    let (device, queue) = gpu.gpu();
    let mut painter = Painter::new(device, queue, FORMAT).expect("the format can be drawn to");
    let target = Painter::target(device, FORMAT, SIZE);
    let (mut world, seat, context) =
        (workload.world(), workload.busiest(), egui::Context::default());
    world.listen();
    theme::apply(&context);
    let mut interface =
        GemTdInterface::new(&workload.setup, world.game(), Some(seat), Path::new(""));
    let (keys, mut scene) = (Keys::new(GemTdInterface::ACTIONS), Scene::default());
    let (mut builds, mut whole_s, mut draw_calls) = (Vec::new(), 0.0, 0);
    for frame in 0..WARM_UP_FRAMES + FRAMES {
        world.step(&[Input::IDLE; MAX_SEATS]);
        let is_home =
            camera == CameraMode::OwnBoard || camera == CameraMode::Gliding && frame % 16 < 8;
        interface.look_at(if is_home { Focus::Seat(seat) } else { Focus::All });
        let (time, mut sounds) = (f64::from(frame) / 30.0, Sounds::default());
        let mut showing = Showing::new(&world, time);
        showing.lag = 0.5;
        showing.effects = effects;
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, theme::LEAST_SIZE));
        let input = egui::RawInput { screen_rect, time: Some(time), ..Default::default() };

        let started = Instant::now();
        world.events().iter().for_each(|event| interface.hear(world.frame(), event, &mut sounds));
        let output = context.run_ui(input, |ui| {
            interface.control(ui, &showing, &mut Controls::new(&keys, &mut sounds));
        });
        let panels = Panels::new(&context, output);
        scene.reset(SIZE[0], SIZE[1], Color::BLACK);
        scene.set_bloom(effects == Effects::High);
        interface.draw(&showing, &mut scene);
        let built = started.elapsed();
        let stats = painter
            .paint(&context, panels, &scene, paints.then_some(&target))
            .expect("it can be drawn");
        device.poll(wgpu::PollType::wait_indefinitely()).expect("the device answers");
        if frame >= WARM_UP_FRAMES {
            builds.push(built.as_secs_f64() * 1e3);
            whole_s += started.elapsed().as_secs_f64();
            draw_calls = draw_calls.max(stats.draw_calls);
        }
    }
    let build_ms = median(builds);
    FrameTimes {
        build_ms,
        build_while_painting_ms: build_ms,
        draw_calls,
        per_second: f64::from(FRAMES) / whole_s,
    }
}

pub(crate) fn report(card: &mut Scorecard) {
    let (gpu, workload) =
        (Offscreen::new().expect("there is a graphics adapter"), Workload::late_wave());
    let adapter = gpu.gpu().0.adapter_info().name;
    card.print_line(format_args!("\nOne picture on {adapter}"));
    card.print_line(format_args!(
        "  {:<30}{:>14}{:>18}{:>12}{:>10}",
        "", "Building, ms", "While painting", "Draw calls", "A second"
    ));
    let mut rows = Vec::new();
    let [low, high, ..] = [
        ("Eight boards, low effects", CameraMode::AllBoards, Effects::Low),
        ("Eight boards, high effects", CameraMode::AllBoards, Effects::High),
        ("One board, low effects", CameraMode::OwnBoard, Effects::Low),
        ("One board, high effects", CameraMode::OwnBoard, Effects::High),
        ("Gliding, low effects", CameraMode::Gliding, Effects::Low),
    ]
    .map(|(name, camera, effects)| {
        let figures = time(&gpu, &workload, camera, effects);
        let FrameTimes { build_ms, build_while_painting_ms: cold_ms, draw_calls, per_second } = figures;
        card.print_line(format_args!("  {name:<30}{build_ms:>14.2}{cold_ms:>18.2}{draw_calls:>12}{per_second:>10.0}"));
        rows.push(serde_json::json!({ "name": name, "build_ms": build_ms, "build_while_painting_ms": cold_ms,
            "draw_calls": draw_calls, "per_second": per_second }));
        figures
    });
    card.record("adapter", adapter);
    card.record("pictures", rows);
    card.figure("build_ms", "Eight boards: building, ms", low.build_ms.max(high.build_ms), ..=1.0);
    card.figure("draw_calls", "Eight boards: draw calls", high.draw_calls.into(), ..=20.0);
    card.figure(
        "pictures_a_second",
        "Eight boards: pictures a second, on low",
        low.per_second,
        30.0..,
    );
}
