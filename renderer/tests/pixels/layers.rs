use gemlock_renderer::{Camera, Error, MAX_INSTANCES, TextStyle};

use super::*;

#[test]
fn later_shapes_and_layers_cover_earlier_ones() {
    let mut scene = black_scene();
    scene.overlay().draw(Shape::rect(WHOLE).fill(RED));
    scene.overlay().text("M", MIDDLE, TextStyle::new(20.0));
    scene.layer(Camera::pixels(WHOLE.inset(20.0))).draw(Shape::rect(WHOLE).fill(BLUE));
    scene.overlay().draw(Shape::circle(vec2(30.0, 30.0), 5.0));
    let image = capture(&scene);
    assert_pixel(&image, 10, 10, RED);
    assert_pixel(&image, 30, 30, Color::WHITE);
    (45..75).for_each(|x| assert_pixel(&image, x, 50, BLUE));
}

#[test]
fn a_layer_scales_lengths_by_its_camera() {
    let mut scene = black_scene();
    let mut layer = scene.layer(Camera::fit(Rect::new(0.0, 0.0, 25.0, 25.0), WHOLE));
    let border = 2.0 * layer.pixel();
    layer.draw(Shape::rect(Rect::new(5.0, 5.0, 10.0, 15.0)).rounded(2.0).outline(border, RED));
    let in_pixels = Shape::rect(Rect::new(20.0, 20.0, 40.0, 60.0)).rounded(8.0).outline(2.0, RED);
    assert_eq!(capture(&scene), drawn(&[in_pixels]));
}

#[test]
fn a_layer_is_clipped_to_its_viewport_and_to_the_scene() {
    let mut scene = black_scene();
    for viewport in [
        Rect::new(-20.0, 30.0, 60.0, 500.0),
        Rect::new(200.0, 0.0, 50.0, 50.0),
        Rect::new(60.0, 10.0, 0.0, 50.0),
        Rect::new(f32::NAN, 0.0, 50.0, 50.0),
    ] {
        scene.layer(Camera::pixels(viewport)).draw(Shape::circle(MIDDLE, 900.0));
    }
    assert_eq!(lit_bounds(&capture(&scene)), [0, 30, 40, 100]);
}

#[test]
fn only_what_is_out_of_view_is_dropped() {
    let mut scene = black_scene();
    let bar = Shape::rect(Rect::around(vec2(-20.0, 50.0), vec2(4.0, 60.0)));
    scene.overlay().draw(bar);
    assert_eq!(scene.instance_count(), 0);
    scene.overlay().draw(bar.rotated(std::f32::consts::FRAC_PI_2));
    assert_eq!(lit_bounds(&capture(&scene)), [0, 48, 10, 52]);
}

#[test]
fn ten_thousand_shapes_and_text_take_one_draw_call() {
    let color = |index: u32| Color::hex(index * 1601);
    let mut scene = black_scene();
    scene.overlay().text("12 34", MIDDLE, TextStyle::new(12.0));
    for index in 0..10_000 {
        let cell = Rect::new((index % 100) as f32, (index / 100) as f32, 1.0, 1.0);
        scene.overlay().draw(Shape::rect(cell).fill(color(index)));
    }
    let mut gpu = gpu();
    let image = gpu.capture(&scene).unwrap();
    assert_eq!((gpu.stats().draw_calls, gpu.stats().instances), (1, 10_004));
    (0..10_000).for_each(|index| assert_pixel(&image, index % 100, index / 100, color(index)));
}

#[test]
fn an_overfull_scene_is_refused_until_it_is_reset() {
    let mut scene = black_scene();
    let mut layer = scene.overlay();
    layer.text("gone", MIDDLE, TextStyle::new(12.0));
    (0..MAX_INSTANCES).for_each(|_| layer.draw(Shape::circle(MIDDLE, 1.0)));
    assert_eq!(scene.instance_count(), MAX_INSTANCES);
    assert!(matches!(gpu().capture(&scene), Err(Error::TooManyShapes)));
    scene.reset(3, 2, BLUE);
    assert_eq!(capture(&scene).pixels(), [BLUE; 6]);
}
