//! Pushes slow bodies apart where they are about to overlap.
//!
//! Every pair is measured before any is resolved, and the pushes are summed. So no body gains by being
//! older than another.

use super::Body;
use super::obstacle::Obstacle;
use super::path::{Pace, Path};
use super::response::{self, MAX_CONTACTS_A_BODY};
use super::stepper::{Scene, Tally};
use super::vector::{Normal, Vector, WHOLE};

/// Two slow bodies that would overlap at the end of the step.
struct Overlap {
    bodies: [u32; 2],
    depth: i64,
    closing: i64,
    /// From the second body to the first.
    normal: Normal,
}

pub(super) struct Crowd {
    overlaps: Vec<Overlap>,
    limit: usize,
}

impl Crowd {
    pub(super) fn new(capacity: usize) -> Self {
        let limit = MAX_CONTACTS_A_BODY * capacity;
        Self { overlaps: Vec::with_capacity(limit), limit }
    }

    /// Finds the slow bodies that would overlap, and measures each body's clearance.
    pub(super) fn find_overlaps(&mut self, scene: &mut Scene<'_>) {
        let Scene { bodies, paths, broad_phase, work, .. } = scene;
        self.overlaps.clear();
        let glances = broad_phase.pairs(|a, b| {
            let (first, second) = (&bodies[a], &bodies[b]);
            match (paths[a].pace, paths[b].pace) {
                (Pace::Slow, Pace::Slow) if self.overlaps.len() < self.limit => {}
                (Pace::Wall, Pace::Slow | Pace::Fast) | (Pace::Fast, Pace::Slow) => {
                    return note_gap(&mut paths[b], second, first, work);
                }
                (Pace::Slow | Pace::Fast, Pace::Wall) | (Pace::Slow, Pace::Fast) => {
                    return note_gap(&mut paths[a], first, second, work);
                }
                _ => return,
            }
            let offset = paths[a].at(WHOLE) - paths[b].at(WHOLE);
            work.measures += 1;
            if first.collides_with(second)
                && let Some((gap, normal)) =
                    Obstacle::between(&first.collider, &second.collider).overlap(offset)
            {
                let closing = response::closing_speed(first, second, normal);
                let bodies = [a as u32, b as u32];
                self.overlaps.push(Overlap { bodies, depth: -gap, closing, normal });
                paths[a].crowding += 1;
                paths[b].crowding += 1;
            }
        });
        work.glances += glances as u64;
    }

    /// Adds the pushes to the bodies' motions, and lets their velocities meet. Where several press on
    /// one body, each does less, or together they would overshoot and gain speed.
    pub(super) fn push_apart(&self, scene: &mut Scene<'_>) {
        let Scene { handles, bodies, paths, contacts, .. } = scene;
        for &Overlap { bodies: pair, depth, closing, normal } in &self.overlaps {
            let [a, b] = pair.map(|index| index as usize);
            let [first, second] = bodies.get_disjoint_mut([a, b]).expect("a pair is two bodies");
            let crowding = i64::from(paths[a].crowding.max(paths[b].crowding));
            let push = normal.times(2 * depth / (crowding + 1));
            let [own, other] = response::shares(first, second);
            paths[a].motion += push.times(own);
            paths[b].motion -= push.times(other);
            let rebound = response::rebound(closing, response::bounce(first, second));
            response::exchange(first, second, normal.times(rebound / crowding));
            contacts.add(0, [handles[a], handles[b]], normal, closing);
        }
    }
}

fn note_gap(path: &mut Path, body: &Body, other: &Body, work: &mut Tally) {
    if body.collides_with(other) {
        work.measures += 1;
        let offset = Vector::from(body.at) - other.at.into();
        let (gap, _) = Obstacle::between(&body.collider, &other.collider).separation(offset);
        path.clearance = path.clearance.min(gap);
    }
}
