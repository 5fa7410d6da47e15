//! Decides on which ticks each peer is sent our status and turns.
//!
//! A packet's headers outweigh its contents, so upload is saved by sending fewer. A peer has a budget
//! of packets a second, which its links share. Small matches stay within it on every tick.

use gemlock_core::{MAX_PEERS, Peer};

/// The packets a second to all peers together, while we have news for them.
const BUSY_PACKETS_PER_SECOND: u32 = 210;
/// The same while they predict all our turns and nothing else happens.
const QUIET_PACKETS_PER_SECOND: u32 = 70;
/// News is sent at the busy pace in this many packets, in case some are lost.
const NEWS_PACKETS: u8 = 3;

/// How soon a peer should hear from us.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    #[default]
    Quiet,
    /// Our held controls have changed, or the link or the match is in some trouble.
    Busy,
    /// We have a command, a pause or a changed status, which must not wait.
    Now,
}

pub(crate) struct Cadence {
    busy_ticks: u32,
    quiet_ticks: u32,
    links: [LinkCadence; MAX_PEERS],
}

#[derive(Clone, Copy, Default)]
struct LinkCadence {
    ticks_waited: u32,
    /// How many more packets go at the busy pace.
    busy_packets: u8,
    sequence: u8,
}

impl Cadence {
    /// `links` is the number of other peers in the setup.
    pub(crate) fn new(tick_rate: u32, links: usize) -> Self {
        let ticks = |budget: u32| (tick_rate * links as u32 + budget / 2) / budget;
        Self {
            busy_ticks: ticks(BUSY_PACKETS_PER_SECOND),
            quiet_ticks: ticks(QUIET_PACKETS_PER_SECOND),
            links: Default::default(),
        }
    }

    /// Counts one tick. If the peer is sent a packet in it, returns that packet's sequence number.
    pub(crate) fn tick(&mut self, peer: Peer, urgency: Urgency) -> Option<u8> {
        let link = &mut self.links[peer.index()];
        if urgency > Urgency::Quiet {
            link.busy_packets = NEWS_PACKETS;
        }
        link.ticks_waited += 1;
        let interval = if link.busy_packets > 0 { self.busy_ticks } else { self.quiet_ticks };
        if urgency < Urgency::Now && link.ticks_waited < interval {
            return None;
        }
        link.ticks_waited = 0;
        link.busy_packets = link.busy_packets.saturating_sub(1);
        link.sequence = link.sequence.wrapping_add(1);
        Some(link.sequence)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A tick is written `.` if quiet, `b` if busy and `!` if urgent, and `x` if it sends.
    fn sent(tick_rate: u32, links: usize, ticks: &str) -> String {
        let mut cadence = Cadence::new(tick_rate, links);
        let urgency = |mark| match mark {
            '!' => Urgency::Now,
            'b' => Urgency::Busy,
            _ => Urgency::Quiet,
        };
        ticks
            .chars()
            .map(|mark| cadence.tick(Peer(1), urgency(mark)).map_or('.', |_| 'x'))
            .collect()
    }

    #[test]
    fn a_big_match_sends_ten_quiet_or_thirty_busy_packets_a_second_and_a_command_at_once() {
        assert_eq!(sent(30, 7, "......!......."), "..x..xxxx..x..");
        assert_eq!(sent(60, 7, "bbbb!bbb"), ".x.xx.x.");
    }

    #[test]
    fn a_duel_sends_on_every_tick() {
        assert_eq!(sent(60, 1, "..bb.."), "xxxxxx");
    }
}
