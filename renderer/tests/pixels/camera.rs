use gemlock_renderer::Camera;

use super::*;

fn board() -> Camera {
    Camera::fit(Rect::new(10.0, 10.0, 20.0, 10.0), Rect::new(100.0, 0.0, 200.0, 200.0))
}

#[test]
fn fitting_centres_the_world_and_keeps_its_proportions() {
    assert_eq!(board().scale(), 10.0);
    assert_eq!(board().to_pixel(vec2(10.0, 10.0)), vec2(100.0, 50.0));
    assert_eq!(board().to_world(vec2(300.0, 150.0)), vec2(30.0, 20.0));
    assert_eq!(board().visible(), Rect::new(10.0, 5.0, 20.0, 20.0));
}

#[test]
fn zooming_holds_the_point_under_the_cursor() {
    let zoomed = board().zoomed(4.0, vec2(120.0, 60.0));
    assert_eq!(zoomed.scale(), 40.0);
    assert_eq!(zoomed.to_world(vec2(120.0, 60.0)), vec2(12.0, 11.0));
}

#[test]
fn panning_drags_the_world() {
    assert_eq!(board().panned(vec2(5.0, -20.0)).to_pixel(vec2(10.0, 10.0)), vec2(105.0, 30.0));
}

#[test]
fn an_empty_world_or_viewport_still_maps_to_numbers() {
    let empty = Rect::default();
    for (world, viewport) in [(empty, WHOLE), (WHOLE, empty), (empty, empty)] {
        let camera = Camera::fit(world, viewport);
        assert_eq!(camera.to_world(camera.to_pixel(MIDDLE)), MIDDLE);
    }
}

#[test]
fn a_rectangle_holds_its_top_left_but_not_its_bottom_right() {
    assert!(WHOLE.contains(Vec2::ZERO) && !WHOLE.contains(vec2(100.0, 50.0)));
    assert_eq!(WHOLE.inset(10.0), Rect::new(10.0, 10.0, 80.0, 80.0));
    assert_eq!(WHOLE.inset(70.0), Rect::new(50.0, 50.0, 0.0, 0.0));
}
