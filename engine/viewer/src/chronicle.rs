//! A match's highlights, the samples for its graphs, and its statistics per chapter.

use std::ops::RangeInclusive;

use gemlock_core::replay::{Entry, Mismatch, Playback};
use gemlock_core::{Frame, Game, Held, Seat, World};

use crate::{Commentator, Highlight};

/// Highlights beyond this many are dropped. An hour of eight players has about 15,000.
const MAX_HIGHLIGHTS: usize = 500_000;
/// Equal highlights within this time count as one.
const MERGE_S: u32 = 2;
/// The time between samples, until there are too many.
const FIRST_SPACING_S: u32 = 5;
/// When a player has more samples than this, every other one is dropped and the spacing doubles.
const MAX_READINGS: usize = 720;

/// What a [`Commentator`] has reported about a match so far.
pub struct Chronicle<C: Commentator> {
    commentator: C,
    highlights: Vec<Highlight>,
    seats: Vec<SeatHistory>,
    rows: Vec<Row>,
    /// The frames between samples.
    spacing: u32,
}

/// One player's samples and running counts.
#[derive(Clone, Default)]
struct SeatHistory {
    readings: Vec<Reading>,
    actions: u32,
    held: Held,
    chapters_done: u32,
    is_out: bool,
    /// The sample at the end of the last finished chapter.
    before: Reading,
}

/// One player's figures at one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The frame at which the sample was taken.
    pub frame: Frame,
    /// One value for each of the commentator's measures.
    pub values: Vec<f64>,
    /// The number of commands and changes of held controls.
    pub actions: u32,
}

/// One player's statistics of one chapter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The chapter's number, from 1.
    pub chapter: u32,
    /// The player's seat.
    pub seat: Seat,
    /// The frame at which the player's previous chapter ended.
    pub start: Frame,
    /// The sample at the chapter's end. Its totals and actions count this chapter alone.
    pub reading: Reading,
}

impl<C: Commentator> Chronicle<C> {
    /// Plays a replay from frame 0 to its end. A chapter that the replay cuts short also gets a row.
    /// Also returns the first mismatch that playback found.
    pub fn of(mut playback: Playback<'_, C::Game>) -> (Self, Option<Mismatch>) {
        playback.listen();
        let mut chronicle = Self::new(playback.world());
        while playback.world().crash().is_none()
            && playback.advance_observing(|entry, world| chronicle.record(entry, world))
        {}
        let world = playback.world();
        for seat in Seat::all(world.players()).filter(|_| !world.is_over()) {
            let history = &chronicle.seats[seat.index()];
            if !history.is_out && history.before.frame < world.frame() {
                chronicle.close_chapter(world, seat, history.chapters_done + 1);
            }
        }
        chronicle.rows.sort_by_key(|row| (row.chapter, row.seat));
        (chronicle, playback.verdict().mismatch)
    }

    pub(crate) fn new(start: &World<C::Game>) -> Self {
        let mut chronicle = Self {
            commentator: C::new(start),
            highlights: Vec::new(),
            seats: vec![SeatHistory::default(); start.players()],
            rows: Vec::new(),
            spacing: FIRST_SPACING_S * C::Game::TICK_RATE,
        };
        for seat in Seat::all(start.players()) {
            let reading = chronicle.take_sample(start, seat);
            chronicle.seats[seat.index()] = SeatHistory {
                readings: vec![reading.clone()],
                before: reading,
                chapters_done: C::chapters_done(start, seat),
                ..SeatHistory::default()
            };
        }
        chronicle
    }

    /// Records the step that led to `world`.
    pub(crate) fn record(&mut self, entry: &Entry<'_>, world: &World<C::Game>) {
        if world.crash().is_some() {
            return;
        }
        for highlight in world.events().iter().filter_map(|event| C::highlight(world, event)) {
            self.add(highlight);
        }
        let is_due = world.frame().0.is_multiple_of(self.spacing) || world.is_over();
        for (seat, input) in Seat::all(world.players()).zip(entry.inputs) {
            let history = &mut self.seats[seat.index()];
            if std::mem::replace(&mut history.is_out, world.is_out(seat)) {
                continue;
            }
            let has_moved = std::mem::replace(&mut history.held, input.held) != input.held;
            history.actions += u32::from(!input.command.is_empty()) + u32::from(has_moved);
            let (is_out, done) = (history.is_out, C::chapters_done(world, seat));
            if done > history.chapters_done {
                self.close_chapter(world, seat, done);
            }
            if is_due || is_out {
                let reading = self.take_sample(world, seat);
                self.seats[seat.index()].readings.push(reading);
            }
        }
        if is_due && self.seats.iter().any(|history| history.readings.len() > MAX_READINGS) {
            self.thin();
        }
    }

    /// All highlights, in the order of their frames.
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
        &self.seats[seat.index()].readings
    }

    fn take_sample(&mut self, world: &World<C::Game>, seat: Seat) -> Reading {
        let (values, actions) =
            (self.commentator.measure(world, seat), self.seats[seat.index()].actions);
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
        let (mut reading, history) = (self.take_sample(world, seat), &mut self.seats[seat.index()]);
        let before = std::mem::replace(&mut history.before, reading.clone());
        history.chapters_done = chapter;
        reading.actions -= before.actions;
        let values = reading.values.iter_mut().zip(before.values).zip(C::MEASURES);
        values
            .filter(|(_, measure)| measure.is_total)
            .for_each(|((value, before), _)| *value -= before);
        self.rows.push(Row { chapter, seat, start: before.frame, reading });
    }

    fn thin(&mut self) {
        self.spacing *= 2;
        for SeatHistory { readings, .. } in &mut self.seats {
            let last = readings.last().map(|last| last.frame);
            readings.retain(|it| it.frame.0.is_multiple_of(self.spacing) || Some(it.frame) == last);
        }
    }
}
