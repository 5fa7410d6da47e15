//! What a peer measures of its own netcode, for developers.

use std::time::Duration;

use gemlock_core::{Frame, MAX_PREDICTION_WINDOW};

/// A peer's counts since its session started, and its present delays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NetStats {
    /// How many rollbacks took back each number of frames, from 0.
    pub rollback_depths: [u64; MAX_PREDICTION_WINDOW as usize + 1],
    /// How often the match stood still for a tick or more. A pause is no stall.
    pub stalls: u64,
    /// How long those stalls lasted in all.
    pub stalled: Duration,
    /// How long the peer has played, stalls included.
    pub played: Duration,
    /// The present input delay, in frames.
    pub input_delay: u32,
    /// The longest input delay so far, in frames.
    pub max_input_delay: u32,
}

impl Default for NetStats {
    fn default() -> Self {
        Self {
            rollback_depths: [0; _],
            stalls: 0,
            stalled: Duration::ZERO,
            played: Duration::ZERO,
            input_delay: 0,
            max_input_delay: 0,
        }
    }
}

impl NetStats {
    /// How many times a simulated frame turned out to have had wrong inputs.
    pub fn rollbacks(&self) -> u64 {
        self.rollback_depths.iter().sum()
    }

    /// The depth that this percentage of the rollbacks did not exceed. 0 if there were none.
    pub fn rollback_depth(&self, percentile: u64) -> u32 {
        let mut left = (self.rollbacks() * percentile.min(100)).div_ceil(100);
        let is_reached = |&count: &u64| {
            left = left.saturating_sub(count);
            left == 0
        };
        self.rollback_depths.iter().position(is_reached).unwrap_or_default() as u32
    }

    /// The counts since an earlier copy.
    #[must_use]
    pub fn since(&self, earlier: &Self) -> Self {
        let count = |depth: usize| {
            self.rollback_depths[depth].saturating_sub(earlier.rollback_depths[depth])
        };
        Self {
            rollback_depths: std::array::from_fn(count),
            stalls: self.stalls.saturating_sub(earlier.stalls),
            stalled: self.stalled.saturating_sub(earlier.stalled),
            played: self.played.saturating_sub(earlier.played),
            ..*self
        }
    }
}

/// Keeps a peer's [`NetStats`].
#[derive(Default)]
pub(crate) struct Meter {
    stats: NetStats,
    /// The furthest frame that has been shown.
    shown: Frame,
    is_stalled: bool,
}

impl Meter {
    pub(crate) fn stats(&self) -> &NetStats {
        &self.stats
    }

    /// Counts one tick in which the match should have moved, and that ends showing `shown`.
    pub(crate) fn on_tick(&mut self, shown: Frame, input_delay: u32, period: Duration) {
        let (stats, is_stalled) = (&mut self.stats, shown <= self.shown && shown > Frame(0));
        stats.stalls += u64::from(is_stalled && !self.is_stalled);
        stats.stalled += period * u32::from(is_stalled);
        stats.played += period;
        stats.input_delay = input_delay;
        stats.max_input_delay = stats.max_input_delay.max(input_delay);
        self.is_stalled = is_stalled;
        self.shown = self.shown.max(shown);
    }

    pub(crate) fn on_rollback(&mut self, depth: u32) {
        self.stats.rollback_depths[depth.min(MAX_PREDICTION_WINDOW) as usize] += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_depths_that_occurred() {
        let mut meter = Meter::default();
        assert_eq!(meter.stats().rollback_depth(50), 0);
        [2, 2, 3, 9].into_iter().for_each(|depth| meter.on_rollback(depth));
        assert_eq!([50, 51, 100].map(|percent| meter.stats().rollback_depth(percent)), [2, 3, 9]);
    }

    #[test]
    fn consecutive_ticks_without_a_new_frame_are_one_stall() {
        let mut meter = Meter::default();
        for shown in [0, 0, 1, 1, 1, 2, 2, 3] {
            meter.on_tick(Frame(shown), 0, Duration::from_millis(10));
        }
        assert_eq!((meter.stats().stalls, meter.stats().stalled.as_millis()), (2, 30));
    }
}
