//! Times a frame with eight crowded boards, and writes it if given a path: `cargo run --release -p
//! gemlock-renderer --example boards -- boards.png`

use std::error::Error;
use std::time::{Duration, Instant};

use gemlock_renderer::{Camera, Color, Cut, Offscreen, Rect, Scene, Shape, TextStyle, vec2};

const BOARD: Rect = Rect::new(0.0, 0.0, 37.0, 37.0);
const COLORS: [u32; 5] = [0xe0203c, 0x14b060, 0x2860f0, 0xf4b820, 0xa048e8];

fn build(scene: &mut Scene) {
    scene.reset(1280, 720, Color::hex(0x10141c));
    for seat in 0..8 {
        let corner = vec2(12.0 + (seat % 4) as f32 * 320.0, 48.0 + (seat / 4) as f32 * 356.0);
        let name = format_args!("Player {seat}: 48 points");
        scene.overlay().text(name, corner - vec2(0.0, 14.0), TextStyle::new(14.0));
        let mut layer =
            scene.layer(Camera::fit(BOARD, Rect::new(corner.x, corner.y, 296.0, 296.0)));
        layer.draw(Shape::chequer(BOARD, 1.0, Color::hex(0x1c2430)).fill(Color::hex(0x222c3a)));
        for index in 0..600_usize {
            let cell = (index * 587 + seat * 11) % (37 * 37);
            let at = vec2((cell % 37) as f32, (cell / 37) as f32) + 0.5;
            let color = Color::hex(COLORS[index % 5]);
            layer.draw(match index {
                ..200 => Shape::gem(at, 0.55, 3 + (index % 5) as u8, Cut::Brilliant).fill(color),
                200..500 => Shape::gem(at, 0.55, 7, Cut::Rough { seed: index as u8 })
                    .fill(Color::hex(0x585c64)),
                _ => Shape::circle(at, 0.3).fill(color.lighten(0.5)),
            });
        }
    }
}

fn median(mut work: impl FnMut()) -> Duration {
    let mut times = [(); 31].map(|()| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    times.sort();
    times[15]
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut offscreen = Offscreen::new()?;
    let mut scene = Scene::default();
    println!("build the scene: {:.2?}", median(|| build(&mut scene)));
    let image = offscreen.capture(&scene)?;
    println!("draw and read back: {:.2?}", median(|| drop(offscreen.capture(&scene))));
    println!("{:?} on {}", offscreen.stats(), offscreen.gpu().0.adapter_info().name);
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, image.to_png()?)?;
    }
    Ok(())
}
