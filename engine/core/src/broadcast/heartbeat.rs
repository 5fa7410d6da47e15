//! Detects a dead broadcaster, by whether its manifest still changes.

use std::time::Duration;

/// A broadcaster counts as dead once its manifest has not changed for this long. It allows for
/// several caches in a row, each of which may keep a manifest for a second.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(10);
/// The most that one gap between fetches adds to the silence. In a longer gap the follower was
/// asleep or offline, and the broadcaster may have been too.
const LONGEST_INTERVAL: Duration = Duration::from_secs(2);

/// Watches the manifests of a broadcast as they are fetched.
#[derive(Default)]
pub(super) struct HeartbeatMonitor {
    fetched_at: Option<Duration>,
    unchanged_for: Duration,
    has_seen_beat: bool,
}

impl HeartbeatMonitor {
    /// Records a fetched manifest. `is_newer` says whether it is newer than all earlier ones.
    pub(super) fn on_manifest(&mut self, is_newer: bool, now: Duration) {
        let Some(before) = self.fetched_at.replace(now) else { return };
        let interval = now.saturating_sub(before);
        // A change during a long gap may have been the broadcaster's last.
        self.has_seen_beat = (self.has_seen_beat || is_newer) && interval < SILENCE_TIMEOUT;
        self.unchanged_for = match is_newer {
            true => Duration::ZERO,
            false => self.unchanged_for + interval.min(LONGEST_INTERVAL),
        };
    }

    /// Makes the next manifest the one that later ones are compared with.
    pub(super) fn rebase(&mut self) {
        self.fetched_at = None;
    }

    /// Whether the manifest has been seen to change.
    pub(super) fn has_seen_beat(&self) -> bool {
        self.has_seen_beat
    }

    pub(super) fn is_silent(&self) -> bool {
        self.unchanged_for >= SILENCE_TIMEOUT
    }

    pub(super) fn unchanged_for(&self) -> Duration {
        self.unchanged_for
    }
}
