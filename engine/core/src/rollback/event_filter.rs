//! Tells a timeline's events once each, however often their frame is simulated.

use std::collections::VecDeque;

use crate::{Frame, PREDICTION_WINDOW};

/// The oldest event makes way when so many are not taken.
const MAX_UNHEARD: usize = 4096;

pub(crate) struct Herald<E> {
    /// What was told of the frames that can still be simulated again, in any order.
    told: Vec<(Frame, E)>,
    unheard: VecDeque<(Frame, E)>,
    /// The first frame that has never been simulated.
    horizon: Frame,
}

impl<E: Clone + PartialEq> Herald<E> {
    pub(crate) fn new(horizon: Frame) -> Self {
        Self { told: Vec::new(), unheard: VecDeque::new(), horizon }
    }

    /// Takes the events of a step of the whole world. After a rewind they have all been told.
    pub(crate) fn advanced(&mut self, frame: Frame, events: impl Iterator<Item = E>) {
        if frame >= self.horizon {
            self.horizon = frame + 1;
            self.told.retain(|(told, _)| frame - *told <= PREDICTION_WINDOW);
            events.for_each(|event| self.tell(frame, event));
        }
    }

    /// Takes the events of a step whose inputs were guessed wrongly. Only what is new is told. The
    /// steps after it are not told again at all: a hit that lands a little elsewhere is no news.
    pub(crate) fn corrected(&mut self, frame: Frame, events: impl Iterator<Item = E>) {
        for event in events {
            if !self.told.iter().any(|(at, told)| *at == frame && *told == event) {
                self.tell(frame, event);
            }
        }
    }

    pub(crate) fn take(&mut self) -> impl Iterator<Item = (Frame, E)> {
        self.unheard.drain(..)
    }

    fn tell(&mut self, frame: Frame, event: E) {
        if self.unheard.len() == MAX_UNHEARD {
            self.unheard.pop_front();
        }
        self.told.push((frame, event.clone()));
        self.unheard.push_back((frame, event));
    }
}
