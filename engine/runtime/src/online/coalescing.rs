//! Saves upload on short links in a big match, by sending two ticks' datagrams in one packet.
//!
//! QUIC delays an acknowledgement by at most the round trip, so on a short link it answers every
//! packet with another that is nearly as large. Such a link has the time to spare: a tick with
//! nothing new waits for the next. A tick that the session calls urgent never waits.

use bytes::Bytes;

/// On a longer link, one acknowledgement serves three packets or more.
const SHORT_ROUND_TRIP_MS: u16 = 80;

/// With fewer, the upload stays under 30 kB/s without any waiting.
const MANY_PEERS: usize = 7;

/// The datagrams for one peer that have not been handed to the network.
#[derive(Default)]
pub(super) struct Coalescer {
    waiting: Vec<Bytes>,
    has_waited: bool,
    is_worthwhile: bool,
}

impl Coalescer {
    pub(super) fn set_round_trip(&mut self, round_trip_ms: u16, peers: usize) {
        self.is_worthwhile = round_trip_ms < SHORT_ROUND_TRIP_MS && peers >= MANY_PEERS;
    }

    pub(super) fn push(&mut self, datagram: &[u8]) {
        self.waiting.push(Bytes::copy_from_slice(datagram));
    }

    /// Ends a tick, and sends what should go now.
    pub(super) fn flush(&mut self, is_urgent: bool, send: impl FnOnce(&[Bytes])) {
        if self.waiting.is_empty() {
            return;
        }
        self.has_waited = self.is_worthwhile && !self.has_waited && !is_urgent;
        if !self.has_waited {
            send(&self.waiting);
            self.waiting.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many datagrams go out in each tick. An urgent tick is written `!`, and a quiet one `.`.
    fn sent(round_trip_ms: u16, peers: usize, ticks: &str) -> Vec<usize> {
        let mut coalescer = Coalescer::default();
        coalescer.set_round_trip(round_trip_ms, peers);
        let tick = |mark| {
            let mut count = 0;
            coalescer.push(&[0]);
            coalescer.flush(mark == '!', |datagrams| count = datagrams.len());
            count
        };
        ticks.chars().map(tick).collect()
    }

    #[test]
    fn quiet_ticks_go_in_pairs_and_a_command_goes_at_once() {
        assert_eq!(sent(5, 8, "!..!...!"), [1, 0, 2, 1, 0, 2, 0, 2]);
    }

    #[test]
    fn nothing_waits_on_a_long_link_or_in_a_small_match() {
        assert_eq!(sent(120, 8, "..."), [1; 3]);
        assert_eq!(sent(5, 6, "..."), [1; 3]);
    }
}
