//! The position, speed and direction of playback.

use gemlock_core::Frame;

const SPEEDS: [f32; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
/// A live match arrives a second at a time, so starved playback waits until this much is buffered.
pub(super) const BUFFER_S: u32 = 2;

#[derive(Clone)]
pub(super) struct Playhead {
    /// In frames, with a fraction while playing.
    position: f64,
    speed: f32,
    is_reversed: bool,
    is_paused: bool,
    /// Whether playback has caught up with a live match, and is waiting for more frames.
    is_starved: bool,
    tick_rate: u32,
}

/// Why there is no frame after the last indexed one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edge {
    End,
    Live,
    Indexing,
}

impl Playhead {
    pub(super) fn new(tick_rate: u32) -> Self {
        Self {
            position: 0.0,
            speed: 1.0,
            is_reversed: false,
            is_paused: false,
            is_starved: false,
            tick_rate,
        }
    }

    pub(super) fn frame(&self) -> Frame {
        Frame(self.position.ceil() as u32)
    }

    /// How far the position is before [`frame`](Self::frame), in frames.
    pub(super) fn lag(&self) -> f32 {
        (self.position.ceil() - self.position) as f32
    }

    pub(super) fn speed(&self) -> f32 {
        self.speed
    }

    pub(super) fn is_reversed(&self) -> bool {
        self.is_reversed
    }

    pub(super) fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub(super) fn is_starved(&self) -> bool {
        self.is_starved
    }

    pub(super) fn set_position(&mut self, position: f64) {
        self.position = position.max(0.0);
        self.is_starved = false;
    }

    pub(super) fn pause(&mut self) {
        self.is_paused = true;
        self.position = self.position.ceil();
    }

    /// Plays in one direction, or pauses if already playing in that direction.
    pub(super) fn toggle(&mut self, is_reversed: bool) {
        if !self.is_paused && self.is_reversed == is_reversed {
            return self.pause();
        }
        self.is_paused = false;
        self.is_reversed = is_reversed;
    }

    pub(super) fn speed_up(&mut self) {
        self.speed = SPEEDS.into_iter().find(|&other| other > self.speed).unwrap_or(self.speed);
    }

    pub(super) fn slow_down(&mut self) {
        self.speed = SPEEDS.into_iter().rfind(|&other| other < self.speed).unwrap_or(self.speed);
    }

    /// Plays for `seconds` of real time, up to the frame `last`.
    pub(super) fn advance(&mut self, seconds: f32, last: Frame, edge: Edge) {
        self.is_starved &= edge == Edge::Live && last - self.frame() < BUFFER_S * self.tick_rate;
        if self.is_paused || self.is_starved && !self.is_reversed {
            return;
        }
        let frames = f64::from(seconds * self.speed) * f64::from(self.tick_rate);
        let wanted = self.position + if self.is_reversed { -frames } else { frames };
        self.position = wanted.clamp(0.0, last.0.into());
        match edge {
            _ if wanted == self.position => {}
            Edge::Live if !self.is_reversed => {
                self.is_starved = true;
                self.speed = self.speed.min(1.0);
            }
            Edge::Indexing if !self.is_reversed => {}
            _ => self.pause(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_plays_both_ways_at_any_speed_and_stops_at_the_ends() {
        let mut head = Playhead::new(30);
        (0..20).for_each(|_| head.slow_down());
        head.advance(1.0, Frame(3000), Edge::End);
        assert_eq!((head.frame(), head.lag(), head.speed), (Frame(8), 0.5, 0.25));
        (0..20).for_each(|_| head.speed_up());
        head.advance(2.0, Frame(3000), Edge::End);
        assert_eq!((head.frame(), head.is_paused, head.speed), (Frame(3000), true, 64.0));
        head.toggle(true);
        head.advance(1.0, Frame(3000), Edge::End);
        assert_eq!((head.frame(), head.is_paused), (Frame(1080), false));
        head.advance(1.0, Frame(3000), Edge::End);
        assert_eq!((head.frame(), head.is_paused), (Frame(0), true));
    }

    #[test]
    fn at_a_live_edge_it_slows_down_and_waits_for_two_seconds_of_play() {
        let mut head = Playhead::new(30);
        head.speed = 8.0;
        let frames = [90, 120, 150, 180].map(|last| {
            head.advance(1.0, Frame(last), Edge::Live);
            head.frame().0
        });
        assert_eq!((frames, head.speed), ([90, 90, 120, 150], 1.0));
    }
}
