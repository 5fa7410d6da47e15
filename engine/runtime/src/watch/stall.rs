//! Notices that a replay has stopped growing, and finds out why.

use std::time::Duration;

use gemlock_core::broadcast::FeedStatus;
use gemlock_core::replay::Replay;
use gemlock_core::{Frame, MatchRecord, Peer};

/// A match that has not grown for this long is stalled.
const STALL_TIMEOUT: Duration = Duration::from_secs(8);
/// A replay that has not grown for this long is searched for a pause request.
const PAUSE_CHECK_DELAY: Duration = Duration::from_secs(2);
/// How long a pause request in the replay explains a standstill: a player's longest pause, and a margin.
const LONGEST_PLAYER_PAUSE: Duration = gemlock_net::PAUSE_TIME.saturating_add(STALL_TIMEOUT);
/// The same limit, for a pause that the referee has requested.
const LONGEST_REFEREE_PAUSE: Duration =
    gemlock_net::REFEREE_PAUSE_TIME.saturating_add(STALL_TIMEOUT);
/// A longer time between two ticks means that this program was asleep.
const SLEEP_GAP: Duration = Duration::from_secs(2);

/// Call [`tick`](Self::tick) several times a second, and before each other method.
pub(super) struct StallDetector {
    /// Whether the replay is a player's own, which records a pause request before the pause begins.
    is_undelayed: bool,
    reported: FeedStatus,
    diagnosis: Diagnosis,
    idle_since: Duration,
    now: Duration,
}

/// Why the replay has not grown, as far as that is known.
#[derive(Clone, Copy, PartialEq)]
enum Diagnosis {
    Unchecked,
    NoPause,
    Paused(Peer),
    Stalled,
}

impl StallDetector {
    pub(super) fn new(is_undelayed: bool, now: Duration) -> Self {
        Self {
            is_undelayed,
            reported: FeedStatus::Unconfirmed,
            diagnosis: Diagnosis::Unchecked,
            idle_since: now,
            now,
        }
    }

    /// After a sleep the idle time starts again, so that the source gets time to reconnect.
    pub(super) fn tick(&mut self, now: Duration) {
        if now.saturating_sub(self.now) > SLEEP_GAP {
            self.idle_since = now;
        }
        self.now = now;
    }

    /// Takes the status that the source reports, and whether bytes came with it.
    pub(super) fn on_report(&mut self, status: FeedStatus, has_grown: bool) {
        if has_grown || matches!(status, FeedStatus::Paused(_)) {
            self.idle_since = self.now;
            self.diagnosis = Diagnosis::Unchecked;
        }
        self.reported = status;
    }

    pub(super) fn reported(&self) -> &FeedStatus {
        &self.reported
    }

    pub(super) fn idle(&self) -> Duration {
        match self.diagnosis {
            Diagnosis::Paused(_) => Duration::ZERO,
            _ => self.unchanged_for(),
        }
    }

    /// What the source says, unless it claims to be live while the replay stands still.
    pub(super) fn status(&mut self, replay: &Replay) -> FeedStatus {
        // No frame comes while the spectator delay first runs, and its length is in the first frame.
        if self.reported != FeedStatus::Live || replay.frames() == Frame(0) {
            return self.reported.clone();
        }
        let waited = self.unchanged_for();
        if self.diagnosis == Diagnosis::Unchecked
            && self.is_undelayed
            && waited >= PAUSE_CHECK_DELAY
        {
            self.diagnosis = open_pause_call(replay).map_or(Diagnosis::NoPause, Diagnosis::Paused);
        }
        let limit = match self.diagnosis {
            Diagnosis::Paused(Peer::REFEREE) => LONGEST_REFEREE_PAUSE,
            Diagnosis::Paused(_) => LONGEST_PLAYER_PAUSE,
            _ => STALL_TIMEOUT,
        };
        if waited > limit {
            self.diagnosis = Diagnosis::Stalled;
        }
        match self.diagnosis {
            Diagnosis::Unchecked | Diagnosis::NoPause => FeedStatus::Live,
            Diagnosis::Paused(peer) => FeedStatus::Paused(peer),
            Diagnosis::Stalled => FeedStatus::Stalled,
        }
    }

    fn unchanged_for(&self) -> Duration {
        self.now.saturating_sub(self.idle_since)
    }
}

/// Who has requested a pause whose end the replay does not record.
fn open_pause_call(replay: &Replay) -> Option<Peer> {
    let (mut log, mut caller) = (replay.log(), None);
    while let Some(entry) = log.next_entry() {
        for record in entry.records {
            match record {
                MatchRecord::PauseCall { peer } => caller = Some(*peer),
                MatchRecord::Pause { .. } => caller = None,
                MatchRecord::Membership { peers, .. } => {
                    caller = caller.filter(|caller| peers.contains(caller));
                }
                _ => {}
            }
        }
    }
    caller
}

#[cfg(test)]
mod tests {
    use gemlock_core::test_games::{SplitTally, recorded};

    use super::*;

    fn replay(frames: u32, records: &[MatchRecord]) -> Replay {
        let file = recorded::<SplitTally>(&SplitTally::setup(2, 9000), frames, records);
        Replay::from_bytes(file).unwrap()
    }

    fn live(is_undelayed: bool) -> StallDetector {
        let mut detector = StallDetector::new(is_undelayed, Duration::ZERO);
        detector.on_report(FeedStatus::Live, true);
        detector
    }

    impl StallDetector {
        fn after(&mut self, seconds: u32, replay: &Replay) -> FeedStatus {
            for _ in 0..seconds {
                self.tick(self.now + Duration::from_secs(1));
            }
            self.status(replay)
        }
    }

    #[test]
    fn the_idle_time_starts_again_after_a_sleep_and_a_stall_lasts_until_frames_come() {
        let (mut detector, replay) = (live(false), replay(30, &[]));
        assert_eq!(detector.after(8, &replay), FeedStatus::Live);
        assert_eq!(detector.after(1, &replay), FeedStatus::Stalled);
        assert_eq!(detector.idle().as_secs(), 9);
        detector.tick(detector.now + Duration::from_secs(3600));
        assert_eq!(detector.after(1, &replay), FeedStatus::Stalled);
        assert_eq!(detector.idle().as_secs(), 1);
        detector.on_report(FeedStatus::Live, true);
        assert_eq!(detector.after(0, &replay), FeedStatus::Live);
    }

    #[test]
    fn neither_the_spectator_delay_nor_a_pause_is_a_stall() {
        assert_eq!(live(false).after(120, &replay(0, &[])), FeedStatus::Live);
        let (mut detector, replay) = (live(false), replay(30, &[]));
        for _ in 0..60 {
            detector.on_report(FeedStatus::Paused(Peer(1)), false);
            assert_eq!(detector.after(1, &replay), FeedStatus::Paused(Peer(1)));
        }
        detector.on_report(FeedStatus::Live, false);
        assert_eq!(detector.after(2, &replay), FeedStatus::Live);
        assert_eq!(detector.idle().as_secs(), 3);
    }

    #[test]
    fn a_players_replay_names_its_pause_for_as_long_as_one_can_last() {
        let call = MatchRecord::PauseCall { peer: Peer(1) };
        let (mut detector, paused) = (live(true), replay(30, std::slice::from_ref(&call)));
        assert_eq!(detector.after(2, &paused), FeedStatus::Paused(Peer(1)));
        assert_eq!(detector.after(60, &paused), FeedStatus::Paused(Peer(1)));
        assert_eq!(detector.idle(), Duration::ZERO);
        assert_eq!(detector.after(10, &paused), FeedStatus::Stalled);

        // In a delayed replay, that pause was over long ago.
        assert_eq!(live(false).after(9, &paused), FeedStatus::Stalled);
        let resumed = replay(30, &[call, MatchRecord::Pause { peer: Peer(1), duration_ms: 9 }]);
        assert_eq!(live(true).after(9, &resumed), FeedStatus::Stalled);
    }
}
