//! When to look for a graphics adapter again after the device has failed, and when to give up.

use std::time::{Duration, Instant};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// The window closes after this many attempts with no frame between them. They are counted and not
/// timed, so a machine that sleeps uses none up.
const MAX_ATTEMPTS: u32 = 60;

/// This many attempts accept only a GPU, if one has worked before: the software driver is there at once
/// while the GPU's driver restarts.
const ATTEMPTS_FOR_GPU: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RecoveryStep {
    Wait,
    Open { accepts_software: bool },
    GiveUp,
}

#[derive(Default)]
pub(super) struct DeviceRecovery {
    attempts: u32,
    last_attempt: Option<Instant>,
    had_gpu: bool,
}

impl DeviceRecovery {
    /// A frame has reached the screen.
    pub(super) fn on_present(&mut self, is_software: bool) {
        self.attempts = 0;
        self.had_gpu = !is_software;
    }

    /// What to do while there is no device.
    pub(super) fn poll(&mut self, now: Instant) -> RecoveryStep {
        if self.last_attempt.is_some_and(|last| now < last + RETRY_INTERVAL) {
            return RecoveryStep::Wait;
        }
        if self.attempts == MAX_ATTEMPTS {
            return RecoveryStep::GiveUp;
        }
        self.attempts += 1;
        self.last_attempt = Some(now);
        RecoveryStep::Open { accepts_software: !self.had_gpu || self.attempts > ATTEMPTS_FOR_GPU }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GPU: RecoveryStep = RecoveryStep::Open { accepts_software: false };
    const ANY: RecoveryStep = RecoveryStep::Open { accepts_software: true };

    #[test]
    fn a_gpu_is_awaited_for_ten_seconds_and_any_adapter_for_a_minute() {
        let (mut recovery, start) = (DeviceRecovery::default(), Instant::now());
        recovery.on_present(false);
        let steps: Vec<_> = (0..=600)
            .map(|tick| recovery.poll(start + Duration::from_millis(100) * tick))
            .collect();
        let at = [0, 1, 9, 10, 90, 100, 590, 599, 600].map(|tick| steps[tick]);
        assert_eq!(
            at,
            [
                GPU,
                RecoveryStep::Wait,
                RecoveryStep::Wait,
                GPU,
                GPU,
                ANY,
                ANY,
                RecoveryStep::Wait,
                RecoveryStep::GiveUp
            ]
        );
    }

    #[test]
    fn a_frame_starts_the_count_anew() {
        let (mut recovery, start) = (DeviceRecovery::default(), Instant::now());
        for second in 0..100 {
            recovery.on_present(true);
            assert_eq!(recovery.poll(start + Duration::from_secs(second)), ANY);
        }
    }
}
