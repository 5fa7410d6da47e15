//! The first pass of a review: plays the replay to the coach, and keeps the costliest chapters.

use std::cmp::Reverse;
use std::sync::Arc;

use super::turning_points::{self, Swing};
use super::{Chances, Coach, Review};
use crate::game::Envelope;
use crate::replay::{LogPosition, Mismatch, Replay, Verifier};
use crate::{Command, Frame, Game, Seat, SetupError, Work, World};

/// How many of a seat's costliest chapters are kept for the search.
const SETBACKS_PER_SEAT: usize = 4;
/// A seat that gives more commands than this in one chapter gets no advice on it.
const MAX_COMMANDS: usize = 1024;

/// All that is needed to play one chapter again.
pub(super) struct RecordedChapter<G: Game> {
    pub(super) number: u32,
    /// The log's position at the first frame.
    pub(super) start: LogPosition,
    pub(super) image: Vec<u8>,
    /// The messages that were delivered, in order. Those of the step that began the next chapter are
    /// left out, since another course of this one may take longer.
    pub(super) mail: Vec<Envelope<G::Message>>,
    /// Each seat's commands. `None` if it was absent for a while, or gave too many.
    pub(super) commands: Vec<Option<Vec<(Frame, Command)>>>,
    /// For each seat, the first frame at which it [was in action](Coach::is_in_action).
    pub(super) actions: Vec<Option<Frame>>,
}

/// A chapter that cost a seat lives.
pub(super) struct Setback<G: Game> {
    pub(super) chapter: Arc<RecordedChapter<G>>,
    pub(super) seat: Seat,
    pub(super) lives_lost: u32,
    /// The frame at which the chapter ended.
    pub(super) end: Frame,
    /// The seat's lives then.
    pub(super) lives: u32,
}

pub(super) struct Survey<G: Game> {
    verifier: Verifier<G>,
    chapter: RecordedChapter<G>,
    swings: Vec<Swing>,
    /// For each seat, the costliest first.
    setbacks: Vec<Vec<Setback<G>>>,
}

impl<G: Game> RecordedChapter<G> {
    fn starting_at(verifier: &Verifier<G>, number: u32) -> Self {
        let world = verifier.simulation.world();
        Self {
            number,
            start: verifier.position.without_records(),
            image: world.image(),
            mail: Vec::new(),
            commands: vec![Some(Vec::new()); world.players()],
            actions: vec![None; world.players()],
        }
    }
}

impl<G: Game> Survey<G> {
    pub(super) fn new(replay: &Replay) -> Result<Self, SetupError> {
        let verifier = Verifier::new(replay)?;
        Ok(Self {
            chapter: RecordedChapter::starting_at(&verifier, 1),
            swings: Vec::new(),
            setbacks: replay.setup().players.iter().map(|_| Vec::new()).collect(),
            verifier,
        })
    }

    pub(super) fn world(&self) -> &World<G> {
        self.verifier.simulation.world()
    }

    pub(super) fn work(&self) -> Work {
        self.verifier.simulation.work()
    }

    pub(super) fn mismatch(&self) -> Option<Mismatch> {
        self.verifier.mismatch
    }

    /// Takes a seat's costliest setback that is left.
    pub(super) fn take_setback(&mut self, seat: Seat) -> Option<Setback<G>> {
        let setbacks = self.setbacks.get_mut(seat.index())?;
        (!setbacks.is_empty()).then(|| setbacks.remove(0))
    }

    pub(super) fn has_setback(&self, seat: Seat) -> bool {
        self.setbacks.get(seat.index()).is_some_and(|setbacks| !setbacks.is_empty())
    }

    /// Plays one frame. Returns `false` at the end of the replay, and at its first mismatch.
    pub(super) fn advance(
        &mut self,
        replay: &Replay,
        coach: &mut dyn Coach<G>,
        review: &mut Review,
    ) -> bool {
        let commands = &mut self.chapter.commands;
        let has_stepped = self.verifier.advance(replay, |entry, _| {
            for (input, kept) in entry.inputs.iter().zip(commands) {
                kept.take_if(|list| !input.present || list.len() > MAX_COMMANDS);
                if let Some(list) = kept.as_mut().filter(|_| !input.command.is_empty()) {
                    list.push((entry.frame, input.command));
                }
            }
        });
        if !has_stepped || self.mismatch().is_some() {
            return false;
        }
        let world = self.verifier.simulation.world();
        coach.observe(world);
        let number = coach.chapter(world);
        if number == self.chapter.number {
            self.chapter.mail.extend_from_slice(world.delivered_mail());
            for (seat, action) in Seat::all(world.players()).zip(&mut self.chapter.actions) {
                *action = action.or_else(|| coach.is_in_action(world, seat).then(|| world.frame()));
            }
        }
        if number != self.chapter.number || world.frame() == replay.frames() {
            self.close_chapter(number, coach, review);
        }
        true
    }

    fn close_chapter(&mut self, next: u32, coach: &mut dyn Coach<G>, review: &mut Review) {
        let next = RecordedChapter::starting_at(&self.verifier, next);
        let chapter = Arc::new(std::mem::replace(&mut self.chapter, next));
        let world = self.verifier.simulation.world();
        let assessments = coach.assess(world);
        let seats = assessments.iter().map(|it| it.chance).collect();
        let chances = Chances { frame: world.frame(), chapter: chapter.number, seats };
        if let Some(before) = review.chances.last() {
            self.swings.extend(Swing::between(before, &chances, &assessments));
            review.turning_points = turning_points::largest(&mut self.swings);
        }
        review.chances.push(chances);

        for (seat, assessment) in Seat::all(world.players()).zip(assessments) {
            if assessment.lives_lost == 0 || chapter.commands[seat.index()].is_none() {
                continue;
            }
            let (lives_lost, lives) = (assessment.lives_lost, coach.lives(world, seat));
            let setbacks = &mut self.setbacks[seat.index()];
            let end = world.frame();
            setbacks.push(Setback { chapter: chapter.clone(), seat, lives_lost, end, lives });
            setbacks.sort_by_key(|setback| Reverse(setback.lives_lost));
            setbacks.truncate(SETBACKS_PER_SEAT);
        }
    }
}
