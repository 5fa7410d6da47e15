//! The input of a seat that is played at this peer: its held controls, and the commands that wait
//! for a frame.

use std::collections::VecDeque;

use gemlock_core::{Bot, Command, Frame, Game, Held, Input, PREDICTION_WINDOW, Timeline};

/// The most commands that can wait for a frame. Each frame takes one.
pub const MAX_QUEUED_COMMANDS: usize = 256;

/// The command was refused. Every command before it will still be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{MAX_QUEUED_COMMANDS} commands are already waiting for a frame: give this one again later"
)]
pub struct QueueFull;

#[derive(Default)]
pub(crate) struct InputQueue {
    held: Held,
    queue: VecDeque<Command>,
    /// The latest commands that left the queue, each with the frame of its step.
    sent: VecDeque<(Frame, Command)>,
    consulted: Option<Frame>,
}

impl InputQueue {
    pub(crate) fn submit(&mut self, command: Command) -> Result<(), QueueFull> {
        if self.queue.len() >= MAX_QUEUED_COMMANDS {
            return Err(QueueFull);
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
        self.unseen_at(frame).next().is_none()
    }

    /// The commands whose effect the state at a frame lacks, in order.
    pub(crate) fn unseen_at(&self, frame: Frame) -> impl Iterator<Item = Command> {
        let under_way = self.sent.iter().filter(move |(step, _)| *step >= frame);
        under_way.map(|&(_, command)| command).chain(self.queue.iter().copied())
    }

    pub(crate) fn consult<G: Game>(&mut self, bot: &mut dyn Bot<G>, timeline: &Timeline<G>) {
        let world = timeline.world();
        // A bot may rely on invariants that a planted fault has broken.
        if world.is_over() || timeline.is_corrupt() || self.consulted >= Some(world.frame()) {
            return;
        }
        self.consulted = Some(world.frame());
        if self.is_settled_at(world.frame()) {
            self.queue.extend(bot.command(world).map(|command| Input::command(&command).command));
        }
        self.held = Held::of::<G>(bot.held(world));
    }

    /// Makes the input of a frame.
    pub(crate) fn input_for(&mut self, frame: Frame) -> Input {
        let command = self.queue.pop_front().unwrap_or_default();
        if !command.is_empty() {
            self.sent.retain(|(step, _)| frame - *step <= 2 * PREDICTION_WINDOW);
            self.sent.push_back((frame, command));
        }
        Input { present: true, held: self.held, command }
    }
}
