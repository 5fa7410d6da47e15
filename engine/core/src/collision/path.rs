//! One body's way through a step.

use super::Body;
use super::broad_phase::Bounds;
use super::vector::{Normal, Time, Vector, WHOLE};

/// Bodies stop this many steps of 1/65,536 before a wall. With that gap they slide over the seam
/// between two walls that are flush, and do not catch on it.
pub(super) const SKIN: i64 = 32;

/// A body that has turned this often in one step stays where it is for the rest of it.
pub(super) const MAX_TURNS: u8 = 6;

/// The clearance of a body with nothing in reach. It is more than any motion.
const OPEN: i64 = 1 << 40;

/// A turn leaves a body moving away by this much, which outweighs rounding.
const PARTING: i64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    Wall,
    /// It moves at most half of its inner radius, and so cannot skip over another slow body.
    Slow,
    Fast,
}

/// The straight piece of its way that a body is on.
#[derive(Clone, Copy)]
pub(super) struct Path {
    /// Where it was at `since`.
    origin: Vector,
    pub(super) since: Time,
    /// How far it would move in a whole step.
    pub(super) motion: Vector,
    /// The longest motion that it may have in this step, with all that pushes it.
    pub(super) stride: i64,
    pub(super) turns: u8,
    pub(super) pace: Pace,
    /// The gap to the nearest wall within its reach, at the start of the step. For a slow body, the
    /// fast ones count too.
    pub(super) clearance: i64,
    /// How many slow bodies it overlaps.
    pub(super) crowding: u32,
}

impl Path {
    #[inline]
    pub(super) fn of(body: &Body) -> Self {
        let velocity = Vector::from(body.velocity);
        let inner_radius = body.collider.inner_radius();
        let slow_stride = inner_radius * 5 / 8 + 2 * SKIN;
        let (pace, motion, stride) = match body.is_wall() {
            true => (Pace::Wall, Vector::ZERO, 0),
            false if velocity.is_longer_than(inner_radius / 2) => {
                (Pace::Fast, velocity, slow_stride + velocity.polar().0)
            }
            false => (Pace::Slow, velocity, slow_stride),
        };
        let origin = body.at.into();
        Self { origin, since: 0, motion, stride, turns: 0, pace, clearance: OPEN, crowding: 0 }
    }

    /// All that the body can touch in this step, however it turns.
    #[inline]
    pub(super) fn reach(&self, body: &Body) -> Bounds {
        let margin = self.stride + SKIN;
        let half_size = body.collider.half_size() + Vector { x: margin, y: margin };
        Bounds::swept(self.origin, self.origin, half_size)
    }

    /// All that the body touches for the rest of the step, unless it turns.
    #[inline]
    pub(super) fn ahead(&self, body: &Body) -> Bounds {
        let half_size = body.collider.half_size() + Vector { x: SKIN, y: SKIN };
        Bounds::swept(self.origin, self.at(WHOLE), half_size)
    }

    #[inline]
    pub(super) fn at(&self, time: Time) -> Vector {
        self.origin + self.motion.times(time - self.since)
    }

    /// From `time` on, moves by `change` more along a normal, and a little further.
    pub(super) fn deflect(&mut self, time: Time, normal: Normal, change: i64) {
        self.turn(time, self.motion + normal.times(change + PARTING * change.signum()));
    }

    pub(super) fn turn(&mut self, time: Time, motion: Vector) {
        self.origin = self.at(time);
        self.since = time;
        self.turns += 1;
        self.motion = if self.turns < MAX_TURNS { motion } else { Vector::ZERO };
    }

    /// Puts the body at the end of its way, where it stands for the whole step.
    #[inline]
    pub(super) fn settle(&mut self) {
        self.origin = self.at(WHOLE);
        self.since = 0;
        self.motion = Vector::ZERO;
    }
}
