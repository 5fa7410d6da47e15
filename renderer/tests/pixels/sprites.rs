//! Sprites from PNG files.

use gemlock_renderer::Sprite;

use super::*;

const GREEN: Color = Color::hex(0x00ff00);

fn png(side: u32, pixel: impl Fn(u32, u32) -> Color) -> Vec<u8> {
    let pixels: Vec<_> = (0..side * side).map(|index| pixel(index % side, index / side)).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(bytemuck::cast_slice(&pixels)).unwrap();
    file
}

/// Red and green above, and white and nothing below.
fn quarters(side: u32) -> Sprite {
    let colors = [RED, GREEN, Color::WHITE, Color { a: 0, ..BLUE }];
    let pixel = |x, y| colors[(2 * x / side + 2 * (2 * y / side)) as usize];
    Sprite::from_png(&png(side, pixel)).unwrap()
}

#[track_caller]
fn assert_quarters(sprite: &Sprite, frame: Shape, colors: [Color; 4]) {
    let image = render(|layer| layer.sprite(sprite, frame));
    for ((x, y), color) in [(20, 20), (80, 20), (20, 80), (80, 80)].into_iter().zip(colors) {
        assert_pixel(&image, x, y, color);
    }
}

#[test]
fn a_sprite_is_drawn_upright_or_flipped_turned_and_tinted() {
    let (sprite, frame, white, black) =
        (quarters(16), Shape::rect(WHOLE), Color::WHITE, Color::BLACK);
    assert_quarters(&sprite, frame, [RED, GREEN, white, black]);
    assert_quarters(&sprite.flipped(), frame, [GREEN, RED, black, white]);
    assert_quarters(&sprite, frame.rotated(90_f32.to_radians()), [white, RED, black, GREEN]);
    assert_quarters(&sprite, frame.fill(RED), [RED, black, RED, black]);
}

#[test]
fn a_cell_takes_nothing_from_its_neighbours_at_any_size() {
    for side in [2, 1024] {
        let cell = quarters(side).cell([2, 2], 5);
        let image = render(|layer| layer.sprite(&cell, Shape::rect(WHOLE)));
        assert!(image.pixels().iter().all(|pixel| pixel.r == 0 && pixel.b == 0 && pixel.g > 250));
    }
}

#[test]
fn pixel_art_stays_crisp_and_a_shrunk_pattern_keeps_its_light() {
    let image = render(|layer| layer.sprite(&quarters(2).pixelated(), Shape::rect(WHOLE)));
    assert_pixel(&image, 48, 48, RED);
    assert_pixel(&image, 51, 48, GREEN);

    let stripes = png(1024, |x, _| if x % 8 == 0 { Color::WHITE } else { Color::BLACK });
    let stripes = Sprite::from_png(&stripes).unwrap();
    let image =
        render(|layer| layer.sprite(&stripes, Shape::rect(Rect::new(0.0, 0.0, 64.0, 64.0))));
    assert_near(area(&image), 64.0 * 64.0 / 8.0, 16.0);
}

#[test]
fn sprites_that_outgrow_the_atlas_keep_their_own_pixels() {
    let color = |index: u8| Color::rgb(index * 6, 255 - index * 6, 0);
    let sprite = |index| Sprite::from_png(&png(512, |_, _| color(index))).unwrap();
    let sprites: Vec<_> = (0..40).map(sprite).collect();
    for count in [1, 40] {
        let image = render(|layer| {
            for (index, sprite) in (0_u8..count).zip(&sprites) {
                let frame = Rect::new(2.0 * f32::from(index), 0.0, 512.0, 512.0);
                layer.sprite(sprite, Shape::rect(frame));
            }
        });
        (0..count)
            .for_each(|index| assert_pixel(&image, 2 * u32::from(index) + 1, 50, color(index)));
    }
}

#[test]
fn a_file_that_is_cut_short_or_no_png_is_an_error() {
    let file = png(8, |x, y| Color::rgb(x as u8, y as u8, 0));
    assert!((0..file.len() - 20).all(|length| Sprite::from_png(&file[..length]).is_err()));
    assert!(Sprite::from_png(b"GIF89a").is_err());
}
