#![allow(clippy::float_arithmetic, clippy::disallowed_types, reason = "the oracle uses floats")]

mod motion;
mod oracle;
mod properties;

use proptest::prelude::*;

use crate::{Angle, Body, Collider, Fx, Handle, Space, Vec2};

/// One step of an `Fx`.
const STEP: f64 = 1.0 / 65_536.0;

fn fx(number: f64) -> Fx {
    Fx::from_bits((number / STEP).round() as i32)
}

fn at(x: f64, y: f64) -> Vec2 {
    Vec2::new(fx(x), fx(y))
}

fn float(number: Fx) -> f64 {
    f64::from(number.to_bits()) * STEP
}

fn floats(vector: Vec2) -> [f64; 2] {
    [vector.x, vector.y].map(float)
}

fn space_of(bodies: &[Body]) -> (Space, Vec<Handle<Body>>) {
    let mut space = Space::new(bodies.len());
    let handles = bodies.iter().map(|&body| space.insert(body).unwrap()).collect();
    (space, handles)
}

fn any_point(reach: f64) -> impl Strategy<Value = Vec2> {
    (-reach..reach, -reach..reach).prop_map(|(x, y)| at(x, y))
}

/// Any kind of shape. Some have no thickness, and some are at the same angle as others.
fn any_collider(size: f64) -> impl Strategy<Value = Collider> {
    let length = move || prop_oneof![1 => Just(0.0), 6 => 0.0..size].prop_map(fx);
    let degrees = prop_oneof![Just(0.0), Just(30.0), -180.0..180.0].prop_map(fx);
    (0..4, length(), length(), length(), degrees).prop_map(|(kind, a, b, radius, degrees)| {
        let collider = match kind {
            0 => Collider::circle(radius),
            1 => Collider::capsule(Vec2::new(a, Fx::ZERO), radius),
            2 => Collider::rect(Vec2::new(a, b)),
            _ => Collider::rect(Vec2::new(a, b)).inflated(radius),
        };
        collider.rotated(Angle::from_degrees(degrees))
    })
}

/// A body at any speed from a crawl to several times across the scene.
fn any_mover(reach: f64) -> impl Strategy<Value = Body> {
    let speed = prop_oneof![any_point(0.1), any_point(2.0), any_point(200.0)];
    (any_point(reach), any_collider(0.7), speed, 0.1..9.0, 0..3_i64).prop_map(
        |(at, collider, velocity, mass, bounce)| Body {
            velocity,
            mass: fx(mass),
            bounce: Fx::ratio(bounce, 2),
            ..Body::new(at, collider)
        },
    )
}

fn any_wall(reach: f64) -> impl Strategy<Value = Body> {
    (any_point(reach), any_collider(4.0)).prop_map(|(at, collider)| Body::wall(at, collider))
}
