//! The course of a match: its highlights, its graphs and its statistics.

use std::ops::RangeInclusive;

use gemlock_core::replay::{Entry, Mismatch, Playback};
use gemlock_core::{Frame, Game, Held, Seat, World};

use crate::{Commentator, Highlight};

/// Later highlights are left out. An hour of eight players has about 15,000.
const MAX_HIGHLIGHTS: usize = 500_000;
/// Equal highlights within this time count as one.
const MERGE_S: u32 = 2;
const FIRST_SPACING_S: u32 = 5;
/// With more, every other reading goes.
const MAX_READINGS: usize = 720;

/// All that a [`Commentator`] has said of a match so far.
pub struct Chronicle<C: Commentator> {
    commentator: C,
    highlights: Vec<Highlight>,
    courses: Vec<Course>,
    rows: Vec<Row>,
    spacing: u32,
}

/// One player's way through the match.
#[derive(Clone, Default)]
struct Course {
    readings: Vec<Reading>,
    actions: u32,
    held: Held,
    chapters_done: u32,
    is_out: bool,
    /// At the end of the last chapter.
    before: Reading,
}

/// One player's figures at one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// When.
    pub frame: Frame,
    /// One for each measure.
    pub values: Vec<f64>,
    /// The commands, and the changes of held controls.
    pub actions: u32,
}

/// One player's statistics of one chapter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// From 1.
    pub chapter: u32,
    /// Whose.
    pub seat: Seat,
    /// Where the player's chapter before ended.
    pub start: Frame,
    /// At the chapter's end. The totals and the actions are those of the chapter alone.
    pub reading: Reading,
}

impl<C: Commentator> Chronicle<C> {
    /// That of a whole replay from frame 0, with a last row for each chapter that it cuts short. The mismatch is the
    /// first that playing it has shown.
    pub fn of(mut playback: Playback<'_, C::Game>) -> (Self, Option<Mismatch>) {
        playback.listen();
        let mut chronicle = Self::new(playback.world());
        while playback.world().crash().is_none()
            && playback.advance_observing(|entry, world| chronicle.note(entry, world))
        {}
        let world = playback.world();
        for seat in Seat::all(world.players()).filter(|_| !world.is_over()) {
            let course = &chronicle.courses[seat.index()];
            if !course.is_out && course.before.frame < world.frame() {
                chronicle.close_chapter(world, seat, course.chapters_done + 1);
            }
        }
        chronicle.rows.sort_by_key(|row| (row.chapter, row.seat));
        (chronicle, playback.verdict().mismatch)
    }

    pub(crate) fn new(start: &World<C::Game>) -> Self {
        let mut chronicle = Self {
            commentator: C::new(start),
            highlights: Vec::new(),
            courses: vec![Course::default(); start.players()],
            rows: Vec::new(),
            spacing: FIRST_SPACING_S * C::Game::TICK_RATE,
        };
        for seat in Seat::all(start.players()) {
            let reading = chronicle.read(start, seat);
            chronicle.courses[seat.index()] = Course {
                readings: vec![reading.clone()],
                before: reading,
                chapters_done: C::chapters_done(start, seat),
                ..Course::default()
            };
        }
        chronicle
    }

    /// Takes in the next step.
    pub(crate) fn note(&mut self, entry: &Entry<'_>, world: &World<C::Game>) {
        if world.crash().is_some() {
            return;
        }
        world
            .events()
            .iter()
            .filter_map(|event| C::highlight(world, event))
            .for_each(|new| self.add(new));
        let is_due = world.frame().0.is_multiple_of(self.spacing) || world.is_over();
        for (seat, input) in Seat::all(world.players()).zip(entry.inputs) {
            let course = &mut self.courses[seat.index()];
            if std::mem::replace(&mut course.is_out, world.is_out(seat)) {
                continue;
            }
            let has_moved = std::mem::replace(&mut course.held, input.held) != input.held;
            course.actions += u32::from(!input.command.is_empty()) + u32::from(has_moved);
            let (is_out, done) = (course.is_out, C::chapters_done(world, seat));
            if done > course.chapters_done {
                self.close_chapter(world, seat, done);
            }
            if is_due || is_out {
                let reading = self.read(world, seat);
                self.courses[seat.index()].readings.push(reading);
            }
        }
        if is_due && self.courses.iter().any(|course| course.readings.len() > MAX_READINGS) {
            self.thin();
        }
    }

    /// In the order of their frames.
    pub fn highlights(&self) -> &[Highlight] {
        &self.highlights
    }

    /// The statistics of each chapter and player.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub(crate) fn during(&self, frames: RangeInclusive<Frame>) -> &[Highlight] {
        let later =
            &self.highlights[self.highlights.partition_point(|it| it.frame < *frames.start())..];
        &later[..later.partition_point(|it| it.frame <= *frames.end())]
    }

    pub(crate) fn readings(&self, seat: Seat) -> &[Reading] {
        &self.courses[seat.index()].readings
    }

    fn read(&mut self, world: &World<C::Game>, seat: Seat) -> Reading {
        let (values, actions) =
            (self.commentator.measure(world, seat), self.courses[seat.index()].actions);
        Reading { frame: world.frame(), values, actions }
    }

    fn add(&mut self, new: Highlight) {
        let (has_room, recent) =
            (self.highlights.len() < MAX_HIGHLIGHTS, self.highlights.iter_mut().rev());
        let mut recent =
            recent.take_while(|old| new.frame - old.frame < MERGE_S * C::Game::TICK_RATE);
        match recent.find(|old| {
            (old.kind, old.seat, old.target, &old.text)
                == (new.kind, new.seat, new.target, &new.text)
        }) {
            Some(old) => old.count += new.count,
            None if has_room => self.highlights.push(new),
            None => {}
        }
    }

    fn close_chapter(&mut self, world: &World<C::Game>, seat: Seat, chapter: u32) {
        let (mut reading, course) = (self.read(world, seat), &mut self.courses[seat.index()]);
        let before = std::mem::replace(&mut course.before, reading.clone());
        course.chapters_done = chapter;
        reading.actions -= before.actions;
        let values = reading.values.iter_mut().zip(before.values).zip(C::MEASURES);
        values
            .filter(|(_, measure)| measure.is_total)
            .for_each(|((value, before), _)| *value -= before);
        self.rows.push(Row { chapter, seat, start: before.frame, reading });
    }

    fn thin(&mut self) {
        self.spacing *= 2;
        for Course { readings, .. } in &mut self.courses {
            let last = readings.last().map(|last| last.frame);
            readings.retain(|it| it.frame.0.is_multiple_of(self.spacing) || Some(it.frame) == last);
        }
    }
}
