//! Keeps the peers' frames together by making ticks slightly longer or shorter.

use std::time::Duration;

use gemlock_core::Frame;

use crate::timers::LATE_FLAG_TIME;

/// Advantages are counted in this many parts of a frame.
const UNITS_PER_FRAME: i32 = 8;

/// An advantage is averaged over about this many frames.
const SMOOTHING: i32 = 16;
/// A packet counts for the new frames that it brings, up to this many.
const MAX_WEIGHT: u32 = 4;

/// A tick changes by a hundredth for each frame of lead, within these bounds. So a peer that lies
/// about its advantage can slow the match by a tenth at most.
const MIN_STRETCH_PER_MILLE: i32 = -20;
const MAX_STRETCH_PER_MILLE: i32 = 100;

/// After a late tick the clock catches up by at most this many ticks. The rest of the time is lost.
const MAX_OVERDUE_TICKS: u32 = 4;

/// Each tick that loses time adds this much overload, and each other tick takes off one. A single
/// hang stays below the limit, and a machine that is always behind soon passes it.
const OVERLOAD_PER_LATE_TICK: u32 = 10;
const OVERLOAD_LIMIT: u32 = 30;

/// A peer's reported frame is clamped to this many frames from ours.
const MAX_GAP_FRAMES: i32 = 64;

/// How far each end of a link sees itself ahead of the other. Both figures include the delay of the
/// link, so their difference does not.
#[derive(Default)]
pub(crate) struct Advantage {
    /// [`SMOOTHING`] times our average, from the first packet on.
    sum: Option<i32>,
    theirs: i16,
}

impl Advantage {
    /// Takes in a peer's newest packet. `local` and `remote` are how far each end has made its turns,
    /// and `new_frames` how much further that is than in the packet before.
    pub(crate) fn observe(
        &mut self,
        (local, remote): (Frame, Frame),
        new_frames: u32,
        theirs: i16,
    ) {
        let gap = local.0.wrapping_sub(remote.0).cast_signed();
        let seen = gap.clamp(-MAX_GAP_FRAMES, MAX_GAP_FRAMES) * UNITS_PER_FRAME;
        for _ in 0..new_frames.min(MAX_WEIGHT) {
            self.sum = Some(self.sum.map_or(seen * SMOOTHING, |sum| sum + seen - sum / SMOOTHING));
            self.theirs = theirs;
        }
    }

    /// The link's round trip. Each end reads a packet before its own next turn, half a tick after
    /// it has arrived, and so sees half a frame too little.
    pub(crate) fn round_trip(&self, period: Duration) -> Duration {
        let units = i32::from(self.ours()) + i32::from(self.theirs) + UNITS_PER_FRAME;
        period * units.max(0).cast_unsigned() / UNITS_PER_FRAME.cast_unsigned()
    }

    pub(crate) fn ours(&self) -> i16 {
        (self.sum.unwrap_or(0) / SMOOTHING) as i16
    }

    /// How far we are ahead without the link's delay, in [`UNITS_PER_FRAME`].
    pub(crate) fn lead(&self) -> i32 {
        (i32::from(self.ours()) - i32::from(self.theirs)) / 2
    }

    pub(crate) fn lead_frames(&self) -> i32 {
        self.lead() / UNITS_PER_FRAME
    }
}

pub(crate) struct Clock {
    period: Duration,
    /// A peer that is this many frames behind any other hurries, whoever seems to be behind it.
    max_lag_frames: i32,
    next_tick: Duration,
    /// When the clock last lost time.
    late_at: Option<Duration>,
    overload: u32,
}

impl Clock {
    pub(crate) fn new(tick_rate: u32, window: u32, now: Duration) -> Self {
        Self {
            period: Duration::from_secs(1) / tick_rate,
            max_lag_frames: (window / 3).cast_signed(),
            next_tick: now,
            late_at: None,
            overload: 0,
        }
    }

    pub(crate) fn next_tick(&self) -> Duration {
        self.next_tick
    }

    pub(crate) fn period(&self) -> Duration {
        self.period
    }

    /// Whether a recent tick came too late to catch up.
    pub(crate) fn was_late(&self) -> bool {
        self.late_at.is_some_and(|at| self.next_tick < at + LATE_FLAG_TIME)
    }

    /// Whether ticks keep coming too late to catch up.
    pub(crate) fn is_overloaded(&self) -> bool {
        self.overload > OVERLOAD_LIMIT
    }

    /// Sets the time of the next tick. It steers for the middle between the peers that are furthest
    /// ahead and behind, so that the match as a whole keeps its speed.
    pub(crate) fn schedule(&mut self, now: Duration, leads: impl Iterator<Item = i32>) {
        let (least, most) = leads.fold((0, 0), |(least, most), l| (l.min(least), l.max(most)));
        // A peer that lies about its advantage must not be able to hold us back until we stall the rest.
        let is_far_behind = least <= -self.max_lag_frames * UNITS_PER_FRAME;
        let stretch = (least + if is_far_behind { 0 } else { most }) * 10 / UNITS_PER_FRAME;
        let per_mille = 1000 + stretch.clamp(MIN_STRETCH_PER_MILLE, MAX_STRETCH_PER_MILLE);
        let earliest = now.saturating_sub(self.period * MAX_OVERDUE_TICKS);
        if self.next_tick < earliest {
            self.late_at = Some(now);
            self.overload = (self.overload + OVERLOAD_PER_LATE_TICK).min(2 * OVERLOAD_LIMIT);
        } else {
            self.overload = self.overload.saturating_sub(1);
        }
        self.next_tick =
            self.next_tick.max(earliest) + self.period * per_mille.cast_unsigned() / 1000;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tick_us(leads_in_frames: &[i32]) -> u128 {
        let mut clock = Clock::new(50, 40, Duration::ZERO);
        clock.schedule(Duration::ZERO, leads_in_frames.iter().map(|lead| lead * UNITS_PER_FRAME));
        clock.next_tick().as_micros()
    }

    #[test]
    fn a_peer_ahead_slows_down_and_one_behind_speeds_up_within_bounds() {
        assert_eq!(tick_us(&[]), 20_000);
        assert_eq!(tick_us(&[3, 1]), 20_600);
        assert_eq!(tick_us(&[-1]), 19_800);
        assert_eq!(tick_us(&[2, -2]), 20_000);
        assert_eq!(tick_us(&[4000]), 22_000);
        assert_eq!(tick_us(&[-4000]), 19_600);
        assert_eq!(tick_us(&[-13, 4000]), 19_600);
    }

    #[test]
    fn the_delay_of_a_link_is_no_lead() {
        let mut advantage = Advantage::default();
        advantage.observe((Frame(107), Frame(100)), 1, 3 * UNITS_PER_FRAME as i16);
        assert_eq!(advantage.lead(), 2 * UNITS_PER_FRAME);
        assert_eq!(advantage.round_trip(Duration::from_millis(10)), Duration::from_millis(110));
    }

    #[test]
    fn a_long_hang_is_not_made_up_for() {
        let mut clock = Clock::new(50, 40, Duration::ZERO);
        clock.schedule(Duration::from_secs(10), [].into_iter());
        assert_eq!(clock.next_tick(), Duration::from_millis(9940));
    }
}
