//! What an event leaves in the picture for a moment. Each has an age from 0 to 1.

use std::collections::VecDeque;
use std::fmt::Display;

use gemlock_core::Frame;
use gemlock_renderer::{Align, Color, Shape, TextStyle, Vec2, vec2};

use super::Canvas;

/// The oldest makes way when so many are kept.
const MAX_HEARD: usize = 1024;

/// The latest events, each with the frame that its step began on.
pub struct Heard<E>(VecDeque<(Frame, E)>);

impl<E> Default for Heard<E> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<E: Copy> Heard<E> {
    /// Adds the newest.
    pub fn push(&mut self, frame: Frame, event: E) {
        if self.0.len() == MAX_HEARD {
            self.0.pop_front();
        }
        self.0.push_back((frame, event));
    }

    /// Forgets those that `is_stale` picks.
    pub fn forget(&mut self, is_stale: impl Fn(E) -> bool) {
        self.0.retain(|&(_, event)| !is_stale(event));
    }

    /// Forgets all.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Those of the last so many frames before `now`, with their ages. They go by the match's time,
    /// so they stand still in a pause and look the same in a film.
    pub fn aged(&self, now: f32, frames: f32) -> impl DoubleEndedIterator<Item = (E, f32)> {
        let since = self.0.iter().map(move |&(frame, event)| (event, now - frame.0 as f32));
        since
            .filter(move |(_, since)| (-2.0..frames).contains(since))
            .map(move |(event, since)| (event, since.max(0.0) / frames))
    }
}

impl<A: Copy + PartialEq> Canvas<'_, A> {
    /// Adds words that rise and fade.
    pub fn float(&mut self, text: impl Display, at: Vec2, size: f32, color: Color, age: f32) {
        let fade = (3.0 * (1.0 - age)).min(1.0);
        let style =
            TextStyle::new(size).bold().color(color.alpha(fade)).halo(Color::BLACK.alpha(fade));
        self.text(text, at - vec2(0.0, 1.6 * size * age), style.align(Align::Center));
    }

    /// Adds sparks that fly `reach` from a point.
    pub fn burst(&mut self, at: Vec2, reach: f32, color: Color, age: f32) {
        for index in 0..9_u8 {
            let away = Vec2::from_angle(2.4 * f32::from(index) + at.x)
                * reach
                * age.sqrt()
                * (0.6 + 0.05 * f32::from(index));
            self.draw(Shape::star(at + away, 0.16 * reach * (1.0 - age), 4, 0.4).fill(color));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_events_are_kept_and_each_has_its_age() {
        let mut heard = Heard::default();
        (0..2000).for_each(|event| heard.push(Frame(event), event));
        assert_eq!(
            heard.aged(2000.0, 4.0).collect::<Vec<_>>(),
            [(1997, 0.75), (1998, 0.5), (1999, 0.25)]
        );
        assert_eq!(heard.aged(2000.0, 9000.0).count(), 1024);
    }
}
