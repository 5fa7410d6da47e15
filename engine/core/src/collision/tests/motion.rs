//! What a step does, in small scenes with literal numbers.

use super::*;

fn disc(x: f64, y: f64, velocity: [f64; 2]) -> Body {
    Body {
        velocity: at(velocity[0], velocity[1]),
        ..Body::new(at(x, y), Collider::circle(Fx::HALF))
    }
}

/// A wall whose top is the line y = 0.5, so that a disc at y = 0 rests on it.
fn floor(left: f64, right: f64) -> Body {
    Body::wall(at((left + right) / 2.0, 1.0), Collider::rect(at(right - left, 1.0)))
}

/// Each body's place and velocity after some steps, to two decimals. Walls are left out.
fn run(bodies: &[Body], steps: usize) -> Vec<[f64; 4]> {
    let (mut space, _) = space_of(bodies);
    (0..steps).for_each(|_| _ = space.step(|_, _| ()));
    let rounded = |Body { at, velocity, .. }: &Body| {
        [at.x, at.y, velocity.x, velocity.y].map(|it| (float(it) * 100.0).round() / 100.0)
    };
    space.iter().map(|(_, body)| body).filter(|body| !body.is_wall()).map(rounded).collect()
}

#[test]
fn a_body_slides_along_a_wall_and_keeps_its_speed_along_it() {
    assert_eq!(run(&[floor(-9.0, 9.0), disc(0.0, -0.1, [0.15, 0.15])], 4), [[0.6, 0.0, 0.15, 0.0]]);
    assert_eq!(run(&[floor(-9.0, 9.0), disc(0.0, -1.0, [4.0, 4.0])], 1), [[4.0, 0.0, 4.0, 0.0]]);
}

#[test]
fn a_bounce_gives_back_its_share_of_the_speed() {
    let ball = |bounce| Body { bounce: fx(bounce), ..disc(0.0, -1.0, [1.0, 3.0]) };
    assert_eq!(run(&[floor(-9.0, 9.0), ball(1.0)], 1), [[1.0, -2.0, 1.0, -3.0]]);
    assert_eq!(run(&[floor(-9.0, 9.0), ball(0.5)], 1), [[1.0, -1.0, 1.0, -1.5]]);
}

#[test]
fn a_box_that_is_pressed_onto_a_row_of_tiles_catches_on_no_seam() {
    for (degrees, speed) in [(0, 0.1), (0, 1.7), (25, 0.1), (-70, 1.7)] {
        let turn = Angle::degrees(degrees);
        let turned = |body: Body| Body {
            at: body.at.rotated(turn),
            collider: body.collider.rotated(turn),
            ..body
        };
        let tiles = (-1..60).map(|x| floor(f64::from(x), f64::from(x + 1)));
        let crate_ = Body::new(at(0.0, -0.01), Collider::rect(at(1.0, 1.0)));
        let (mut space, handles) =
            space_of(&[crate_].into_iter().chain(tiles).map(turned).collect::<Vec<_>>());
        for _ in 0..30 {
            space[handles[0]].velocity = at(speed, 0.05).rotated(turn);
            space.step(|_, _| ());
        }
        let [x, y] = floats(space[handles[0]].at.rotated(-turn));
        assert!((x - 30.0 * speed).abs() < 0.01 && y.abs() < 0.002, "{degrees}° {speed}: {x} {y}");
    }
}

#[test]
fn a_body_that_is_pressed_into_a_corner_stands_still() {
    for opening in [40, 90, 140] {
        let side = |sign| {
            let end = at(-9.0, 0.0).rotated(Angle::degrees(sign * opening / 2));
            Body::wall_between(Vec2::ZERO, end, Fx::ZERO)
        };
        let (mut space, handles) = space_of(&[disc(-3.0, 0.2, [0.0; 2]), side(1), side(-1)]);
        let places: Vec<_> = (0..40)
            .map(|_| {
                space[handles[0]].velocity = at(0.2, 0.01);
                space.step(|_, _| ());
                space[handles[0]].at
            })
            .collect();
        let nook = -0.5 / (f64::from(opening) / 2.0).to_radians().sin();
        assert!(
            places[30..].iter().all(|place| place.distance(at(nook, 0.0)) < fx(0.003)),
            "{places:?}"
        );
    }
}

#[test]
fn a_body_that_is_put_into_a_wall_leaves_it_by_the_shortest_way() {
    assert_eq!(run(&[floor(-9.0, 9.0), disc(2.0, 0.8, [0.0; 2])], 3), [[2.0, 0.0, 0.0, 0.0]]);
}

#[test]
fn the_lighter_of_two_overlapping_bodies_gives_way_more() {
    let heavy = Body { mass: fx(3.0), ..disc(0.8, 0.0, [0.0; 2]) };
    assert_eq!(
        run(&[disc(0.0, 0.0, [0.0; 2]), heavy], 1),
        [[-0.15, 0.0, 0.0, 0.0], [0.85, 0.0, 0.0, 0.0]]
    );
}

#[test]
fn two_bodies_that_meet_keep_their_momentum() {
    let speeds = |bounce, speed| {
        let striker = Body { bounce: fx(bounce), ..disc(0.0, 0.0, [speed, 0.0]) };
        run(&[striker, disc(1.1, 0.0, [0.0; 2])], 3).iter().map(|body| body[2]).collect::<Vec<_>>()
    };
    assert_eq!([speeds(0.0, 0.2), speeds(1.0, 0.2)], [[0.1, 0.1], [0.0, 0.2]]);
    assert_eq!([speeds(0.0, 20.0), speeds(1.0, 20.0)], [[10.0, 10.0], [0.0, 20.0]]);
}

#[test]
fn two_fast_bodies_meet_where_their_paths_cross_at_the_same_time_and_not_otherwise() {
    let crossing = |y| run(&[disc(-50.0, 0.0, [100.0, 0.0]), disc(0.0, y, [0.0, 100.0])], 1)[0];
    assert_eq!(crossing(-50.0)[2..], [50.0, 50.0]);
    assert_eq!(crossing(-20.0), [50.0, 0.0, 100.0, 0.0]);
}

#[test]
fn rivals_who_mirror_each_other_stay_mirrored_whoever_is_older() {
    for speed in [0.13, 2.7] {
        let rival = |side: f64| Body {
            bounce: fx(0.7),
            ..disc(3.0 * side, -2.0, [-speed * side, speed / 3.0])
        };
        let (mut space, handles) = space_of(&[rival(1.0), floor(-99.0, 99.0), rival(-1.0)]);
        let mut contacts = 0;
        for _ in 0..60 {
            space.step(|_, _| contacts += 1);
            let [left, right] = [handles[0], handles[2]].map(|handle| space[handle].at);
            assert_eq!(left, Vec2::new(-right.x, right.y));
        }
        assert!(contacts >= 3);
    }
}

#[test]
fn contacts_come_in_the_order_of_time_and_end_when_their_body_is_removed() {
    let wall = Body::wall_between(at(-20.0, 5.0), at(20.0, 5.0), Fx::ZERO);
    let pellet = Body { layers: 2, ..disc(0.0, 0.0, [10.0, 10.0]) };
    let friend = Body { ignores: 2, ..disc(2.0, 2.0, [0.0; 2]) };
    let bodies = [disc(8.0, 4.4, [0.0; 2]), wall, friend, pellet];
    for (is_spent, expected) in [(false, &[1, 0][..]), (true, &[1])] {
        let ((mut space, handles), mut met) = (space_of(&bodies), Vec::new());
        space.step(|space, contact| {
            met.push(handles.iter().position(|&handle| handle == contact.a).unwrap());
            if contact.a == handles[1] {
                assert_eq!((contact.normal, contact.speed), (at(0.0, 1.0), fx(10.0)));
            }
            if is_spent {
                space.remove(contact.b);
            }
        });
        assert_eq!(met, expected);
    }
}

#[test]
fn a_ray_leaves_its_own_body_passes_what_it_does_not_accept_and_sees_every_change() {
    let (mut space, handles) = space_of(&[0.0, 3.0, 6.0].map(|x| disc(x, 0.0, [0.0; 2])));
    let ray = |space: &Space, skipped| {
        let hit = space.cast_ray(Vec2::ZERO, at(10.0, 0.0), |handle, _| handle != skipped)?;
        Some((hit.body, hit.fraction.scaled(fx(100.0)).round(), hit.normal))
    };
    assert_eq!(ray(&space, Handle::NONE), Some((handles[1], 25, at(-1.0, 0.0))));
    assert_eq!(ray(&space, handles[1]), Some((handles[2], 55, at(-1.0, 0.0))));
    space[handles[2]].at = at(900.0, 0.0);
    assert_eq!(ray(&space, handles[1]), None);
}

#[test]
fn a_large_body_that_catches_up_with_a_small_one_drives_it_along() {
    let disc = |x, speed, radius| Body {
        velocity: at(speed, 0.0),
        ..Body::new(at(x, 0.0), Collider::circle(fx(radius)))
    };
    let (mut space, handles) = space_of(&[disc(0.0, 0.4, 1.0), disc(2.0, 0.2, 0.1)]);
    let mut contacts = 0;
    (0..30).for_each(|_| _ = space.step(|_, _| contacts += 1));
    let (large, small) = (space[handles[0]], space[handles[1]]);
    assert!(contacts > 0 && small.at.x - large.at.x > fx(1.09));
    assert!((small.velocity.x - fx(0.3)).abs() < fx(0.001));
}
