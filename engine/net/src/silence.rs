//! How long a link may be silent before that is unlike it.

use std::time::Duration;

use crate::timers::{
    LAPSE_BASE, LAPSE_PER_LOSS, MIN_LAPSE_TIMEOUT, QUIET_TIMEOUT, SILENCE_TIMEOUT,
};

/// Loss is counted in this many parts.
const ALL: u32 = 1 << 20;
/// Loss is averaged over about this many packets.
const MEMORY_PACKETS: u32 = 256;
/// A new link counts as if it had lost half of this many packets.
const PRIOR_PACKETS: u32 = 4;
/// The longest gap is forgotten at one second in this many.
const GAP_MEMORY: u32 = 60;

/// A link's recent loss and its longest recent gap.
pub(crate) struct SilenceEstimator {
    loss: u32,
    packets: u32,
    sequence: u8,
    longest_gap: Duration,
}

impl Default for SilenceEstimator {
    fn default() -> Self {
        Self { loss: ALL / 2, packets: PRIOR_PACKETS, sequence: 0, longest_gap: Duration::ZERO }
    }
}

impl SilenceEstimator {
    /// Takes in a peer's newest packet, and the time since its last if there was one. A gap that
    /// would stall the match is an outage, and says nothing about the link while it works.
    pub(crate) fn on_packet(&mut self, sequence: u8, gap: Option<Duration>) {
        let previous = std::mem::replace(&mut self.sequence, sequence);
        let Some(gap) = gap.filter(|&gap| gap < QUIET_TIMEOUT) else { return };
        self.longest_gap = self.longest_gap.max(gap);
        let lost = sequence.wrapping_sub(previous).saturating_sub(1);
        for sample in std::iter::repeat_n(ALL, lost.into()).chain([0]) {
            self.packets = MEMORY_PACKETS.min(self.packets + 1);
            self.loss = self.loss - self.loss / self.packets + sample / self.packets;
        }
    }

    /// Whether over a tenth of the packets get lost.
    pub(crate) fn is_lossy(&self) -> bool {
        self.loss > ALL / 10
    }

    pub(crate) fn advance(&mut self, period: Duration) {
        self.longest_gap = self.longest_gap.saturating_sub(period / GAP_MEMORY);
    }

    /// A peer that is silent for this long has lapsed. `witnesses` is how many honest members must
    /// see that at once for a drop, which chance does more seldom the more they are.
    pub(crate) fn timeout(&self, witnesses: u32) -> Duration {
        let by_loss = LAPSE_BASE + LAPSE_PER_LOSS * self.loss / ALL / witnesses.max(1);
        by_loss.max(self.longest_gap * 5 / 4).clamp(MIN_LAPSE_TIMEOUT, SILENCE_TIMEOUT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INTERVAL: Duration = Duration::from_millis(33);

    /// A link that has lost one packet in so many.
    fn losing_one_in(packets: u32) -> SilenceEstimator {
        let mut link = SilenceEstimator::default();
        for sequence in (1..3000).filter(|sequence| sequence % packets != 0) {
            link.on_packet(sequence as u8, Some(INTERVAL));
        }
        link
    }

    #[test]
    fn the_timeout_starts_long_and_follows_the_loss() {
        assert_eq!(SilenceEstimator::default().timeout(1), SILENCE_TIMEOUT);
        let timeouts =
            [9999, 20, 5].map(|n| (losing_one_in(n).timeout(1).as_millis() + 25) / 50 * 50);
        assert_eq!(timeouts, [300, 400, 850]);
        assert_eq!(losing_one_in(5).timeout(4).as_millis() / 50, 7);
    }

    #[test]
    fn a_hiccup_is_allowed_for_until_it_is_forgotten() {
        let mut link = losing_one_in(9999);
        link.on_packet(3000_u32 as u8, Some(Duration::from_millis(640)));
        assert_eq!(link.timeout(1), Duration::from_millis(800));
        link.advance(Duration::from_secs(40));
        assert_eq!(link.timeout(1), MIN_LAPSE_TIMEOUT);
    }
}
