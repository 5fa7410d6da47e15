//! The local seat's inputs: from clicks that wait for a frame to inputs that wait to be heard.

use std::collections::VecDeque;

use gemlock_core::{Command, Frame, Held, Input, PREDICTION_WINDOW};

/// The most commands that wait for a frame. A frame takes one.
pub const MAX_QUEUED_COMMANDS: usize = 256;

/// A peer's inputs reach at most this far beyond those that it has from any other: the window, and
/// the input that it offers while it is stalled.
pub(crate) const MAX_LEAD: u32 = PREDICTION_WINDOW + 1;

/// We lead what we heard from a peer by [`MAX_LEAD`] at most, and that led what it had from us by
/// no more. So no peer lacks an older input than this.
pub(crate) const MAX_UNACKNOWLEDGED: u32 = 2 * MAX_LEAD;

/// A command that was not taken. Every command before it will be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{MAX_QUEUED_COMMANDS} commands are already waiting for a frame: give this one again later"
)]
pub struct QueueFull;

#[derive(Default)]
pub(crate) struct Controls {
    pub(crate) held: Held,
    queue: VecDeque<Command>,
    /// The last inputs before `length`, each with whether the one before it predicts it.
    recent: VecDeque<(Input, bool)>,
    length: Frame,
    /// The first frame whose state has the effect of every command that left the queue.
    effective: Frame,
}

impl Controls {
    pub(crate) fn submit(&mut self, command: Command) -> Result<(), QueueFull> {
        if self.queue.len() == MAX_QUEUED_COMMANDS {
            return Err(QueueFull);
        }
        self.queue.push_back(command);
        Ok(())
    }

    /// Whether the state at a frame has the effect of every command so far.
    pub(crate) fn is_settled_at(&self, frame: Frame) -> bool {
        self.queue.is_empty() && frame >= self.effective
    }

    /// The number of frames that have their input.
    pub(crate) fn length(&self) -> Frame {
        self.length
    }

    /// The input for the head. It is fixed the first time that it is asked for, so a stall neither
    /// swallows the next command nor repeats this one.
    pub(crate) fn input_for(&mut self, head: Frame) -> Input {
        let last = self.recent.back().map_or(Input::IDLE, |&(input, _)| input);
        if head < self.length {
            return last;
        }
        let command = self.queue.pop_front().unwrap_or_default();
        let input = Input { present: true, held: self.held, command };
        if self.recent.len() == MAX_UNACKNOWLEDGED as usize {
            self.recent.pop_front();
        }
        self.recent.push_back((input, input == last.predict_next()));
        self.length = self.length + 1;
        if !command.is_empty() {
            self.effective = self.length;
        }
        input
    }

    /// The oldest frame whose input is still kept.
    pub(crate) fn oldest(&self) -> Frame {
        Frame(self.length.0 - self.recent.len() as u32)
    }

    /// The inputs from a kept frame on that the frame before does not predict.
    pub(crate) fn changes_from(&self, start: Frame) -> impl Iterator<Item = (Frame, Input)> {
        let inputs = self.recent.range((start - self.oldest()) as usize..);
        let changes = inputs.zip(start.0..).filter(|((_, is_predicted), _)| !is_predicted);
        changes.map(|(&(input, _), frame)| (Frame(frame), input))
    }
}
