mod angles;

use std::collections::BTreeMap;

use super::*;

#[test]
fn fixed_point_computes_exact_values() {
    let (a, b) = (Fx::ratio(5, 2), Fx::ratio(-3, 4));
    assert_eq!([a + b, a - b, a * b].map(|x| x.to_string()), ["1.75", "3.25", "-1.875"]);
    assert_eq!((b / Fx::HALF).to_string(), "-1.5");
    assert_eq!(a.percent(150).to_string(), "3.75");
    assert_eq!((b.floor(), b.round(), a.round()), (-1, -1, 3));
    assert_eq!(Fx::from_int(2).sqrt().to_bits(), 92_681);
}

#[test]
fn fixed_point_saturates_in_every_build() {
    let big = Fx::from_int(30_000);
    assert_eq!([big + big, big * big, big / Fx::HALF, big / Fx::ZERO], [Fx::MAX; 4]);
    assert_eq!([-big - big, -big * big, -big / Fx::ZERO], [Fx::MIN; 3]);
    assert_eq!([-Fx::MIN, Fx::MIN.abs(), big.percent(u32::MAX)], [Fx::MAX; 3]);
    assert_eq!([Fx::ZERO / Fx::ZERO, (-big).sqrt()], [Fx::ZERO; 2]);
}

#[test]
fn fixed_point_prints_every_digit() {
    assert_eq!(Fx::from_bits(1).to_string(), "0.0000152587890625");
    assert_eq!(Fx::from_int(100).to_string(), "100");
    assert_eq!(Fx::ZERO.to_string(), "0");
    assert_eq!(format!("{:.2}", Fx::ratio(1, 3)), "0.33");
}

/// The first round that the reference implementation's `pcg32-demo` prints.
#[test]
fn the_rng_matches_the_published_vectors() {
    let mut rng = Rng::new(42, 54);
    let published = [0xa15c02b7, 0x7b47f409, 0xba1d3330, 0x83d2f293, 0xbfa4784b, 0xcbed606e];
    assert_eq!([(); 6].map(|()| rng.next_u32()), published);
}

#[test]
fn a_bounded_draw_scales_the_published_bits() {
    let mut rng = Rng::new(42, 54);
    assert_eq!([100, 100, 6, 1, 0].map(|bound| rng.below(bound)), [63, 48, 4, 0, 0]);
}

#[test]
fn shuffles_evenly() {
    let mut rng = Rng::new(1, 2);
    let mut counts = BTreeMap::new();
    for _ in 0..6000 {
        let mut items = [0, 1, 2];
        rng.shuffle(&mut items);
        *counts.entry(items).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 6);
    assert!(counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
}

fn point(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fx::from_int(x), Fx::from_int(y))
}

#[test]
fn a_length_is_exact_where_its_square_would_overflow() {
    assert_eq!(point(3000, -4000).length(), Fx::from_int(5000));
    assert_eq!(Vec2::new(Fx::MIN, Fx::MIN).length(), Fx::MAX);
}

#[test]
fn a_radius_includes_its_edge() {
    assert!(point(1, 1).is_within(Fx::from_int(5), point(4, 5)));
    assert!(!point(1, 1).is_within(Fx::from_int(5) - Fx::from_bits(1), point(4, 5)));
}

#[test]
fn a_normalised_vector_has_length_one() {
    assert_eq!(point(0, -7).normalised(), point(0, -1));
    assert_eq!(point(0, 0).normalised(), point(0, 0));
}

#[test]
fn products_of_long_vectors_are_exact() {
    let (a, b) = (point(3000, -4000), point(20_000, 1));
    assert_eq!(a.length_squared(), Fx::from_int(5000).squared());
    assert_eq!(a.length_squared().sqrt(), Fx::from_int(5000));
    assert!(point(182, 0).length_squared() < point(183, 0).length_squared());
    assert_eq!(
        [a.dot_wide(b), a.cross_wide(b)].map(|it| it.to_bits() >> 32),
        [59_996_000, 80_003_000]
    );
    assert_eq!(a.dot_wide(a.scaled(Fx::HALF)) / a.length_squared(), Fx::HALF);
    assert_eq!([a.dot(b), a.cross(-b)], [Fx::MAX, Fx::MIN]);
    assert_eq!(
        [point(1, 2).dot(point(3, 4)), point(1, 2).cross(point(3, 4))].map(Fx::round),
        [11, -2]
    );
}

#[test]
fn interpolation_reaches_both_ends_even_across_the_whole_range() {
    let lerp = |share| Fx::MIN.lerp(Fx::MAX, share);
    assert_eq!(
        [Fx::ZERO, Fx::ONE, Fx::MAX, Fx::MIN].map(lerp),
        [Fx::MIN, Fx::MAX, Fx::MAX, Fx::MIN]
    );
    assert_eq!(point(2, 0).lerp(point(-6, 4), Fx::ratio(1, 4)), point(0, 1));
    assert_eq!(point(30, -40).clamp_length(Fx::from_int(5)), point(3, -4));
}

#[test]
fn mirrored_motion_stays_mirrored_where_the_operator_would_drift() {
    let drag = Fx::ratio(97, 100);
    let coast = |side: i32, slow: fn(Vec2, Fx) -> Vec2| {
        let (mut at, mut speed) = (Vec2::ZERO, point(side, 1) / Fx::from_int(3));
        for _ in 0..600 {
            speed = slow(speed, drag);
            at += speed.rotated(Angle::degrees(7 * side)).clamp_length(Fx::ratio(1, 4));
            at = at.lerp(point(9 * side, 2), Fx::ratio(1, 1000));
        }
        (at.x.scaled(Fx::from_int(side)), at.y, speed == Vec2::ZERO)
    };
    assert_eq!(coast(1, Vec2::scaled), coast(-1, Vec2::scaled));
    assert!(coast(-1, Vec2::scaled).2);
    assert_ne!(coast(1, std::ops::Mul::mul), coast(-1, std::ops::Mul::mul));
}

#[test]
fn numbers_and_angles_go_in_a_command_and_read_as_decimals_in_json() {
    let command = (Vec2::new(Fx::ratio(-3, 2), Fx::from_bits(1)), Angle::degrees(-90));
    assert_eq!(crate::Command::pack(&command).unwrap().unpack(), Some(command));
    let json = serde_json::to_string(&command).unwrap();
    assert_eq!(json, r#"[{"x":"-1.5","y":"0.0000152587890625"},"-90"]"#);
    for text in [&json, r#"[{"x":-1.5,"y":0.000015},270]"#] {
        assert_eq!(serde_json::from_str::<(Vec2, Angle)>(text).unwrap(), command);
    }
}

#[test]
fn no_stick_is_pushed_further_than_its_edge_and_both_sides_are_alike() {
    use crate::Stick;
    for (x, y) in (-128..=127).flat_map(|x| (-127..=127).map(move |y| (x, y))) {
        let tilt = Stick { x, y }.tilt();
        assert!(tilt.length_squared() <= Fx::ONE.squared());
        assert_eq!(Stick { x, y: -y }.tilt(), Vec2::new(tilt.x, -tilt.y));
    }
    assert_eq!(Stick { x: -127, y: 0 }.tilt(), point(-1, 0));
    assert_eq!(
        [Stick::towards(point(-9, 9)), Stick::from_f32([-2.0, 2.0])],
        [Stick { x: -90, y: 90 }; 2]
    );
}

#[test]
#[allow(clippy::disallowed_types, reason = "it is for views")]
fn a_views_floats_round_to_the_nearest_vector_and_saturate() {
    assert_eq!(Vec2::from_f32([-1.5, 0.000_01]), Vec2::new(Fx::ratio(-3, 2), Fx::from_bits(1)));
    assert_eq!(Vec2::from_f32([1e9, f32::NAN]), Vec2::new(Fx::MAX, Fx::ZERO));
}
