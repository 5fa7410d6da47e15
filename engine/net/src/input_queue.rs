//! The input of a seat that is played at this peer: its held controls, and the commands that wait
//! for a frame.

use std::collections::VecDeque;

use gemlock_core::{Bot, Command, Frame, Game, Held, Input, PayloadError, Timeline};

use crate::finality::max_backlog;

/// The most commands that can wait for a frame. Each frame takes one.
pub const MAX_QUEUED_COMMANDS: usize = 256;

/// Why a command was refused. Every command before it will still be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum SubmitError {
    #[error(
        "{MAX_QUEUED_COMMANDS} commands are already waiting for a frame: give this one again later"
    )]
    QueueFull,
    #[error("the command was not given: {0}")]
    TooLarge(#[from] PayloadError),
}

#[derive(Default)]
pub(crate) struct InputQueue {
    held: Held,
    queue: VecDeque<Command>,
    /// The latest commands that left the queue, each with the frame of its step.
    sent: VecDeque<(Frame, Command)>,
    consulted: Option<Frame>,
}

impl InputQueue {
    pub(crate) fn submit(&mut self, command: Command) -> Result<(), SubmitError> {
        if self.queue.len() >= MAX_QUEUED_COMMANDS {
            return Err(SubmitError::QueueFull);
        }
        self.queue.push_back(command);
        Ok(())
    }

    pub(crate) fn hold(&mut self, held: Held) {
        self.held = held;
    }

    /// Returns a command that was sent but never played to the front of the queue.
    pub(crate) fn requeue(&mut self, command: Command) {
        self.sent.pop_back();
        self.queue.push_front(command);
    }

    /// Removes a command from the queue, and returns whether it was there.
    pub(crate) fn cancel(&mut self, command: Command) -> bool {
        let waiting = self.queue.len();
        self.queue.retain(|queued| *queued != command);
        self.queue.len() < waiting
    }

    /// Whether the state at a frame has the effect of every command so far.
    pub(crate) fn is_settled_at(&self, frame: Frame) -> bool {
        self.queue.is_empty() && self.sent.back().is_none_or(|(step, _)| *step < frame)
    }

    /// The commands whose effect the state at a frame lacks, in order.
    pub(crate) fn unseen_at(&self, frame: Frame) -> impl Iterator<Item = Command> {
        let under_way = self.sent.range(self.sent.partition_point(|(step, _)| *step < frame)..);
        under_way.map(|&(_, command)| command).chain(self.queue.iter().copied())
    }

    /// Asks a bot for its input. What does not fit in one is left out, and is the error.
    pub(crate) fn consult<G: Game>(
        &mut self,
        bot: &mut dyn Bot<G>,
        timeline: &Timeline<G>,
    ) -> Result<(), PayloadError> {
        let world = timeline.world();
        // A bot may rely on invariants that a planted fault has broken.
        if world.is_over() || timeline.is_corrupt() || self.consulted >= Some(world.frame()) {
            return Ok(());
        }
        self.consulted = Some(world.frame());
        let command = self.is_settled_at(world.frame()).then(|| bot.command(world)).flatten();
        let command = command.map(|command| Command::pack(&command)).transpose();
        let held = Held::of::<G>(bot.held(world));
        self.queue.extend(command.unwrap_or_default());
        self.held = held.unwrap_or_default();
        command.and(held).map(drop)
    }

    /// Makes the input of a frame. It takes the next command if that has at most `room` bytes.
    pub(crate) fn input_for<G: Game>(&mut self, frame: Frame, room: usize) -> Input {
        let command = self.queue.pop_front_if(|command| command.as_bytes().len() <= room);
        if let Some(command) = command {
            let is_final =
                |(step, _): &mut (Frame, _)| frame - *step > 2 * max_backlog(G::TICK_RATE);
            while self.sent.pop_front_if(is_final).is_some() {}
            self.sent.push_back((frame, command));
        }
        Input { present: true, held: self.held, command: command.unwrap_or_default() }
    }
}
