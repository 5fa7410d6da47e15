//! When the app runs next, and whether it may present a frame then. It reads no clock.

use std::time::{Duration, Instant};

/// A window that is hidden, or has nothing moving in it, still polls its match or lobby this often.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);

/// The monitor's rate is queried this often. No event tells of a change on every system, and on
/// Wayland a window has no monitor before its first frame.
const RATE_INTERVAL: Duration = Duration::from_millis(500);

/// The refresh rate to assume for a monitor that reports none, or a lower one.
const MIN_RATE_MILLIHERTZ: u32 = 60_000;

/// What a run of the app has left to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Demand {
    /// Nothing moves, or nothing can be seen.
    Idle,
    /// The next frame will differ.
    Animation,
    /// Input is waiting, which is worked off even while no frame can be presented.
    Input,
}

/// The window calls [`begin`](Self::begin) and [`end`](Self::end) around each run of the app, and
/// sleeps until [`due`](Self::due).
///
/// Wayland tells no window that it is hidden. The compositor only withholds its frame callback, and
/// drivers block in `present` until that comes. So there a frame is presented only once the last
/// one's callback has come, and the app meanwhile runs on the timer without drawing.
pub(super) struct Pacer {
    uses_frame_callbacks: bool,
    awaits_callback: bool,
    /// Whether the screen lags behind the app, for want of a callback.
    has_skipped: bool,
    refresh_period: Duration,
    rate_due: Instant,
    /// When the last run began.
    last: Instant,
    demand: Demand,
}

impl Pacer {
    pub(super) fn new(now: Instant, uses_frame_callbacks: bool) -> Self {
        Self {
            uses_frame_callbacks,
            awaits_callback: false,
            has_skipped: false,
            refresh_period: Duration::ZERO,
            rate_due: now,
            last: now,
            demand: Demand::Input,
        }
    }

    pub(super) fn due(&self) -> Instant {
        let is_eager = match self.demand {
            Demand::Input => true,
            _ if self.awaits_callback => false,
            Demand::Animation => true,
            Demand::Idle => self.has_skipped,
        };
        // A little under the display's period, so that it sets the pace wherever it holds a frame back.
        self.last + if is_eager { self.refresh_period.mul_f32(0.9) } else { IDLE_INTERVAL }
    }

    /// Returns whether a frame may be presented.
    pub(super) fn begin(
        &mut self,
        now: Instant,
        rate_millihertz: impl FnOnce() -> Option<u32>,
    ) -> bool {
        if now >= self.rate_due {
            let rate = rate_millihertz().unwrap_or(0).max(MIN_RATE_MILLIHERTZ);
            self.refresh_period = Duration::from_secs(1000) / rate;
            self.rate_due = now + RATE_INTERVAL;
        }
        self.last = now;
        self.has_skipped = self.awaits_callback;
        !self.awaits_callback
    }

    /// Returns whether to ask for a redraw, which is how winit passes the frame callback on.
    pub(super) fn end(&mut self, demand: Demand, has_presented: bool) -> bool {
        let asks = has_presented && self.uses_frame_callbacks;
        self.demand = demand;
        self.awaits_callback |= asks;
        asks
    }

    /// Something has happened that may change the next frame.
    pub(super) fn on_event(&mut self) {
        if self.demand == Demand::Idle {
            self.demand = Demand::Animation;
        }
    }

    /// Only a window in sight is clicked. If its callback is overdue, the last frame never reached
    /// the compositor, which wgpu does not report.
    pub(super) fn on_click(&mut self) {
        self.awaits_callback &= !self.has_skipped;
    }

    /// The system has asked for a frame, or the callback of the last one has come.
    pub(super) fn on_redraw(&mut self) {
        if !std::mem::take(&mut self.awaits_callback) {
            self.on_event();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A window on virtual time.
    struct Screen {
        pacer: Pacer,
        now: Instant,
        rate_millihertz: Option<u32>,
        /// Whether a compositor answers each frame at once.
        answers: bool,
    }

    impl Screen {
        fn new(is_wayland: bool) -> Self {
            let now = Instant::now();
            Self { pacer: Pacer::new(now, is_wayland), now, rate_millihertz: None, answers: true }
        }

        /// How often the app runs in the second after the next, and how often it presents.
        fn settles_at(&mut self, demand: Demand) -> (u32, u32) {
            let [from, to] = [1, 2].map(|seconds| self.now + Duration::from_secs(seconds));
            let (mut runs, mut frames) = (0, 0);
            while self.pacer.due() < to {
                self.now = self.pacer.due();
                let presents = self.pacer.begin(self.now, || self.rate_millihertz);
                if self.pacer.end(demand, presents) && self.answers {
                    self.pacer.on_redraw();
                }
                runs += u32::from(self.now >= from);
                frames += u32::from(self.now >= from && presents);
            }
            (runs, frames)
        }
    }

    #[test]
    fn the_pace_follows_the_monitor_that_the_window_is_on() {
        for mut screen in [false, true].map(Screen::new) {
            for (rate, frames) in [(None, 66..=67), (Some(144_000), 159..=161), (Some(0), 66..=67)]
            {
                screen.rate_millihertz = rate;
                assert!(frames.contains(&screen.settles_at(Demand::Animation).1), "{rate:?}");
            }
        }
    }

    #[test]
    fn without_its_callback_the_app_runs_on_and_presents_nothing() {
        let mut screen = Screen { answers: false, ..Screen::new(true) };
        assert_eq!(screen.settles_at(Demand::Animation), (10, 0));
        assert_eq!(screen.settles_at(Demand::Idle), (10, 0));
        screen.pacer.on_redraw();
        assert!(screen.pacer.due() < screen.now + Duration::from_millis(16));
        assert!(screen.pacer.begin(screen.now, || None));
    }

    #[test]
    fn a_click_ends_the_wait_for_a_callback_only_if_it_is_overdue() {
        let mut screen = Screen { answers: false, ..Screen::new(true) };
        assert!(screen.pacer.begin(screen.now, || None) && screen.pacer.end(Demand::Idle, true));
        screen.pacer.on_click();
        assert_eq!(screen.settles_at(Demand::Animation), (10, 0));
        screen.pacer.on_click();
        assert!(screen.pacer.begin(screen.now, || None));
    }

    #[test]
    fn a_callback_does_not_hurry_a_still_scene_but_input_does() {
        let mut screen = Screen::new(true);
        assert_eq!(screen.settles_at(Demand::Idle), (10, 10));
        screen.pacer.on_event();
        assert!(screen.pacer.due() < screen.now + Duration::from_millis(16));
    }
}
