//! Delivers each of a timeline's events once, however often its frame is resimulated.

use std::collections::VecDeque;

use crate::{Frame, PREDICTION_WINDOW};

/// The most events that wait to be taken. Beyond that, the oldest is dropped.
const MAX_PENDING: usize = 4096;

pub(crate) struct EventFilter<E> {
    /// The events already emitted for frames that can still be resimulated, in any order.
    emitted: Vec<(Frame, E)>,
    pending: VecDeque<(Frame, E)>,
    /// The first frame that has never been simulated.
    horizon: Frame,
}

impl<E: Clone + PartialEq> EventFilter<E> {
    pub(crate) fn new(horizon: Frame) -> Self {
        Self { emitted: Vec::new(), pending: VecDeque::new(), horizon }
    }

    /// Takes the events of a step of the whole world. If the frame was simulated before, as after a
    /// rewind, they are dropped.
    pub(crate) fn on_advance(&mut self, frame: Frame, events: impl Iterator<Item = E>) {
        if frame >= self.horizon {
            self.horizon = frame + 1;
            self.emitted.retain(|(emitted, _)| frame - *emitted <= PREDICTION_WINDOW);
            events.for_each(|event| self.emit(frame, event));
        }
    }

    /// Takes the events of a resimulated step whose inputs were mispredicted, and emits only the
    /// new ones. The caller passes no events for the correctly predicted steps after it: a hit that
    /// now lands slightly elsewhere should not be shown twice.
    pub(crate) fn on_correction(&mut self, frame: Frame, events: impl Iterator<Item = E>) {
        for event in events {
            if !self.emitted.iter().any(|(at, emitted)| *at == frame && *emitted == event) {
                self.emit(frame, event);
            }
        }
    }

    pub(crate) fn take(&mut self) -> impl Iterator<Item = (Frame, E)> {
        self.pending.drain(..)
    }

    fn emit(&mut self, frame: Frame, event: E) {
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
        }
        self.emitted.push((frame, event.clone()));
        self.pending.push_back((frame, event));
    }
}
