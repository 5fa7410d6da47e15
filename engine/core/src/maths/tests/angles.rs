#![allow(clippy::float_arithmetic, clippy::disallowed_types, reason = "floats are the oracle")]

use crate::{Angle, Fx, Rng, Vec2};

const HALF_TURN: i32 = 180 << 16;

fn every_angle() -> impl Iterator<Item = (Angle, f64)> {
    let angle = |steps| Angle::from_degrees(Fx::from_bits(steps));
    (1 - HALF_TURN..=HALF_TURN)
        .map(move |steps| (angle(steps), (f64::from(steps) / 65_536.0).to_radians()))
}

#[test]
fn sine_and_cosine_of_every_angle_are_within_two_steps_of_the_floats() {
    let mut worst = 0.0_f64;
    for (angle, radians) in every_angle() {
        for (found, exact) in [(angle.sin(), radians.sin()), (angle.cos(), radians.cos())] {
            worst = worst.max((f64::from(found.to_bits()) - exact * 65_536.0).abs());
        }
    }
    assert!(worst < 0.51, "{worst}");
}

#[test]
fn atan2_towards_every_angle_and_at_any_length_is_within_two_steps_of_the_floats() {
    let (mut worst, mut rng) = (0.0_f64, Rng::new(1, 1));
    let mut measure = |x: i32, y: i32| {
        let found = Angle::atan2(Fx::from_bits(y), Fx::from_bits(x)).to_degrees().to_bits();
        let error = (f64::from(found) - f64::from(y).atan2(x.into()).to_degrees() * 65_536.0).abs();
        worst = worst.max(error.min((error - f64::from(2 * HALF_TURN)).abs()));
    };
    for (_, radians) in every_angle() {
        measure((radians.cos() * 2e9) as i32, (radians.sin() * 2e9) as i32);
    }
    for _ in 0..1_000_000 {
        let [x, y] = [(); 2].map(|()| rng.next_u32().cast_signed() >> rng.below(32));
        measure(x, y);
    }
    let ends = [i32::MIN, -1, 0, 1, i32::MAX];
    ends.iter().for_each(|&x| ends.iter().for_each(|&y| measure(x, y)));
    assert!(worst < 0.52, "{worst}");
}

#[test]
fn mirrored_angles_give_exactly_mirrored_directions() {
    for (angle, _) in every_angle().step_by(97) {
        let way @ Vec2 { x, y } = angle.direction();
        assert_eq!((-angle).direction(), Vec2::new(x, -y));
        assert_eq!((Angle::HALF_TURN - angle).direction(), Vec2::new(-x, y));
        assert_eq!(Vec2::new(-x, y).angle(), Angle::HALF_TURN - way.angle());
    }
}

#[test]
fn angles_wrap_and_turn_the_shorter_way() {
    let degrees = Angle::degrees;
    assert_eq!([degrees(540), degrees(-180), -Angle::HALF_TURN], [Angle::HALF_TURN; 3]);
    assert_eq!((0..360).fold(Angle::ZERO, |sum, _| sum + degrees(1)), Angle::ZERO);
    assert_eq!([Angle::turns(5, 6), Angle::turns(1, 0)], [degrees(-60), Angle::ZERO]);
    assert_eq!(degrees(170).lerp(degrees(-150), Fx::HALF), degrees(-170));
    assert_eq!(degrees(170).turned_towards(degrees(-150), degrees(15)), degrees(-175));
    assert_eq!(degrees(170).turned_towards(degrees(160), degrees(15)), degrees(160));
    assert_eq!(
        [degrees(30).sin(), degrees(60).cos(), degrees(90).sin()],
        [Fx::HALF, Fx::HALF, Fx::ONE]
    );
    assert_eq!(Vec2::from_ints(3, 4).rotated(Angle::QUARTER_TURN), Vec2::from_ints(-4, 3));
}
