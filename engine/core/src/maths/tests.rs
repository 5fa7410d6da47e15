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
