//! The background of the menus: a ring of the eight gems around a special tower.

use std::f32::consts::TAU;

use gemlock_core::Choice;
use gemlock_gemtd::Gem;
use gemlock_renderer::{Camera, Color, Cut, Scene, Shape, Vec2, vec2};

use crate::palette;
use crate::playfield::gem;

pub(crate) fn draw(scene: &mut Scene, time: f64) {
    let (window, turn) = (scene.bounds(), (time / 90.0).fract() as f32 * TAU);
    scene.set_light(Vec2::from_angle(-2.2 + 0.5 * (turn * 12.0).sin()));
    scene
        .overlay()
        .draw(Shape::rect(window).fill(Color::hex(0x141c36)).gradient(palette::BACKDROP_LOW));

    // One unit is the ring's radius.
    let scale = (window.size() / vec2(5.4, 3.0)).min_element();
    let mut layer = scene.layer(Camera::new(vec2(-1.0, 0.0), scale, window));
    layer.draw(Shape::glow(Vec2::ZERO, 2.3).fill(Color::hex(0x3a2a7a).alpha(0.7)));
    for (radius, width) in [(0.66, 0.004), (1.0, 0.008), (1.32, 0.004)] {
        layer.draw(Shape::ring(Vec2::ZERO, radius, width).fill(palette::GOLD.alpha(0.25)));
    }
    for spark in 0..70_u8 {
        let (spark, depth) = (f32::from(spark), f32::from(spark % 7) / 6.0);
        let at = Vec2::from_angle(spark * 2.4 - turn) * (0.7 + spark / 40.0);
        let twinkle = 0.5 + 0.5 * (spark + turn * 20.0).sin();
        layer.draw(Shape::star(at, 0.012 + 0.018 * depth, 4, 0.3).alpha(0.15 + 0.5 * twinkle));
    }
    for &kind in Gem::ALL {
        let at = Vec2::from_angle(turn + kind.index() as f32 * TAU / Gem::COUNT as f32);
        layer.draw(Shape::glow(at, 0.5).fill(gem::color(kind).alpha(0.55)));
        layer.draw(gem::stone(kind, at, 0.21).glint(0.9));
    }
    let core = Color::hex(0xff2d6a);
    layer.draw(Shape::glow(Vec2::ZERO, 1.0).fill(core.alpha(0.6)));
    let setting =
        Shape::star(Vec2::ZERO, 0.58, 8, 0.68).rotated(-turn).outline(0.012, palette::GOLD);
    layer.draw(setting.fill(palette::GOLD.darken(0.35)).gradient(palette::GOLD.darken(0.75)));
    layer
        .draw(Shape::gem(Vec2::ZERO, 0.39, 8, Cut::Brilliant).rotated(-turn).fill(core).glint(1.0));
}
