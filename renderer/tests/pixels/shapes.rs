use std::f32::consts::{FRAC_PI_2, PI};

use super::*;

/// Half of white's light, in sRGB.
const HALF_LIGHT: Color = Color::rgb(188, 188, 188);

#[test]
fn every_shape_covers_its_area() {
    let oblong = Rect::around(MIDDLE, vec2(60.0, 40.0));
    for (shape, expected) in [
        (Shape::rect(oblong), 2400.0),
        (Shape::rect(oblong).rotated(0.5), 2400.0),
        (Shape::rect(oblong).rounded(15.0), 2400.0 - (4.0 - PI) * 225.0),
        (Shape::circle(MIDDLE, 30.0), PI * 900.0),
        (Shape::ellipse(MIDDLE, vec2(40.0, 10.0)), PI * 400.0),
        (Shape::ring(MIDDLE, 30.0, 4.0), PI * 240.0),
        (Shape::arc(MIDDLE, 30.0, 4.0, 1.0, PI), PI * 124.0),
        (Shape::line(vec2(20.0, 10.0), vec2(80.0, 90.0), 6.0), 600.0 + PI * 9.0),
        (Shape::polygon(MIDDLE, 40.0, 3), 2078.5),
        (Shape::polygon(MIDDLE, 40.0, 6).stretched(0.5, 1.0), 2078.5),
        (Shape::star(MIDDLE, 40.0, 5, 0.5), 2351.1),
        (Shape::chequer(oblong, 2.5, Color::BLACK), 1200.0),
        (Shape::grid(oblong, 10.0, 1.0, Color::WHITE), 456.0),
    ] {
        let covered = area(&drawn(&[shape]));
        assert!((covered / expected - 1.0).abs() < 0.01, "{covered}, not {expected}: {shape:?}");
    }
}

#[test]
fn an_edge_through_a_pixel_lights_it_by_half() {
    let image = drawn(&[Shape::rect(Rect::new(10.0, 10.0, 20.5, 20.0))]);
    assert_eq!(lit_bounds(&image), [10, 10, 31, 30]);
    assert_pixel(&image, 10, 10, Color::WHITE);
    assert_pixel(&image, 30, 20, HALF_LIGHT);
}

#[test]
fn a_hairline_keeps_its_weight_wherever_it_falls() {
    for y in [50.0, 50.25, 50.5] {
        let line = Shape::rect(Rect::new(10.0, y, 80.0, 0.25));
        assert_near(area(&drawn(&[line])), 20.0, 0.5);
    }
    assert_near(area(&drawn(&[Shape::ring(MIDDLE, 40.0, 0.25)])), PI * 20.0, 1.5);
}

#[test]
fn angles_run_clockwise_from_the_top() {
    assert_eq!(
        lit_bounds(&drawn(&[Shape::arc(MIDDLE, 30.0, 4.0, 0.0, FRAC_PI_2)])),
        [48, 18, 82, 52]
    );
    assert_eq!(
        lit_bounds(&drawn(&[Shape::arc(MIDDLE, 30.0, 4.0, 0.0, -FRAC_PI_2)])),
        [18, 18, 52, 52]
    );
    let triangle = Shape::polygon(MIDDLE, 40.0, 3);
    assert_pixel(&drawn(&[triangle]), 50, 15, Color::WHITE);
    assert_pixel(&drawn(&[triangle.rotated(FRAC_PI_2)]), 85, 50, Color::WHITE);
    assert_pixel(&drawn(&[triangle.flat_top()]), 50, 85, Color::WHITE);
}

#[test]
fn an_outline_lies_inside_the_edge() {
    let image = drawn(&[Shape::rect(WHOLE.inset(10.0)).fill(RED).outline(3.0, BLUE)]);
    for (x, color) in [(9, Color::BLACK), (10, BLUE), (12, BLUE), (13, RED)] {
        assert_pixel(&image, x, 50, color);
    }
}

#[test]
fn an_opaque_colour_comes_back_as_given() {
    for color in [Color::hex(0x0380c4), Color::hex(0xfe2a10)] {
        assert_pixel(&drawn(&[Shape::rect(WHOLE).fill(color)]), 5, 5, color);
        assert_pixel(&capture(&Scene::new(1, 1, color)), 0, 0, color);
    }
}

#[test]
fn alpha_and_gradients_blend_in_linear_light() {
    let red = Shape::rect(WHOLE).fill(RED);
    assert_pixel(&drawn(&[red, red.fill(BLUE).alpha(0.5)]), 5, 5, Color::rgb(187, 0, 188));
    let fade = drawn(&[red.gradient(BLUE)]);
    assert_pixel(&fade, 5, 24, Color::rgb(225, 0, 136));
}

#[test]
fn colours_mix_and_keep_their_opacity() {
    assert_eq!(RED.mix(BLUE, 0.25), Color::rgb(191, 0, 64));
    assert_eq!(RED.alpha(0.5).lighten(0.2), Color { r: 255, g: 51, b: 51, a: 128 });
    assert_eq!(RED.alpha(0.5).darken(0.2), Color { r: 204, g: 0, b: 0, a: 128 });
}

#[test]
fn a_glow_adds_light_and_fades_out() {
    let image = drawn(&[Shape::rect(WHOLE).fill(RED), Shape::glow(MIDDLE + 0.5, 40.0).fill(BLUE)]);
    assert_pixel(&image, 50, 50, Color::hex(0xff00ff));
    assert_pixel(&image, 70, 50, Color::rgb(255, 0, 137));
    assert_pixel(&image, 90, 50, RED);
}

#[test]
fn a_blur_straddles_the_edge() {
    let image = drawn(&[Shape::rect(WHOLE.inset(30.5)).blurred(20.0)]);
    assert_pixel(&image, 19, 50, Color::BLACK);
    assert_pixel(&image, 30, 50, HALF_LIGHT);
    assert_pixel(&image, 41, 50, Color::WHITE);
    assert!(image.pixel(24, 50).unwrap().r > 50);
}

#[test]
fn a_chequer_starts_with_its_fill_at_the_top_left() {
    let image = drawn(&[Shape::chequer(WHOLE.inset(3.0), 5.0, BLUE).fill(RED)]);
    for (x, y, color) in [(3, 3, RED), (7, 7, RED), (8, 7, BLUE), (7, 8, BLUE), (8, 8, RED)] {
        assert_pixel(&image, x, y, color);
    }
}

#[test]
fn shapes_with_no_area_or_no_numbers_are_left_out() {
    let mut scene = black_scene();
    for shape in [
        Shape::circle(MIDDLE, 0.0),
        Shape::circle(MIDDLE, -5.0),
        Shape::circle(MIDDLE, f32::INFINITY),
        Shape::circle(Vec2::NAN, 5.0),
        Shape::rect(WHOLE).rotated(f32::NAN),
        Shape::arc(MIDDLE, 30.0, 4.0, 0.0, 0.0),
        Shape::star(MIDDLE, 30.0, 5, f32::NAN),
    ] {
        scene.overlay().draw(shape);
        assert_eq!(scene.instance_count(), 0, "{shape:?}");
    }
}
