use gemlock_renderer::TextStyle;

use super::*;

const STYLE: TextStyle = TextStyle::new(20.0);

#[test]
fn width_follows_the_glyphs_and_the_size() {
    assert_eq!(STYLE.measure(""), 0.0);
    // Digits are 0.564 em each, so that a counter does not jitter.
    assert_near(STYLE.measure("0123456789"), 112.8, 0.01);
    assert_near(TextStyle::new(2.0).measure("1111111111"), 11.28, 0.01);
    assert!(STYLE.measure("WWW") > 3.0 * STYLE.measure("iii"));
    assert!(STYLE.bold().measure("Word") > STYLE.measure("Word"));
}

#[test]
fn a_cut_line_never_passes_its_width() {
    let name = "Екатерина the Great";
    let full = STYLE.measure(name);
    assert_eq!(STYLE.max_width(full).measure(name), full);
    for limit in (0..full as u32).map(|limit| limit as f32) {
        let width = STYLE.max_width(limit).measure(name);
        assert!(width <= limit && width > limit - 25.0, "{width} within {limit}");
    }
}

#[test]
fn a_size_that_is_not_positive_gives_no_text() {
    for size in [0.0, -4.0, f32::NAN, f32::INFINITY] {
        let mut scene = black_scene();
        assert_eq!(scene.overlay().text("x", MIDDLE, TextStyle::new(size)), 0.0);
        assert_eq!(scene.instance_count(), 0);
    }
}
