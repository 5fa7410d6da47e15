//! Limits on how often a peer can make us do something. They read no clock.

use std::time::Duration;

/// A token bucket, which starts full.
#[derive(Clone, Copy, Debug)]
pub struct RateLimit {
    /// The bucket gains this many tokens in each `interval`, and holds up to `burst`.
    rate: u32,
    interval: Duration,
    burst: u32,
    /// When the bucket is full again, multiplied by `rate` so that no division has to round.
    full_at: Duration,
}

impl RateLimit {
    /// Allows `burst` tokens at once, and `rate` more in each `interval`. `rate` must not be zero.
    pub const fn new(rate: u32, interval: Duration, burst: u32) -> Self {
        Self { rate, interval, burst, full_at: Duration::ZERO }
    }

    /// The same limit with twice the burst, for a receiver: a network delivers in bunches what was
    /// sent evenly.
    #[must_use]
    pub fn doubled(self) -> Self {
        Self { burst: self.burst * 2, ..self }
    }

    /// Takes one token, or returns `false` if there is none.
    pub fn take(&mut self, now: Duration) -> bool {
        self.take_many(now, 1)
    }

    /// Takes one token even if it has not arrived yet, and returns how long to wait for it.
    pub fn reserve(&mut self, now: Duration) -> Duration {
        self.full_at = self.full_at.max(now * self.rate) + self.interval;
        self.full_at.saturating_sub(now * self.rate + self.interval * self.burst) / self.rate
    }

    /// Takes all of the tokens, or takes none and returns `false`.
    pub(crate) fn take_many(&mut self, now: Duration, tokens: u32) -> bool {
        let full_at = self.full_at.max(now * self.rate) + self.interval * tokens;
        let is_allowed = full_at <= now * self.rate + self.interval * self.burst;
        if is_allowed {
            self.full_at = full_at;
        }
        is_allowed
    }

    pub(crate) fn refill(&mut self) {
        self.full_at = Duration::ZERO;
    }
}

/// Allows one use at once, and then doubles the wait before each further one, up to ten times.
#[derive(Clone, Copy, Default)]
pub(crate) struct Backoff {
    uses: u32,
    next_at: Duration,
}

impl Backoff {
    /// Allows the next use at once, without doubling the wait after it.
    pub(crate) fn skip_wait(&mut self) {
        *self = Self { uses: self.uses.saturating_sub(1), next_at: Duration::ZERO };
    }

    /// Counts a use, or returns `false` if it is too early for one.
    pub(crate) fn take(&mut self, now: Duration, first_wait: Duration) -> bool {
        let is_allowed = now >= self.next_at;
        if is_allowed {
            self.next_at = now + first_wait * (1 << self.uses.min(10));
            self.uses += 1;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn drain(limit: &mut RateLimit, now: Duration) -> usize {
        (0..100).filter(|_| limit.take(now)).count()
    }

    #[test]
    fn a_bucket_gives_its_burst_and_then_its_rate() {
        let mut limit = RateLimit::new(3, SECOND, 5);
        assert_eq!([0, 0, 1, 60].map(|seconds| drain(&mut limit, SECOND * seconds)), [5, 0, 3, 5]);
        limit.refill();
        assert!(!limit.take_many(SECOND * 60, 6));
        assert_eq!(drain(&mut limit.doubled(), SECOND * 60), 10);
    }

    #[test]
    fn a_reservation_beyond_the_burst_waits_for_its_token() {
        let mut limit = RateLimit::new(4, SECOND, 2);
        assert_eq!([(); 4].map(|()| limit.reserve(SECOND).as_millis()), [0, 0, 250, 500]);
    }

    #[test]
    fn a_backoff_doubles() {
        let mut backoff = Backoff::default();
        let allowed = (0..20).filter(|&seconds| backoff.take(SECOND * seconds, SECOND));
        assert_eq!(allowed.collect::<Vec<_>>(), [0, 1, 3, 7, 15]);
    }
}
