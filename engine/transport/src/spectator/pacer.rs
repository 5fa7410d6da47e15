//! Paces what a spectator is sent, so that catching up is fast and yet delays no player's inputs.

use std::time::Duration;

use crate::congestion::MAX_QUEUE_DELAY;

/// A spectator is sent one slice in this time.
pub(super) const SLICE_INTERVAL: Duration = Duration::from_millis(25);
/// The least slice, which is 80 kB/s.
const MIN_SLICE_BYTES: usize = 2 << 10;
/// The slices of all spectators that are catching up add up to at most this, which is 2 MB/s.
const MAX_TOTAL_BYTES: usize = 50_000;

/// Like LEDBAT, it speeds up only while the round trip stays near the least that it has seen.
pub(super) struct Pacer {
    slice_bytes: usize,
    least_round_trip: Duration,
}

impl Pacer {
    pub(super) fn new() -> Self {
        Self { slice_bytes: MIN_SLICE_BYTES, least_round_trip: Duration::MAX }
    }

    /// The size of the next slice. `senders` is the number of spectators that are catching up.
    pub(super) fn next_slice(&mut self, round_trip: Duration, senders: usize) -> usize {
        self.least_round_trip = self.least_round_trip.min(round_trip);
        let is_queueing = round_trip > self.least_round_trip + MAX_QUEUE_DELAY;
        let wanted = if is_queueing { self.slice_bytes * 3 / 4 } else { self.slice_bytes * 9 / 8 };
        self.slice_bytes = wanted.min(MAX_TOTAL_BYTES / senders.max(1)).max(MIN_SLICE_BYTES);
        self.slice_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bytes of so many seconds at one round trip.
    fn sent(pacer: &mut Pacer, seconds: usize, round_trip_ms: u64, senders: usize) -> usize {
        let round_trip = Duration::from_millis(round_trip_ms);
        (0..40 * seconds).map(|_| pacer.next_slice(round_trip, senders)).sum()
    }

    #[test]
    fn it_fills_a_free_uplink_shares_it_and_yields_to_a_queue() {
        let mut pacer = Pacer::new();
        assert!(sent(&mut pacer, 2, 130, 1) > 3_000_000);
        assert_eq!(sent(&mut pacer, 1, 150, 4), 500_000);
        sent(&mut pacer, 1, 160, 1);
        assert_eq!(sent(&mut pacer, 1, 160, 1), 81_920);
    }
}
