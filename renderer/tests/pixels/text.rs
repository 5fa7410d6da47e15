use std::collections::HashSet;

use gemlock_renderer::{Align, Error, TextStyle};

use super::*;

const STYLE: TextStyle = TextStyle::new(16.0).align(Align::Center);

fn written(text: &str, style: TextStyle) -> Image {
    render(|layer| layer.text(text, MIDDLE, style))
}

#[test]
fn a_line_is_placed_by_its_alignment_and_the_middle_of_its_capitals() {
    for size in [10.0, 20.0, 33.0] {
        for (align, before) in [(Align::Left, 0.0), (Align::Center, 0.5), (Align::Right, 1.0)] {
            let style = TextStyle::new(size).align(align);
            let [left, top, right, bottom] =
                lit_bounds(&written("HH", style)).map(|side| side as f32);
            assert_near((left + right) / 2.0, 50.0 + style.measure("HH") * (0.5 - before), 1.0);
            assert_near((top + bottom) / 2.0, 50.0, 1.0);
            assert_near(bottom - top, size * 0.7, 2.0);
        }
    }
}

#[test]
fn latin_cyrillic_and_symbols_each_have_their_own_glyph() {
    let characters = ["R", "Я", "ж", "ї", "Ł", "ß", "Ω", "7", "→", "□"];
    let images: HashSet<_> = characters.map(|text| written(text, STYLE).rgba().to_vec()).into();
    assert_eq!(images.len(), characters.len());
}

#[test]
fn awkward_characters_draw_as_their_plain_form() {
    for (awkward, plain) in [
        ("a\nb\tc", "a b c"),
        ("a\0\u{1b}\u{202e}\u{200d}\u{fe0f}b", "ab"),
        ("и\u{306}e\u{301}", "йé"),
        ("宝\u{10ffff}", "□□"),
    ] {
        assert_eq!(written(awkward, STYLE), written(plain, STYLE), "{awkward:?}");
    }
}

#[test]
fn a_long_line_ends_in_an_ellipsis() {
    let style = STYLE.max_width(STYLE.measure("Ruby …") + 0.1);
    assert_eq!(written("Ruby Warden", style), written("Ruby…", STYLE));
}

#[test]
fn bold_is_heavier_and_a_halo_surrounds_the_glyphs() {
    let plain = written("Hi", STYLE);
    assert!(area(&written("Hi", STYLE.bold())) > 1.3 * area(&plain));
    let haloed = written("Hi", STYLE.halo(BLUE));
    assert_near(area(&haloed), area(&plain), 0.5);
    let ([left, top, right, bottom], outer) = (lit_bounds(&plain), lit_bounds(&haloed));
    assert!(outer[0] < left && outer[1] < top && outer[2] > right && outer[3] > bottom);
}

#[test]
fn a_full_atlas_is_reported_and_then_serves_again() {
    let before = written("Map", STYLE);
    let mut scene = black_scene();
    for size in [150.0, 180.0, 210.0, 250.0] {
        for character in ('A'..='z').chain('А'..='я') {
            scene.overlay().text(character, MIDDLE, TextStyle::new(size));
        }
    }
    assert!(matches!(gpu().capture(&scene), Err(Error::TooManyGlyphs)));
    assert_eq!(written("Map", STYLE), before);
}

#[test]
fn a_zoom_through_more_glyphs_than_the_atlas_holds_evicts_old_ones() {
    let before = written("Map", STYLE);
    for size in [150.0, 180.0, 210.0, 250.0, 4000.0] {
        let style = TextStyle::new(size).align(Align::Center);
        let image = render(|layer| {
            ('A'..='z')
                .chain('А'..='Я')
                .for_each(|character| _ = layer.text(character, MIDDLE, style));
        });
        assert_pixel(&image, 50, 50, Color::WHITE);
    }
    assert_eq!(written("Map", STYLE), before);
}

#[test]
fn any_character_draws_at_any_size() {
    let characters: String = ('\0'..='\u{2fff}').chain('\u{e000}'..='\u{ffff}').collect();
    for size in [0.01, 9.0] {
        let style = TextStyle::new(size).bold().halo(RED);
        let image =
            render(|layer| characters.chars().for_each(|c| _ = layer.text(c, MIDDLE, style)));
        assert_ne!(image.pixel(50, 50), Some(Color::BLACK));
    }
}
