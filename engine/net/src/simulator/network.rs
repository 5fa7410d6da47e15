//! A seeded network that delays, drops, duplicates and reorders datagrams.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use gemlock_core::{MAX_PEERS, Peer, Rng};

use super::Conditions;

/// A receiver holds this many datagrams and drops the rest, as a socket's buffer does.
const MAX_IN_FLIGHT: usize = 1024;

/// A stream transfer takes this many one-way delays, for slow start and resending, and runs at 4
/// Mbit/s.
const TRANSFER_TRIPS: u64 = 5;
const TRANSFER_US_PER_BYTE: u64 = 2;

/// A reordered datagram is held back for up to this long.
const REORDER_US: u32 = 100_000;

/// A lagging link's delay grows by one second in this many, up to [`MAX_LAG_US`].
const LAG_RAMP: u64 = 5;
const MAX_LAG_US: u64 = 900_000;

pub(super) struct Network {
    conditions: Conditions,
    rng: Rng,
    /// By sender, then by receiver.
    paths: [[Path; MAX_PEERS]; MAX_PEERS],
    /// When each peer's own link lags.
    lags: [Range<u64>; MAX_PEERS],
    inboxes: [BinaryHeap<Reverse<Packet>>; MAX_PEERS],
}

/// One direction of a link.
#[derive(Clone, Copy, Default)]
struct Path {
    delay_us: u32,
    is_down: bool,
    /// When to draw again whether the path is down.
    redraw_us: u64,
    cut_until_us: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Packet {
    arrival_us: u64,
    pub(super) from: Peer,
    pub(super) bytes: Vec<u8>,
    /// Whether this is a stream transfer and not a datagram.
    pub(super) is_transfer: bool,
}

impl Network {
    pub(super) fn new(conditions: Conditions, mut rng: Rng) -> Self {
        let mut paths = [[Path::default(); MAX_PEERS]; MAX_PEERS];
        for (a, b) in (0..MAX_PEERS).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let delay_us = conditions.delay_us.start + rng.below(conditions.delay_us.len() as u32);
            for (from, to) in [(a, b), (b, a)] {
                let redraw_us = rng.below(conditions.burst_us).into();
                paths[from][to] = Path { delay_us, redraw_us, ..Path::default() };
            }
        }
        Self { conditions, rng, paths, lags: Default::default(), inboxes: Default::default() }
    }

    pub(super) fn cut(&mut self, from: Peer, to: Peer, until_us: u64) {
        let cut_until_us = &mut self.paths[from.index()][to.index()].cut_until_us;
        *cut_until_us = until_us.max(*cut_until_us);
    }

    pub(super) fn lag(&mut self, peer: Peer, during_us: Range<u64>) {
        self.lags[peer.index()] = during_us;
    }

    /// What a lagging link adds to a datagram's delay. It grows as a queue does, so the peer is
    /// never silent.
    fn lag_us(&self, now_us: u64, peer: Peer) -> u64 {
        let lag = &self.lags[peer.index()];
        if lag.contains(&now_us) { ((now_us - lag.start) / LAG_RAMP).min(MAX_LAG_US) } else { 0 }
    }

    /// A stream needs both directions, and loses nothing while it has them.
    pub(super) fn send_transfer(&mut self, now_us: u64, from: Peer, to: Peer, bytes: Vec<u8>) {
        let [there, back] =
            [self.paths[from.index()][to.index()], self.paths[to.index()][from.index()]];
        if now_us >= there.cut_until_us.max(back.cut_until_us) {
            let arrival_us = now_us
                + TRANSFER_TRIPS * u64::from(there.delay_us)
                + TRANSFER_US_PER_BYTE * bytes.len() as u64;
            self.inboxes[to.index()].push(Reverse(Packet {
                arrival_us,
                from,
                bytes,
                is_transfer: true,
            }));
        }
    }

    /// Drops everything that is on its way to a peer.
    pub(super) fn clear_inbox(&mut self, peer: Peer) {
        self.inboxes[peer.index()].clear();
    }

    pub(super) fn send(&mut self, now_us: u64, from: Peer, to: Peer, bytes: &[u8]) {
        let lag_us = self.lag_us(now_us, from) + self.lag_us(now_us, to);
        let Self { conditions, rng, .. } = self;
        let path = &mut self.paths[from.index()][to.index()];
        if now_us >= path.redraw_us {
            let burst_us = u64::from(conditions.burst_us);
            path.redraw_us = now_us + burst_us - (now_us - path.redraw_us) % burst_us;
            path.is_down = happens(rng, conditions.loss_ppm);
        }
        if path.is_down || now_us < path.cut_until_us {
            return;
        }
        let inbox = &mut self.inboxes[to.index()];
        let copies = 1 + usize::from(happens(rng, conditions.duplicate_ppm));
        for _ in 0..copies.min(MAX_IN_FLIGHT.saturating_sub(inbox.len())) {
            let mut delay_us = path.delay_us + rng.below(conditions.jitter_us);
            if happens(rng, conditions.reorder_ppm) {
                delay_us += rng.below(REORDER_US);
            }
            let arrival_us = now_us + u64::from(delay_us) + lag_us;
            inbox.push(Reverse(Packet {
                arrival_us,
                from,
                bytes: bytes.to_vec(),
                is_transfer: false,
            }));
        }
    }

    /// The next datagram that has reached a peer by now.
    pub(super) fn receive(&mut self, now_us: u64, to: Peer) -> Option<Packet> {
        let inbox = &mut self.inboxes[to.index()];
        inbox.peek().filter(|first| first.0.arrival_us <= now_us)?;
        inbox.pop().map(|first| first.0)
    }
}

fn happens(rng: &mut Rng, ppm: u32) -> bool {
    rng.below(1_000_000) < ppm
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Profile;

    const SENT: u64 = 20_000;

    /// Sends a numbered datagram every 25 ms, and returns each arrival's number and delay.
    fn probe(profile: Profile) -> Vec<(u64, u64)> {
        let mut network = Network::new(profile.into(), Rng::new(1, 1));
        let mut arrivals = Vec::new();
        for number in 0..SENT + 10 {
            if number < SENT {
                network.send(number * 25_000, Peer(0), Peer(1), &number.to_le_bytes());
            }
            while let Some(datagram) = network.receive(number * 25_000, Peer(1)) {
                let number = u64::from_le_bytes(datagram.bytes.try_into().unwrap());
                arrivals.push((number, datagram.arrival_us - number * 25_000));
            }
        }
        arrivals
    }

    #[test]
    fn lan_delivers_all_in_order_within_a_millisecond() {
        let arrivals = probe(Profile::Lan);
        assert!(arrivals.iter().map(|arrival| arrival.0).eq(0..SENT));
        assert!(arrivals.iter().all(|arrival| (200..1000).contains(&arrival.1)));
    }

    #[test]
    fn internet_loses_one_in_twenty() {
        let arrivals = probe(Profile::Internet);
        assert!((18_850..19_150).contains(&arrivals.len()), "{}", arrivals.len());
        assert!(arrivals.iter().all(|arrival| (50_000..100_000).contains(&arrival.1)));
    }

    #[test]
    fn awful_loses_a_fifth_in_bursts_and_doubles_and_reorders() {
        let arrivals = probe(Profile::Awful);
        assert!(arrivals.iter().all(|arrival| (100_000..250_000).contains(&arrival.1)));
        let mut numbers: Vec<_> = arrivals.iter().map(|arrival| arrival.0).collect();
        assert!(!numbers.is_sorted());
        numbers.sort_unstable();
        numbers.dedup();
        assert!((200..450).contains(&(arrivals.len() - numbers.len())));
        assert!((15_600..16_400).contains(&numbers.len()), "{}", numbers.len());
        // A burst of 100 ms takes four datagrams.
        assert!(numbers.windows(2).all(|pair| (pair[1] - pair[0] - 1) % 4 == 0));
    }
}
