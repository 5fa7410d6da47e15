//! One simulated computer: its session, its clock and its measurements.

use std::time::Duration;

use gemlock_core::{Frame, Game};

use super::liars::MessageFilter;
use crate::{Driver, Session};

pub(super) const MILLION: u64 = 1_000_000;

/// A slow machine takes this percentage of a tick's time to run a tick.
const SLOW_PERCENT: u64 = 167;

/// What was measured for one peer, in simulated time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measurements {
    /// The payload of all its datagrams and stream transfers, until its session ended.
    pub bytes_sent: u64,
    /// How many datagrams and stream transfers those were.
    pub packets_sent: u64,
    /// How many datagrams it refused as invalid. Correct peers send none, however late they arrive.
    pub refused_datagrams: u64,
    /// The time from its first tick until its match ended, or it died.
    pub running: Duration,
    /// The longest that a frame was overdue, counting only waits of half a tick or more. A pause is
    /// no freeze, and neither is a wait that ends with the peer being dropped.
    pub longest_freeze: Duration,
    /// The match time that it showed, from its first step on.
    pub played: Duration,
    /// How long that took, without pauses and absences. At full speed it equals `played`.
    pub elapsed: Duration,
}

pub(super) struct Node<G: Game> {
    pub(super) session: Session<G>,
    pub(super) driver: Driver<G>,
    /// What the session has stored.
    pub(super) disk: Option<Vec<u8>>,
    pub(super) start_us: u64,
    /// The microseconds that the node's clock counts in a true second.
    pub(super) rate: u64,
    /// When the node next runs, unless it has closed or died.
    pub(super) wake_us: Option<u64>,
    pub(super) slow_until_us: u64,
    /// How long the node keeps the pause that it has requested, until that pause begins.
    pub(super) pause_us: Option<u64>,
    /// When the node ends its pause, once that has begun.
    pub(super) resume_us: Option<u64>,
    pub(super) filter: Option<MessageFilter>,
    /// The furthest frame that the node has shown, and when it first did.
    pub(super) shown: Option<(Frame, u64)>,
    pub(super) measurements: Measurements,
}

impl<G: Game> Node<G> {
    /// The time on the node's own clock.
    pub(super) fn time(&self, now_us: u64) -> Duration {
        Duration::from_micros(now_us.saturating_sub(self.start_us) * self.rate / MILLION)
    }

    pub(super) fn tick(&mut self, now_us: u64) {
        let now = self.time(now_us);
        self.disk = self.driver.tick(&mut self.session, now).or(self.disk.take());
        self.keep_pause(now_us);
        if let Some(filter) = &mut self.filter {
            self.session.tamper(filter);
        }
        let busy_us = MILLION * SLOW_PERCENT / 100 / u64::from(G::TICK_RATE);
        let free_us = now_us + if now_us < self.slow_until_us { busy_us } else { 0 };
        self.wake_us = self.session.next_tick().map(|due| {
            let due_us = due.as_nanos().div_ceil(1000) as u64;
            free_us.max(self.start_us + (due_us * MILLION).div_ceil(self.rate))
        });
        self.measure(now_us);
    }

    pub(super) fn count_sent(&mut self, bytes: &[u8]) {
        if self.session.end().is_none() {
            self.measurements.bytes_sent += bytes.len() as u64;
            self.measurements.packets_sent += 1;
        }
    }

    fn keep_pause(&mut self, now_us: u64) {
        if self.session.paused_by().is_some_and(|(peer, _)| peer == self.session.peer()) {
            self.resume_us = self.pause_us.take().map(|us| now_us + us).or(self.resume_us);
        }
        if self.resume_us.take_if(|at_us| now_us >= *at_us).is_some() {
            self.session.unpause();
        }
    }

    fn measure(&mut self, now_us: u64) {
        if self.session.end().is_none() {
            self.measurements.running = Duration::from_micros(now_us - self.start_us);
        }
        let frame = self.session.world().frame();
        if frame == Frame(0) || !self.session.is_in_match() || self.session.paused_by().is_some() {
            self.shown = None;
            return;
        }
        let (shown, since_us) = *self.shown.get_or_insert((frame, now_us));
        if frame <= shown {
            return;
        }
        self.shown = Some((frame, now_us));
        let period = Duration::from_secs(1) / G::TICK_RATE;
        let waited = Duration::from_micros(now_us - since_us);
        let Measurements { longest_freeze, played, elapsed, .. } = &mut self.measurements;
        *played += period * (frame - shown);
        *elapsed += waited;
        if waited >= period * 3 / 2 {
            *longest_freeze = (waited - period).max(*longest_freeze);
        }
    }
}
