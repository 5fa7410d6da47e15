//! Bounds on how often something may happen.

use std::time::Duration;

/// Allows a burst, and after that one use for each interval that passes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    interval: Duration,
    burst: u32,
    /// When the whole burst is available again.
    full_at: Duration,
}

impl Allowance {
    /// Messages of any kind from one key other than the host's.
    pub(super) const MESSAGES: Self = Self::new(Duration::from_millis(25), 200);
    /// Lines of chat from one member.
    pub(super) const CHAT: Self = Self::new(Duration::from_secs(1), 8);
    /// New plans, each of which costs every guest a self-test.
    pub(super) const PLANS: Self = Self::new(Duration::from_secs(1), 8);

    const fn new(interval: Duration, burst: u32) -> Self {
        Self { interval, burst, full_at: Duration::ZERO }
    }

    /// What a receiver allows: a network delivers in bunches what was sent evenly.
    pub(super) fn doubled(self) -> Self {
        Self { burst: self.burst * 2, ..self }
    }

    pub(super) fn take(&mut self, now: Duration) -> bool {
        let full_at = self.full_at.max(now) + self.interval;
        let is_allowed = full_at <= now + self.interval * self.burst;
        if is_allowed {
            self.full_at = full_at;
        }
        is_allowed
    }
}
