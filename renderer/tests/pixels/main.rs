//! Draws on a real adapter and checks the pixels. With no adapter these tests fail.

mod camera;
mod capture;
mod facets;
mod frames;
mod layers;
mod measure;
mod shapes;
mod sprites;
mod text;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use gemlock_renderer::{Color, Image, Layer, Offscreen, Rect, Scene, Shape, Vec2, vec2};

const RED: Color = Color::hex(0xff0000);
const BLUE: Color = Color::hex(0x0000ff);
const MIDDLE: Vec2 = vec2(50.0, 50.0);
const WHOLE: Rect = Rect::new(0.0, 0.0, 100.0, 100.0);

fn open() -> Offscreen {
    Offscreen::new().unwrap_or_else(|error| panic!("{error}"))
}

fn gpu() -> MutexGuard<'static, Offscreen> {
    static SHARED: LazyLock<Mutex<Offscreen>> = LazyLock::new(|| Mutex::new(open()));
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn capture(scene: &Scene) -> Image {
    gpu().capture(scene).unwrap()
}

fn black_scene() -> Scene {
    Scene::new(100, 100, Color::BLACK)
}

/// What `draw` makes of a black image of 100 by 100 pixels.
fn render<T>(draw: impl FnOnce(&mut Layer<'_>) -> T) -> Image {
    let mut scene = black_scene();
    draw(&mut scene.overlay());
    capture(&scene)
}

fn drawn(shapes: &[Shape]) -> Image {
    render(|layer| shapes.iter().for_each(|&shape| layer.draw(shape)))
}

/// The sum of the image's red light: on black, the area that white covers.
fn area(image: &Image) -> f32 {
    let light = |pixel: &Color| match f32::from(pixel.r) / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    };
    image.pixels().iter().map(light).sum()
}

/// The left, top, right and bottom of the pixels that are not black.
fn lit_bounds(image: &Image) -> [u32; 4] {
    let width = image.size()[0];
    let lit = (0..).zip(image.pixels()).filter(|(_, pixel)| **pixel != Color::BLACK);
    lit.map(|(index, _)| (index % width, index / width)).fold(
        [u32::MAX, u32::MAX, 0, 0],
        |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        },
    )
}

/// Drivers may round a channel differently by a step or two.
#[track_caller]
fn assert_pixel(image: &Image, x: u32, y: u32, expected: Color) {
    let pixel = image.pixel(x, y).unwrap();
    let mut channels = bytemuck::bytes_of(&pixel).iter().zip(bytemuck::bytes_of(&expected));
    assert!(
        channels.all(|(a, b)| a.abs_diff(*b) <= 2),
        "({x}, {y}) is {pixel:?}, not {expected:?}"
    );
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}
