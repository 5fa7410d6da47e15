//! Draws every shape and text style at several sizes:
//! `cargo run -p gemlock-renderer --example sampler -- sampler.png`

use std::error::Error;

use gemlock_renderer::{
    Align, Camera, Color, Cut, Layer, Offscreen, Rect, Scene, Shape, TextStyle, Vec2, vec2,
};

const GOLD: Color = Color::hex(0xf0b040);
const BLUE: Color = Color::hex(0x4890e0);
const SLATE: Color = Color::hex(0x222c3a);

/// Eight faceted polygons that differ by outline alone, and two with the rough cut.
fn faceted_shapes(at: Vec2) -> [Shape; 10] {
    let gem = |sides, cut, color| Shape::gem(at, 0.46, sides, cut).fill(Color::hex(color));
    [
        gem(8, Cut::Brilliant, 0xe0203c).flat_top(),
        gem(4, Cut::Step, 0x14b060).flat_top().stretched(0.95, 1.25),
        gem(6, Cut::Brilliant, 0x2860f0),
        gem(3, Cut::Brilliant, 0xf4b820).stretched(1.1, 1.1),
        gem(4, Cut::Brilliant, 0xa048e8).stretched(0.75, 1.05),
        gem(5, Cut::Brilliant, 0xc8dcec).flat_top().glint(1.0),
        gem(6, Cut::Step, 0x30d0d0).stretched(0.6, 1.05).rotated(0.7),
        gem(12, Cut::Brilliant, 0xf08858).stretched(1.0, 0.7),
        gem(7, Cut::Rough { seed: 1 }, 0x70747c),
        gem(6, Cut::Rough { seed: 2 }, 0x787068).rotated(0.4),
    ]
}

fn plain_shapes(at: Vec2) -> [Shape; 10] {
    let square = Rect::around(at, Vec2::splat(0.8));
    [
        Shape::rect(square).rounded(0.15).fill(BLUE).gradient(SLATE).outline(0.03, GOLD),
        Shape::ellipse(at, vec2(0.45, 0.25)).rotated(-0.5).fill(BLUE).outline(0.04, Color::WHITE),
        Shape::arc(at, 0.35, 0.12, 0.0, 4.5).fill(GOLD),
        Shape::line(at - 0.3, at + 0.3, 0.15).fill(BLUE),
        Shape::polygon(at, 0.45, 5).stretched(0.7, 1.0).fill(SLATE).outline(0.05, GOLD),
        Shape::star(at, 0.45, 5, 0.45).fill(GOLD).outline(0.03, Color::WHITE),
        Shape::glow(at, 0.5).fill(GOLD),
        Shape::rect(square.inset(0.1)).rounded(0.1).blurred(0.3).fill(BLUE),
        Shape::chequer(square, 0.1, SLATE).fill(BLUE).rounded(0.1),
        Shape::grid(square, 0.1, 0.01, GOLD).fill(SLATE),
    ]
}

fn draw_shapes(layer: &mut Layer<'_>) {
    for column in 0..10 {
        let x = column as f32 + 0.5;
        layer.draw(faceted_shapes(vec2(x, 0.55))[column]);
        layer.draw(plain_shapes(vec2(x, 1.5))[column]);
    }
}

fn draw_text(layer: &mut Layer<'_>) {
    let sample = "Level 27: 1,480 gold → Žofia & Дмитрий ◆ 宝";
    let mut y = 400.0;
    for size in [8.0, 9.0, 10.0, 11.0, 12.0, 14.0, 18.0, 26.0] {
        layer.text(sample, vec2(10.0, y), TextStyle::new(size));
        layer.text(sample, vec2(620.0, y), TextStyle::new(size).bold().color(GOLD));
        y += size * 1.3 + 6.0;
    }
    layer.draw(Shape::rect(Rect::new(10.0, 590.0, 420.0, 110.0)).fill(Color::hex(0xc8d4c0)));
    let small = TextStyle::new(13.0).align(Align::Center);
    layer.text(sample, vec2(220.0, 615.0), small.color(Color::BLACK));
    layer.text(sample, vec2(220.0, 645.0), small.bold().halo(Color::BLACK));
    layer.text(sample, vec2(220.0, 675.0), small.color(Color::BLACK).max_width(120.0));
    layer.text("Gemlock Я", vec2(460.0, 645.0), TextStyle::new(110.0).bold().halo(BLUE));
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of the PNG to write")?;
    let mut scene = Scene::new(1280, 720, Color::hex(0x10141c));
    let world = Rect::new(0.0, 0.0, 10.0, 2.0);
    scene.overlay().draw(Shape::ring(vec2(1150.0, 645.0), 50.0, 0.5));
    for (x, y, cell) in [
        (0.0, 0.0, 128.0),
        (10.0, 270.0, 52.0),
        (550.0, 270.0, 28.0),
        (850.0, 270.0, 16.0),
        (1030.0, 270.0, 10.0),
        (1150.0, 270.0, 5.0),
    ] {
        let viewport = Rect::new(x, y, cell * 10.0, cell * 2.0);
        draw_shapes(&mut scene.layer(Camera::fit(world, viewport)));
    }
    draw_text(&mut scene.overlay());
    std::fs::write(path, Offscreen::new()?.capture(&scene)?.to_png()?)?;
    Ok(())
}
