//! One seat's part of the state, which a search plays through a chapter again and again.

use std::sync::Arc;

use super::survey::{RecordedChapter, Setback};
use crate::world::Snapshot;
use crate::{Command, Frame, Game, Input, PartId, Seat, Work, World};

/// The work that one search may take. It is counted, so every machine gives the same advice.
const ALLOWANCE: Work = Work(100_000_000);
/// The work that the engine counts for each step.
const STEP_WORK: Work = Work(50);
/// The work that the engine counts for each rewind.
const REWIND_WORK: Work = Work(2000);

/// A chapter that cost a seat lives, in which other commands can be tried.
///
/// Only the seat's part is stepped. It gets the messages that it got in the recorded match, on the
/// same frames, so nothing that it tries can change what the other parts do to it. Other seats of the
/// same part give their recorded commands, and nobody holds any controls.
pub struct Sandbox<G: Game> {
    world: World<G>,
    chapter: Arc<RecordedChapter<G>>,
    seat: Seat,
    lives_lost: u32,
    part: PartId,
    start: Snapshot,
    inputs: Vec<Input>,
    /// How many of the chapter's messages have been delivered.
    delivered: usize,
    /// The work so far, without that of the game's steps.
    overhead: Work,
}

impl<G: Game> Sandbox<G> {
    /// `world` must be new, and at the chapter's first frame.
    pub(super) fn new(mut world: World<G>, setback: &Setback<G>) -> Self {
        let part = world.game().part_of(setback.seat);
        world.listen();
        Self {
            start: world.snapshots().swap_remove(part.index()),
            inputs: vec![Input::IDLE; world.players()],
            chapter: setback.chapter.clone(),
            seat: setback.seat,
            lives_lost: setback.lives_lost,
            part,
            world,
            delivered: 0,
            overhead: Work(0),
        }
    }

    /// The seat that needs advice.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The lives that the chapter cost the seat in the recorded match.
    pub fn lives_lost(&self) -> u32 {
        self.lives_lost
    }

    /// The commands that the seat gave in the chapter, with their frames.
    pub fn recorded(&self) -> Vec<(Frame, G::Command)> {
        let commands = self.chapter.commands[self.seat.index()].iter().flatten();
        commands.filter_map(|(frame, command)| Some((*frame, command.unpack()?))).collect()
    }

    /// The state, with the last step's events. The other parts stay at the chapter's first frame.
    pub fn world(&self) -> &World<G> {
        &self.world
    }

    /// The seat's part, for a trial under other conditions. A [rewind](Self::rewind) undoes changes.
    pub fn part_mut(&mut self) -> &mut G::Part {
        &mut self.world.parts_mut()[self.part.index()]
    }

    /// Goes back to the chapter's first frame.
    pub fn rewind(&mut self) {
        self.world.restore(self.part, &self.start);
        self.world.set_frame(self.chapter.start.frame());
        self.delivered = 0;
        self.overhead += REWIND_WORK;
    }

    /// Plays one frame, in which the seat gives `command`. Returns `false` if the command does not fit
    /// in an input, the game has crashed, or the sandbox [is spent](Self::is_spent).
    #[must_use]
    pub fn step(&mut self, command: Option<&G::Command>) -> bool {
        let frame = self.world.frame();
        if self.is_spent() {
            return false;
        }
        for &other in self.world.seats_of(self.part).iter().filter(|&&other| other != self.seat) {
            let recorded = self.chapter.commands[other.index()].as_deref().unwrap_or_default();
            let found = recorded.binary_search_by_key(&frame, |&(at, _)| at);
            self.inputs[other.index()].command = found.map_or(Command::EMPTY, |at| recorded[at].1);
        }
        let own = &mut self.inputs[self.seat.index()].command;
        match command.map(Command::pack) {
            None => own.clear(),
            Some(Ok(packed)) => *own = packed,
            Some(Err(_)) => return false,
        }
        let waiting = &self.chapter.mail[self.delivered..];
        let due = waiting.iter().take_while(|envelope| envelope.is_due(frame)).count();
        self.world.step_alone(self.part, &self.inputs, &waiting[..due]);
        self.delivered += due;
        self.overhead += STEP_WORK;
        self.world.crash_of(self.part).is_none()
    }

    /// Counts work that the search does outside the game's step.
    pub fn count_work(&mut self, work: Work) {
        self.overhead += work;
    }

    /// How much of its allowance of work the search has used, in percent.
    pub fn spent_percent(&self) -> u64 {
        self.work().0 / (ALLOWANCE.0 / 100)
    }

    /// Whether the search has used all of its allowance.
    pub fn is_spent(&self) -> bool {
        self.work() >= ALLOWANCE
    }

    pub(super) fn work(&self) -> Work {
        self.overhead + self.world.work()
    }
}
