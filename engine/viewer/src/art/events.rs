//! The events whose effects are still on screen.

use std::collections::VecDeque;

use gemlock_core::Frame;

/// Beyond this many events, the oldest is dropped.
const MAX_EVENTS: usize = 1024;

/// The latest events of a match, each with the frame whose step emitted it.
pub struct RecentEvents<E>(VecDeque<(Frame, E)>);

impl<E> Default for RecentEvents<E> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<E: Copy> RecentEvents<E> {
    /// Adds the newest event.
    pub fn push(&mut self, frame: Frame, event: E) {
        if self.0.len() == MAX_EVENTS {
            self.0.pop_front();
        }
        self.0.push_back((frame, event));
    }

    /// Removes the events for which `keep` is false.
    pub fn retain(&mut self, keep: impl Fn(E) -> bool) {
        self.0.retain(|&(_, event)| keep(event));
    }

    /// Removes all events.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The events of the last `frames` frames before `now`, each with its age from 0 to 1. Ages go
    /// by match time, so effects freeze in a pause and look the same in an exported video.
    pub fn within(&self, now: f32, frames: f32) -> impl DoubleEndedIterator<Item = (E, f32)> {
        let since = self.0.iter().map(move |&(frame, event)| (event, now - frame.0 as f32));
        since
            .filter(move |(_, since)| (-2.0..frames).contains(since))
            .map(move |(event, since)| (event, since.max(0.0) / frames))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_events_are_kept_and_each_has_its_age() {
        let mut events = RecentEvents::default();
        (0..2000).for_each(|event| events.push(Frame(event), event));
        assert_eq!(
            events.within(2000.0, 4.0).collect::<Vec<_>>(),
            [(1997, 0.75), (1998, 0.5), (1999, 0.25)]
        );
        assert_eq!(events.within(2000.0, 9000.0).count(), 1024);
    }
}
