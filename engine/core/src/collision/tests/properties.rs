//! Random shapes and scenes, against the oracle and against the promises of a space.

use std::collections::BTreeSet;

use proptest::collection::vec;

use super::*;
use crate::test_games::{Pinball, recorded};
use crate::{Frame, Input, Setup, Timeline, World};

fn cases(count: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::with_cases(count) }
}

fn gap(a: &Body, b: &Body) -> f64 {
    oracle::distance(&a.collider, floats(a.at), &b.collider, floats(b.at))
}

/// Those of the bodies that are clear of all earlier ones.
fn apart(bodies: impl IntoIterator<Item = Body>) -> Vec<Body> {
    let mut kept: Vec<Body> = Vec::new();
    for body in bodies {
        if kept.iter().all(|other| body.is_wall() && other.is_wall() || gap(&body, other) > 0.01) {
            kept.push(body);
        }
    }
    kept
}

fn mirrored(body: Body) -> Body {
    let flip = |Vec2 { x, y }| Vec2::new(-x, y);
    let [a, b] = body.collider.half_axes().map(flip);
    let radius = body.collider.radius().to_bits();
    let words = [a.x, a.y, b.x, b.y].map(Fx::to_bits);
    let collider = bytemuck::cast([words[0], words[1], words[2], words[3], radius]);
    Body { at: flip(body.at), velocity: flip(body.velocity), collider, ..body }
}

fn after(bodies: &[Body], steps: usize) -> Vec<Body> {
    let (mut space, _) = space_of(bodies);
    (0..steps).for_each(|_| _ = space.step(|_, _| ()));
    space.iter().map(|(_, body)| *body).collect()
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn the_separation_of_any_two_shapes_is_the_oracles(
        (a, b) in (any_collider(3.0), any_collider(3.0)),
        (a_at, b_at) in (any_point(5.0), any_point(5.0)),
    ) {
        let found = a.separation(a_at, &b, b_at);
        let distance = |[x, y]: [f64; 2]| oracle::distance(&a, [x, y], &b, floats(b_at));
        let ([x, y], [across, down]) = (floats(a_at), floats(found.normal));
        let expected = distance([x, y]);
        prop_assert!((float(found.distance) - expected).abs() <= 2.0 * STEP, "{found:?} {expected}");
        // Only along the true normal does the distance grow as fast as the shape moves.
        prop_assert!((distance([x + across, y + down]) - expected - 1.0).abs() <= 4.0 * STEP);
    }

    #[test]
    fn a_cast_stops_where_the_oracle_first_touches_anything(
        walls in vec(any_wall(30.0), 1..25),
        collider in any_collider(2.0),
        from in any_point(30.0),
        to in prop_oneof![any_point(30.0), any_point(9000.0)],
    ) {
        let walls: Vec<_> = walls.into_iter().filter(|it| gap(it, &Body::new(from, collider)) > 0.001).collect();
        let (space, _) = space_of(&walls);
        let hit = space.cast_shape(&collider, from, to, |_, _| true);
        let stop = hit.map_or(to, |hit| hit.at);
        for wall in &walls {
            let way = oracle::along(collider, [from, stop], wall.collider, wall.at);
            prop_assert!(oracle::least(way, 1.0) >= 0.0, "it has passed into {wall:?}");
        }
        if let Some(hit) = hit {
            prop_assert!(gap(&Body::new(hit.at, collider), &space[hit.body]) <= 8.0 * STEP);
            let way = float(from.distance(to));
            prop_assert!((float(hit.fraction) * way - float(from.distance(hit.at))).abs() <= (way + 4.0) * 2.0 * STEP);
        }
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn a_search_finds_what_the_oracle_finds_in_the_order_of_age(
        bodies in prop_oneof![9 => vec(any_wall(40.0), 0..60), 1 => vec(any_wall(200.0), 2500)],
        collider in prop_oneof![any_collider(3.0), any_collider(90.0)],
        at in any_point(40.0),
    ) {
        let (space, _) = space_of(&bodies);
        let found: Vec<_> = space.overlapping(collider, at).map(|(handle, _)| handle).collect();
        prop_assert!(found.is_sorted_by(|a, b| a < b));
        for (handle, body) in space.iter() {
            let gap = gap(body, &Body::new(at, collider));
            prop_assert!(gap.abs() <= 2.0 * STEP || found.contains(&handle) == (gap < 0.0));
        }
    }

    #[test]
    fn a_step_reports_the_resting_pairs_that_the_oracle_finds_overlapping(
        movers in vec((any_mover(9.0), 0..4_u32, 0..4_u32), 0..70),
        offset in prop_oneof![Just(Vec2::ZERO), any_point(30_000.0)],
    ) {
        let rest = |(body, layers, ignores): (Body, _, _)| {
            Body { at: body.at + offset, velocity: Vec2::ZERO, layers, ignores, ..body }
        };
        let bodies: Vec<_> = movers.into_iter().map(rest).collect();
        let ((mut space, handles), mut met) = (space_of(&bodies), BTreeSet::new());
        space.step(|_, contact| assert!(met.insert((contact.a, contact.b))));
        for (index, a) in bodies.iter().enumerate() {
            for (other, b) in bodies.iter().enumerate().skip(index + 1) {
                let collide = a.layers & b.ignores == 0 && b.layers & a.ignores == 0;
                let has_met = met.contains(&(handles[index], handles[other]));
                prop_assert!(gap(a, b).abs() <= 2.0 * STEP || has_met == (collide && gap(a, b) < 0.0));
            }
        }
    }

    #[test]
    fn no_body_enters_a_wall_or_leaves_a_room_whose_walls_have_no_thickness(
        movers in vec(any_mover(6.0), 1..30),
        walls in vec(any_wall(9.0), 0..5),
        sides in 3..9,
        turn in -180.0..180.0,
    ) {
        let corner = |number| at(18.0, 0.0).rotated(Angle::turns(number, sides) + fx(turn).into());
        let side = |number| Body::wall_between(corner(number), corner(number + 1), Fx::ZERO);
        let (mut space, _) = space_of(&apart((0..sides).map(side).chain(walls).chain(movers)));
        for _ in 0..25 {
            space.step(|_, _| ());
            let (walls, movers): (Vec<&Body>, Vec<_>) = space.iter().map(|it| it.1).partition(|it| it.is_wall());
            for mover in movers {
                let is_inside = |n| (corner(n + 1) - corner(n)).cross(mover.at - corner(n)) > Fx::ZERO;
                prop_assert!((0..sides).all(is_inside), "{mover:?} has left");
                prop_assert!(walls.iter().all(|wall| gap(mover, wall) >= 0.0), "{mover:?} is in a wall");
            }
        }
    }

    #[test]
    fn bodies_on_one_line_never_change_their_order_at_any_speed(
        beads in vec((0.05..0.9, prop_oneof![Just(0.0), -0.02..0.02, -0.5..0.5, -300.0..300.0], 0..3_i64), 2..12),
    ) {
        let bead = |(place, (radius, speed, bounce)): (i32, (f64, f64, i64))| Body {
            velocity: at(speed, 0.0),
            bounce: Fx::ratio(bounce, 2),
            ..Body::new(Vec2::from_ints(2 * place, 0), Collider::circle(fx(radius)))
        };
        let ends = [-9.0, 40.0].map(|x| Body::wall_between(at(x, -5.0), at(x, 5.0), Fx::ZERO));
        let (mut space, _) = space_of(&ends.into_iter().chain((0..).zip(beads).map(bead)).collect::<Vec<_>>());
        for _ in 0..20 {
            space.step(|_, _| ());
            let places: Vec<_> = space.iter().skip(2).map(|(_, body)| body.at.x).collect();
            prop_assert!(places.is_sorted_by(|a, b| a < b), "{places:?}");
        }
    }

    #[test]
    fn a_mirrored_scene_moves_as_the_mirror_image(
        movers in vec(any_mover(8.0), 1..25),
        walls in vec(any_wall(12.0), 0..8),
    ) {
        let bodies = apart(walls.into_iter().chain(movers));
        let images: Vec<_> = bodies.iter().copied().map(mirrored).collect();
        let expected: Vec<_> = after(&bodies, 15).into_iter().map(mirrored).collect();
        prop_assert_eq!(after(&images, 15), expected);
    }

    #[test]
    fn a_scene_moves_and_is_hit_alike_among_few_bodies_and_among_many(
        movers in vec(any_mover(8.0), 1..25),
        walls in vec(any_wall(12.0), 0..8),
        ray in [any_point(15.0), any_point(15.0)],
    ) {
        let few = apart(walls.into_iter().chain(movers));
        let far = (0..70).map(|x| Body::wall(Vec2::from_ints(3 * x, 9000), Collider::circle(Fx::ONE)));
        let many: Vec<_> = few.iter().copied().chain(far).collect();
        prop_assert_eq!(&after(&many, 15)[..few.len()], after(&few, 15));
        let hit = |bodies: &[Body]| space_of(bodies).0.cast_ray(ray[0], ray[1], |_, _| true);
        prop_assert_eq!(hit(&many), hit(&few));
    }

    #[test]
    fn among_slow_bodies_the_older_has_no_advantage(
        movers in vec((any_point(4.0), any_point(0.08), 0.4..0.9, 0.5..3.0), 2..30),
    ) {
        let disc = |(at, velocity, radius, mass)| {
            Body { velocity, mass: fx(mass), ..Body::new(at, Collider::circle(fx(radius))) }
        };
        let mut bodies: Vec<_> = movers.into_iter().map(disc).collect();
        let mut expected = after(&bodies, 10);
        bodies.reverse();
        expected.reverse();
        prop_assert_eq!(after(&bodies, 10), expected);
    }

    #[test]
    fn no_bytes_make_a_step_or_a_query_panic(
        words in vec(vec(prop_oneof![any::<i32>(), -9..9, Just(i32::MIN), Just(i32::MAX)], 12), 2..20),
    ) {
        let body = |words: Vec<i32>| bytemuck::cast_slice::<_, Body>(&[&words[..11], &[0, 0, 0]].concat())[0];
        let bodies: Vec<_> = words.into_iter().map(body).collect();
        let (mut space, _) = space_of(&bodies);
        for _ in 0..3 {
            space.step(|_, contact| assert!(contact.a < contact.b && contact.speed >= Fx::ZERO));
            let Body { at, velocity, collider, .. } = bodies[0];
            let hit = space.cast_shape(&collider, at, velocity, |_, _| true);
            prop_assert!(hit.is_none_or(|hit| (Fx::ZERO..=Fx::ONE).contains(&hit.fraction)));
            prop_assert!(space.overlapping(collider, at).count() <= bodies.len());
        }
    }
}

fn pinball_inputs(frames: u32) -> (Setup, Vec<Vec<Input>>) {
    let setup = Setup::new::<Pinball>("duel", 2, 3).unwrap();
    let replay =
        crate::replay::Replay::from_bytes(recorded::<Pinball>(&setup, frames, &[])).unwrap();
    let mut log = replay.log();
    (setup, std::iter::from_fn(|| Some(log.next_entry()?.inputs.to_vec())).collect())
}

#[test]
fn a_space_rolls_back_with_the_state_and_allocates_nothing() {
    let (setup, inputs) = pinball_inputs(900);
    let mut straight = World::<Pinball>::new(&setup).unwrap();
    let mut timeline = Timeline::<Pinball>::new(&setup).unwrap();
    let counted = allocation_counter::measure(|| {
        for (start, inputs) in (0..).step_by(9).zip(inputs.chunks(9)) {
            inputs.iter().for_each(|inputs| straight.step(inputs));
            inputs.iter().rev().for_each(|guess| timeline.advance(guess));
            for (frame, inputs) in (start..).zip(inputs) {
                timeline.amend(Frame(frame), inputs);
            }
            inputs.iter().for_each(|_| _ = timeline.confirm(&[]));
        }
    });
    assert_eq!(timeline.world().image(), straight.image());
    assert_eq!(straight.to_json()["space"].as_array().unwrap().len(), 64);
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_pile_of_bodies_in_one_place_allocates_nothing_and_comes_apart() {
    let pile = |speed| {
        let mut rng = crate::Rng::new(1, 1);
        let mut disc = |_| {
            let way = rng.angle().direction();
            Body {
                velocity: way.scaled(fx(speed)),
                ..Body::new(way.scaled(fx(0.1)), Collider::circle(Fx::HALF))
            }
        };
        space_of(&(0..100).map(&mut disc).collect::<Vec<_>>()).0
    };
    for mut space in [pile(0.0), pile(-3.0)] {
        let counted =
            allocation_counter::measure(|| (0..400).for_each(|_| _ = space.step(|_, _| ())));
        assert_eq!(counted.count_total, 0);
        for (handle, body) in space.iter() {
            let core = space.overlapping(Collider::circle(fx(0.45)), body.at);
            assert_eq!(core.map(|(other, _)| other).collect::<Vec<_>>(), [handle]);
        }
    }
}
