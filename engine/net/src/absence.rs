//! How long each player has been away in this match, the local player included.

use std::time::Duration;

use gemlock_core::{MAX_PEERS, Peer, Peers};
use serde::{Deserialize, Serialize};

use crate::timers::{ABSENCE_TIME, OUTAGE_GRACE, QUIET_TIMEOUT, RUNNING_AGAIN, SLEEP_THRESHOLD};

/// The absences over the whole match. They are stored, and so survive a restart.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct AbsenceTotals {
    /// How long each peer has been away, by our own ticks. In a partition each side counts the
    /// other.
    spent: [Duration; MAX_PEERS],
    /// How long this peer has slept, by the driver's clock.
    slept: Duration,
}

pub(crate) struct Absences {
    totals: AbsenceTotals,
    /// Each peer's recent absence. It decays by a tenth of the time that the peer is present, so
    /// many short freezes add up as one long one does.
    recent: [Duration; MAX_PEERS],
    /// Like `recent`, but it decays by a quarter and has a low cap. It tells an absence from a
    /// short stall.
    current: [Duration; MAX_PEERS],
    /// How long each peer has been present without a break, if it was ever away.
    present_for: [Option<Duration>; MAX_PEERS],
    last_tick: Duration,
    /// How long this peer has slept since the match last ran.
    latest_sleep: Duration,
    /// How long the match has run since this peer woke.
    run_since_waking: Duration,
}

impl Absences {
    pub(crate) fn new(totals: AbsenceTotals, now: Duration) -> Self {
        Self {
            totals,
            recent: Default::default(),
            current: Default::default(),
            present_for: Default::default(),
            last_tick: now,
            latest_sleep: Duration::ZERO,
            run_since_waking: Duration::ZERO,
        }
    }

    pub(crate) fn totals(&self) -> AbsenceTotals {
        self.totals
    }

    /// Takes the driver's time of a tick. A long gap since the last one means that this peer slept.
    pub(crate) fn detect_sleep(&mut self, now: Duration) {
        let gap = now.saturating_sub(std::mem::replace(&mut self.last_tick, now));
        if gap >= SLEEP_THRESHOLD {
            self.totals.slept = self.totals.slept.saturating_add(gap);
            self.latest_sleep = self.latest_sleep.saturating_add(gap);
            self.run_since_waking = Duration::ZERO;
        }
    }

    /// Counts one tick. Returns whether a long absence has just ended, so the totals are worth
    /// storing.
    pub(crate) fn count(&mut self, period: Duration, away: Peers, has_moved: bool) -> bool {
        let mut has_return = false;
        for peer in (0..MAX_PEERS as u8).map(Peer) {
            let (index, was_away) = (peer.index(), self.is_away(peer));
            if away.contains(peer) {
                self.totals.spent[index] = self.totals.spent[index].saturating_add(period);
                self.recent[index] =
                    (self.recent[index] + period).min(OUTAGE_GRACE + QUIET_TIMEOUT);
                self.current[index] = (self.current[index] + period).min(2 * QUIET_TIMEOUT);
                self.present_for[index] = Some(Duration::ZERO);
            } else {
                self.recent[index] = self.recent[index].saturating_sub(period / 10);
                self.current[index] = self.current[index].saturating_sub(period / 4);
                self.present_for[index] = self.present_for[index].map(|time| time + period);
            }
            has_return |= was_away && !self.is_away(peer);
        }
        if has_moved {
            self.run_since_waking += period;
        }
        if self.run_since_waking >= RUNNING_AGAIN {
            self.latest_sleep = Duration::ZERO;
        }
        has_return
    }

    /// Whether a peer is away now, for longer than a short stall.
    pub(crate) fn is_away(&self, peer: Peer) -> bool {
        self.current[peer.index()] >= QUIET_TIMEOUT
            && self.present_for[peer.index()].is_some_and(|time| time < QUIET_TIMEOUT)
    }

    /// How much longer the peers may stay away before all have used up their absence time. A peer
    /// that has used it up still gets [`OUTAGE_GRACE`].
    pub(crate) fn left(&self, peers: Peers) -> Duration {
        let left = |peer: Peer| {
            let of_match = ABSENCE_TIME.saturating_sub(self.totals.spent[peer.index()]);
            of_match.max(OUTAGE_GRACE.saturating_sub(self.recent[peer.index()]))
        };
        peers.iter().map(left).max().unwrap_or_default()
    }

    /// Whether a peer is away and has used up its absence time.
    pub(crate) fn is_overdue(&self, peer: Peer) -> bool {
        self.is_away(peer) && self.left(Peers::only(peer)).is_zero()
    }

    /// Every peer that [`is_overdue`](Self::is_overdue).
    pub(crate) fn overdue(&self) -> Peers {
        (0..MAX_PEERS as u8).map(Peer).filter(|&peer| self.is_overdue(peer)).collect()
    }

    /// How long this peer has slept in the whole match.
    pub(crate) fn slept(&self) -> Duration {
        self.totals.slept
    }

    /// How long this peer has slept since the match last ran.
    pub(crate) fn latest_sleep(&self) -> Duration {
        self.latest_sleep
    }

    /// The most absence that the peers can have counted against us: our sleep, and our time without
    /// them.
    pub(crate) fn apart_from(&self, peers: Peers) -> Duration {
        let spent = peers.iter().map(|peer| self.totals.spent[peer.index()]).max();
        self.totals.slept.saturating_add(spent.unwrap_or_default())
    }
}
