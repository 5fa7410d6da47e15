//! Casts and searches in a space.

use std::cell::Ref;

use super::broad_phase::{Bounds, BroadPhase, set_bits};
use super::obstacle::{Impact, Obstacle};
use super::path::SKIN;
use super::vector::{Vector, WHOLE};
use super::{Body, Collider, Hit, Space};
use crate::{Fx, Handle, Vec2};

/// A search gathers its finds among this many consecutive bodies at a time, as bits.
const WINDOW: usize = 1024;

impl Space {
    /// The first body on the line from `from` to `to`, of those that `accepts` is true for.
    pub fn cast_ray(
        &self,
        from: Vec2,
        to: Vec2,
        accepts: impl Fn(Handle<Body>, &Body) -> bool,
    ) -> Option<Hit> {
        self.cast_shape(&Collider::POINT, from, to, accepts)
    }

    /// The first body that a shape meets on its way from `from` to `to`, of those that `accepts` is
    /// true for. A body that it touches at the start counts only if it moves further into that one,
    /// so a cast from the middle of a body does not hit it.
    pub fn cast_shape(
        &self,
        collider: &Collider,
        from: Vec2,
        to: Vec2,
        accepts: impl Fn(Handle<Body>, &Body) -> bool,
    ) -> Option<Hit> {
        let ((handles, bodies), broad_phase) = (self.bodies.slices(), self.broad_phase());
        let (start, motion) = (Vector::from(from), Vector::from(to) - from.into());
        let half_size = collider.half_size() + Vector { x: SKIN, y: SKIN };
        // A long way is searched piece by piece, and only up to its first hit.
        let pieces = broad_phase.pieces(motion.extent());
        let mut first: Option<(Impact, usize)> = None;
        for piece in 0..pieces {
            let [near, far] = [piece, piece + 1].map(|piece| WHOLE * piece / pieces);
            let area =
                Bounds::swept(start + motion.times(near), start + motion.times(far), half_size);
            broad_phase.query(&area, |index| {
                let body = &bodies[index];
                if accepts(handles[index], body)
                    && let Some(impact) = Obstacle::between(collider, &body.collider)
                        .cast(start - body.at.into(), motion)
                    && first.is_none_or(|(best, older)| (impact.time, index) < (best.time, older))
                {
                    first = Some((impact, index));
                }
            });
            if first.is_some_and(|(impact, _)| impact.time < far) {
                break;
            }
        }
        first.map(|(Impact { time, normal }, index)| Hit {
            body: handles[index],
            fraction: Fx::saturating_from_bits(time >> 16),
            at: (start + motion.times(time)).to_vec2(),
            normal: normal.to_vec2(),
        })
    }

    /// The bodies that overlap a shape at `at`, oldest first.
    pub fn overlapping(
        &self,
        collider: Collider,
        at: Vec2,
    ) -> impl Iterator<Item = (Handle<Body>, &Body)> {
        let ((handles, bodies), at) = (self.bodies.slices(), Vector::from(at));
        let area = Bounds::swept(at, at, collider.half_size());
        let mut next_window = Some(0);
        let windows = std::iter::from_fn(move || {
            let (start, mut found) = (next_window.take()?, [0_u64; WINDOW / 64]);
            self.broad_phase().query(&area, |index| match index.checked_sub(start) {
                Some(bit @ ..WINDOW) => found[bit / 64] |= 1 << (bit % 64),
                Some(_) => next_window = Some(next_window.unwrap_or(index).min(index)),
                None => {}
            });
            Some((start..).step_by(64).zip(found).flat_map(|(start, word)| set_bits(word, start)))
        });
        let near = windows.flatten().map(|index| (handles[index], &bodies[index]));
        near.filter(move |(_, body)| {
            Obstacle::between(&collider, &body.collider).overlap(at - body.at.into()).is_some()
        })
    }

    /// The broad phase, with the bodies where they are now.
    fn broad_phase(&self) -> Ref<'_, BroadPhase> {
        if self.is_broad_phase_stale.replace(false) {
            let bounds = |body: &Body| {
                Bounds::swept(body.at.into(), body.at.into(), body.collider.half_size())
            };
            self.broad_phase.borrow_mut().build(self.bodies.slices().1.iter().map(bounds));
        }
        self.broad_phase.borrow()
    }
}
