//! Caching between rendered frames, and bloom.

use gemlock_renderer::{Camera, TextStyle};

use super::*;

/// Discs at these places and a word, and then a ring that lies over them.
fn scene(places: &[Vec2], word: &str, settles: bool) -> Scene {
    let mut scene = black_scene();
    let mut layer = scene.overlay();
    places.iter().for_each(|&at| layer.draw(Shape::circle(at, 12.0).fill(RED.alpha(0.6))));
    layer.text(word, vec2(5.0, 88.0), TextStyle::new(14.0));
    if settles {
        scene.settle();
    }
    scene.overlay().draw(Shape::ring(MIDDLE, 20.0, 3.0).fill(BLUE));
    scene
}

#[test]
fn the_static_cache_looks_as_if_it_were_drawn_afresh() {
    let (mut cached, [a, b, c]) = (open(), [vec2(20.0, 20.0), vec2(35.0, 30.0), vec2(70.0, 60.0)]);
    let steps: [(&[Vec2], _); _] =
        [(&[a, b], "one"), (&[a, b, c], "one"), (&[b, c], "one"), (&[b, c], "two"), (&[], "two")];
    for (places, word) in steps {
        let kept = cached.capture(&scene(places, word, true)).unwrap();
        let fresh = capture(&scene(places, word, false));
        for (index, &pixel) in (0..).zip(fresh.pixels()) {
            assert_pixel(&kept, index % 100, index / 100, pixel);
        }
    }
    cached.capture(&scene(&[], "two", true)).unwrap();
    assert_eq!(cached.stats().instances, 1);
}

#[test]
fn an_appended_scene_keeps_its_clip_and_its_glyphs() {
    let draw = |scene: &mut Scene| {
        let mut layer = scene.layer(Camera::pixels(Rect::new(0.0, 0.0, 50.0, 100.0)));
        layer.draw(Shape::circle(MIDDLE, 30.0).fill(BLUE));
        layer.text("Map", vec2(30.0, 50.0), TextStyle::new(20.0));
    };
    let [mut direct, mut joined] = [(); 2].map(|()| scene(&[MIDDLE], "one", false));
    let mut part = black_scene();
    draw(&mut direct);
    draw(&mut part);
    joined.append(&part);
    assert!(capture(&direct).pixels() == capture(&joined).pixels());
}

#[test]
fn bloom_spills_from_what_is_bright_and_not_from_what_is_dim() {
    let spill = |color| {
        let mut scene = black_scene();
        scene.set_bloom(true);
        scene.overlay().draw(Shape::circle(MIDDLE, 10.0).fill(color));
        capture(&scene).pixel(66, 50).unwrap()
    };
    assert!(spill(RED).r > 30 && spill(RED).b == 0, "{:?}", spill(RED));
    assert_eq!(spill(RED.darken(0.6)), Color::BLACK);
}
