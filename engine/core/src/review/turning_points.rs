//! Picks the chapters in which the chances moved most.

use std::cmp::Reverse;

use super::{Assessment, Chance, Chances, TurningPoint};
use crate::Seat;

const MAX_TURNING_POINTS: usize = 5;
/// A chance must move by this many ten-thousandths to make a turning point.
const LEAST_SWING: u16 = 500;
/// The swing of a player who lost no life and is still in counts as this many times smaller. Such
/// swings are mostly the coach's second thoughts.
const QUIET_DISCOUNT: u16 = 4;

/// A candidate for a turning point.
pub(super) struct Swing {
    point: TurningPoint,
    size: u16,
}

impl Swing {
    /// The chapter's largest fall or, if nobody's chance fell, its largest rise. Among players who
    /// share a chance, it names the one who lost most lives.
    pub(super) fn between(
        before: &Chances,
        after: &Chances,
        assessments: &[Assessment],
    ) -> Option<Self> {
        let size = |old: Chance, new: &Assessment| {
            let is_quiet = new.lives_lost == 0 && new.chance > Chance(0);
            old.0.abs_diff(new.chance.0) / if is_quiet { QUIET_DISCOUNT } else { 1 }
        };
        let seats = Seat::all(assessments.len()).zip(before.seats.iter().copied().zip(assessments));
        let (seat, (old, new)) = seats.min_by_key(|&(_, (old, new))| {
            Reverse((new.chance < old, size(old, new), new.lives_lost))
        })?;
        let point = TurningPoint {
            chapter: after.chapter,
            start: before.frame,
            frame: after.frame,
            seat,
            before: old,
            after: new.chance,
            text: new.remark.clone(),
        };
        Some(Self { point, size: size(old, new) }).filter(|swing| swing.size >= LEAST_SWING)
    }
}

/// Keeps only the largest swings, and returns them in the order of their frames.
pub(super) fn largest(swings: &mut Vec<Swing>) -> Vec<TurningPoint> {
    swings.sort_by_key(|swing| Reverse(swing.size));
    swings.truncate(MAX_TURNING_POINTS);
    let mut points: Vec<_> = swings.iter().map(|swing| swing.point.clone()).collect();
    points.sort_by_key(|point| point.frame);
    points
}
