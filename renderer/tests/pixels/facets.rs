use std::collections::HashSet;
use std::f32::consts::PI;

use gemlock_renderer::Cut;

use super::*;

fn faceted(cut: Cut) -> Shape {
    Shape::gem(MIDDLE, 45.0, 8, cut).flat_top().fill(Color::hex(0xc03040))
}

fn silhouette(shape: Shape) -> Vec<u8> {
    let mut scene = Scene::new(100, 100, Color::TRANSPARENT);
    scene.overlay().draw(shape);
    capture(&scene).pixels().iter().map(|pixel| pixel.a).collect()
}

#[test]
fn a_faceted_shape_has_its_polygons_outline_and_many_tones() {
    for cut in [Cut::Brilliant, Cut::Step] {
        assert_eq!(
            silhouette(faceted(cut)),
            silhouette(Shape::polygon(MIDDLE, 45.0, 8).flat_top())
        );
        let image = drawn(&[faceted(cut).glint(0.0)]);
        let middle = (30..70).flat_map(|x| (15..85).map(move |y| (x, y)));
        let tones: HashSet<_> = middle.map(|(x, y)| image.pixel(x, y).unwrap().r / 32).collect();
        assert!(tones.len() >= 4, "{cut:?} has the tones {tones:?}");
    }
    assert_ne!(drawn(&[faceted(Cut::Brilliant)]), drawn(&[faceted(Cut::Step)]));
}

#[test]
fn the_side_towards_the_light_is_brighter_however_the_shape_is_rotated() {
    for cut in [Cut::Brilliant, Cut::Step, Cut::Rough { seed: 3 }] {
        for (angle, towards, lit, shaded) in
            [(0.0, -1.0, 20, 79), (PI / 2.0, -1.0, 20, 79), (0.0, 1.0, 79, 20)]
        {
            let mut scene = black_scene();
            scene.set_light(vec2(towards, 0.0));
            scene.overlay().draw(faceted(cut).glint(0.0).rotated(angle));
            let image = capture(&scene);
            let [lit, shaded] = [lit, shaded].map(|x| image.pixel(x, 50).unwrap().r);
            assert!(lit > shaded + 20, "{cut:?} at {angle}: {lit} against {shaded}");
        }
    }
}

#[test]
fn only_a_glint_is_white() {
    let has_white = |shape| drawn(&[shape]).pixels().contains(&Color::WHITE);
    assert!(has_white(faceted(Cut::Brilliant)));
    assert!(!has_white(faceted(Cut::Brilliant).glint(0.0)));
    assert!(!has_white(faceted(Cut::Rough { seed: 0 })));
}

#[test]
fn each_seed_gives_another_rough_outline() {
    let outlines: HashSet<_> =
        (0..8).map(|seed| silhouette(faceted(Cut::Rough { seed }))).collect();
    assert_eq!(outlines.len(), 8);
}

#[test]
fn a_faceted_shape_five_pixels_wide_keeps_its_colour() {
    let tiny = Shape::gem(MIDDLE + 0.5, 2.5, 6, Cut::Brilliant).fill(Color::hex(0x2040e0));
    let Color { r, b, .. } = drawn(&[tiny]).pixel(50, 50).unwrap();
    assert!(b > 200 && r < 110, "red {r}, blue {b}");
}
