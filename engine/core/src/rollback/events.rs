//! Follows each event of a timeline from its prediction until it is confirmed or cancelled.

use std::collections::VecDeque;

use crate::{Frame, PartId};

/// The most updates that wait to be taken. Beyond that, the oldest is dropped.
const MAX_UPDATES: usize = 1 << 14;

/// News of one event. Each event is first predicted, and later either confirmed or cancelled.
///
/// Equal events in one frame are told separately. An event that a rollback moves to another frame,
/// or changes in any way, is cancelled, and the new one is predicted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventUpdate<E> {
    /// The frame that the event's step started from.
    pub frame: Frame,
    /// What the step emitted.
    pub event: E,
    /// What has become of the event.
    pub status: EventStatus,
}

/// How certain an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventStatus {
    /// The event has happened in the state that is shown, which may be a prediction.
    Predicted,
    /// The event has happened for good: a replay of the match has it too.
    Confirmed,
    /// The event was predicted, and did not happen.
    Cancelled,
}

pub(super) struct EventTracker<E> {
    /// The frame of the first entry of `open`. The events of earlier frames are settled.
    first_open: Frame,
    /// The predicted events of each frame, with the part that emitted each.
    open: VecDeque<Vec<(PartId, E)>>,
    updates: Updates<E>,
}

struct Updates<E>(VecDeque<EventUpdate<E>>);

impl<E> Updates<E> {
    fn push(&mut self, frame: Frame, event: E, status: EventStatus) {
        if self.0.len() == MAX_UPDATES {
            self.0.pop_front();
        }
        self.0.push_back(EventUpdate { frame, event, status });
    }
}

impl<E: Clone + PartialEq> EventTracker<E> {
    pub(super) fn new(first_open: Frame) -> Self {
        Self { first_open, open: VecDeque::new(), updates: Updates(VecDeque::new()) }
    }

    /// Takes the events of a part's step, and tells how they differ from those that the same step
    /// gave before. A step usually repeats its events in their order, so each search is short.
    pub(super) fn on_step(&mut self, frame: Frame, part: PartId, events: impl Iterator<Item = E>) {
        let Some(index) = frame.0.checked_sub(self.first_open.0).map(|index| index as usize) else {
            return events.for_each(drop);
        };
        if self.open.len() <= index {
            self.open.resize_with(index + 1, Vec::new);
        }
        let open = &mut self.open[index];
        let mut unmatched: VecDeque<_> = open.extract_if(.., |(of, _)| *of == part).collect();
        let mut new = Vec::new();
        for event in events {
            match unmatched.iter().position(|(_, earlier)| *earlier == event) {
                Some(position) => drop(unmatched.remove(position)),
                None => new.push(event.clone()),
            }
            open.push((part, event));
        }
        for (_, event) in unmatched {
            self.updates.push(frame, event, EventStatus::Cancelled);
        }
        for event in new {
            self.updates.push(frame, event, EventStatus::Predicted);
        }
    }

    /// Gives all events before a frame their last status.
    pub(super) fn settle_before(&mut self, end: Frame, status: EventStatus) {
        let count = self.open.len().min((end - self.first_open) as usize);
        for (frame, mut events) in (self.first_open.0..).map(Frame).zip(self.open.drain(..count)) {
            // A rollback has put its part's events last.
            events.sort_by_key(|&(part, _)| part);
            for (_, event) in events {
                self.updates.push(frame, event, status);
            }
        }
        self.first_open = self.first_open.max(end);
    }

    /// Cancels the events from a frame on. If those frames are simulated again, they count anew.
    pub(super) fn cancel_from(&mut self, start: Frame) {
        let kept = self.open.len().min((start - self.first_open) as usize);
        let frames = (self.first_open.0 + kept as u32..).map(Frame);
        for (frame, events) in frames.zip(self.open.drain(kept..)) {
            for (_, event) in events {
                self.updates.push(frame, event, EventStatus::Cancelled);
            }
        }
    }

    pub(super) fn take(&mut self) -> impl Iterator<Item = EventUpdate<E>> {
        self.updates.0.drain(..)
    }
}
