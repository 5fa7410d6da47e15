//! How long each player has been away in this match, ourselves included.

use std::time::Duration;

use gemlock_core::{MAX_PEERS, Peer, Peers};
use serde::{Deserialize, Serialize};

use crate::timers::{ABSENCE_TIME, OUTAGE_GRACE, QUIET_TIMEOUT, SLEEP_THRESHOLD};

/// What is counted over the whole match, and so outlasts a restart.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct AbsenceTotals {
    /// By our own ticks. Each side of a split counts the other's.
    spent: [Duration; MAX_PEERS],
    /// By the driver's clock.
    slept: Duration,
}

pub(crate) struct Absences {
    totals: AbsenceTotals,
    /// Each peer's recent absence. A tenth of the time that it is present is forgiven, so many short
    /// freezes add up as one long one does.
    recent: [Duration; MAX_PEERS],
    /// The same with a quarter forgiven, and a short memory. It tells an absence from a mere stall.
    current: [Duration; MAX_PEERS],
    /// How long each peer has been present without a break, if it was ever away.
    present_for: [Option<Duration>; MAX_PEERS],
    last_tick: Duration,
    /// How long we have slept since the match last ran.
    latest_sleep: Duration,
    /// How long the match has run since we woke.
    run_since_waking: Duration,
}

/// The packets that piled up during a sleep can move the match on for less than this.
const RUNNING_AGAIN: Duration = Duration::from_secs(2);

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

    /// Takes the driver's time of a tick, which also passes while this peer sleeps.
    pub(crate) fn detect_sleep(&mut self, now: Duration) {
        let gap = now.saturating_sub(std::mem::replace(&mut self.last_tick, now));
        if gap >= SLEEP_THRESHOLD {
            self.totals.slept = self.totals.slept.saturating_add(gap);
            self.latest_sleep = self.latest_sleep.saturating_add(gap);
            self.run_since_waking = Duration::ZERO;
        }
    }

    /// Counts one tick. Returns whether a long absence has just ended, so the totals are worth storing.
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

    /// Whether a peer is away now, for longer than a mere stall.
    pub(crate) fn is_away(&self, peer: Peer) -> bool {
        self.current[peer.index()] >= QUIET_TIMEOUT
            && self.present_for[peer.index()].is_some_and(|time| time < QUIET_TIMEOUT)
    }

    /// How much longer some peers may stay away before all have spent their time. One whose time is
    /// spent still has the grace of a short outage.
    pub(crate) fn left(&self, peers: Peers) -> Duration {
        let left = |peer: Peer| {
            let of_match = ABSENCE_TIME.saturating_sub(self.totals.spent[peer.index()]);
            of_match.max(OUTAGE_GRACE.saturating_sub(self.recent[peer.index()]))
        };
        peers.iter().map(left).max().unwrap_or_default()
    }

    /// Whether a peer is away and has spent its time.
    pub(crate) fn is_overdue(&self, peer: Peer) -> bool {
        self.is_away(peer) && self.left(Peers::only(peer)).is_zero()
    }

    /// Every peer that [`is_overdue`](Self::is_overdue).
    pub(crate) fn overdue(&self) -> Peers {
        (0..MAX_PEERS as u8).map(Peer).filter(|&peer| self.is_overdue(peer)).collect()
    }

    /// How long we have slept in the whole match.
    pub(crate) fn slept(&self) -> Duration {
        self.totals.slept
    }

    /// How long we have slept since the match last ran.
    pub(crate) fn latest_sleep(&self) -> Duration {
        self.latest_sleep
    }

    /// The absence that some peers may have counted against us: our sleep, and our time without them.
    pub(crate) fn apart_from(&self, peers: Peers) -> Duration {
        let spent = peers.iter().map(|peer| self.totals.spent[peer.index()]).max();
        self.totals.slept.saturating_add(spent.unwrap_or_default())
    }
}
