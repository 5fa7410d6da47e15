//! A turn is one peer's input for one frame. A peer's stream of turns outlasts epochs, and no turn
//! in it ever changes.

use std::collections::{BTreeMap, VecDeque};

use gemlock_core::{Frame, Input, MAX_SEATS, RunDecoder, RunEncoder, Seat};
use serde::{Deserialize, Serialize};

/// The most bytes of commands in one turn. A seat whose command would exceed that gives it in a
/// later frame, so any turn fits in a batch.
pub(crate) const MAX_TURN_COMMAND_BYTES: usize = 300;
/// The most bytes of inputs in a batch, which leaves room in a datagram for all else.
const MAX_RUN_BYTES: usize = 600;
const MAX_PAUSE_SIGNALS: usize = 4;
/// The most batches of the oldest unacknowledged turns that a peer is sent in one tick.
const MAX_OLD_BATCHES: usize = 3;

/// One peer's input for one frame. Only the inputs of the seats that it hosts are ever read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Turn {
    /// The inputs that are not idle, in the order of their seats.
    inputs: Vec<(Seat, Input)>,
    pub(crate) pause_signal: Option<PauseSignal>,
}

impl Turn {
    pub(crate) fn input(&self, seat: Seat) -> &Input {
        self.inputs.iter().find(|(of, _)| *of == seat).map_or(&Input::IDLE, |(_, input)| input)
    }

    pub(crate) fn set_input(&mut self, seat: Seat, input: &Input) {
        self.inputs.retain(|(of, _)| *of != seat);
        if !input.held.is_empty() || !input.command.is_empty() {
            let place = self.inputs.partition_point(|(of, _)| *of < seat);
            self.inputs.reserve_exact(1);
            self.inputs.insert(place, (seat, Input { present: true, ..*input }));
        }
    }

    /// Whether it has a command or a pause signal.
    pub(crate) fn has_action(&self) -> bool {
        self.pause_signal.is_some() || self.inputs.iter().any(|(_, it)| !it.command.is_empty())
    }

    /// Whether the other peers predict this turn from the one before.
    pub(crate) fn follows_from(&self, previous: &Self) -> bool {
        let is_predicted = |seat| self.input(seat).follows_from(previous.input(seat));
        self.pause_signal.is_none() && Seat::all(MAX_SEATS).all(is_predicted)
    }
}

/// The part of a turn that is for the netcode and not for the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PauseSignal {
    Pause,
    Resume { duration_ms: u32 },
}

/// Consecutive turns as they are sent. Decoding needs no earlier batch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TurnBatch {
    pub(crate) start: Frame,
    frames: u8,
    /// A bit for each seat that the run has. The others are idle.
    seats: u8,
    run: Vec<u8>,
    /// Each with its offset from `start`.
    pause_signals: Vec<(u8, PauseSignal)>,
}

#[derive(Default)]
pub(crate) struct TurnStream {
    start: Frame,
    turns: VecDeque<Turn>,
    /// Turns that have arrived before one that precedes them.
    early: BTreeMap<Frame, Turn>,
}

impl TurnStream {
    pub(crate) fn starting_at(start: Frame) -> Self {
        Self { start, ..Self::default() }
    }

    /// The first frame without a turn.
    pub(crate) fn end(&self) -> Frame {
        self.start + self.turns.len() as u32
    }

    pub(crate) fn get(&self, frame: Frame) -> Option<&Turn> {
        self.turns.get(frame.0.checked_sub(self.start.0)? as usize)
    }

    pub(crate) fn turns(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.turns.iter()
    }

    pub(crate) fn push(&mut self, turn: Turn) {
        self.turns.push_back(turn);
        while let Some(next) = self.early.remove(&self.end()) {
            self.turns.push_back(next);
        }
    }

    pub(crate) fn forget_before(&mut self, frame: Frame) {
        self.turns.drain(..self.turns.len().min((frame - self.start) as usize));
        self.start = self.start.max(frame);
        self.early.retain(|&early, _| early >= frame);
        if let Some(next) = self.early.remove(&self.end()) {
            self.push(next);
        }
    }

    /// Whether a batch has a turn before `limit` that we lack.
    pub(crate) fn lacks_part_of(&self, batch: &TurnBatch, limit: Frame) -> bool {
        let mut frames = (batch.start.max(self.end()).0..batch.end().min(limit).0).map(Frame);
        frames.any(|frame| !self.early.contains_key(&frame))
    }

    /// Adds a batch's new turns before `limit`. `None`, and no change, if it is malformed.
    pub(crate) fn extend(&mut self, batch: &TurnBatch, limit: Frame) -> Option<()> {
        let first = batch.start.max(self.end());
        for (frame, turn) in (first.0..limit.0).map(Frame).zip(batch.turns_from(first)?) {
            if frame == self.end() {
                self.push(turn);
            } else if frame > self.end() {
                self.early.entry(frame).or_insert(turn);
            }
        }
        Some(())
    }

    /// Whether a batch gives another turn for one of this stream's frames.
    pub(crate) fn is_contradicted_by(&self, batch: &TurnBatch) -> bool {
        let first = batch.start.max(self.start);
        let ours = self.turns.iter().skip((first - self.start) as usize);
        batch.turns_from(first).is_some_and(|theirs| ours.zip(&theirs).any(|(a, b)| a != b))
    }

    /// As many turns from a frame on as fit in a batch.
    pub(crate) fn batch_from(&self, frame: Frame) -> TurnBatch {
        let start = frame.clamp(self.start, self.end());
        TurnBatch::of(start, self.turns.range((start - self.start) as usize..))
    }

    /// The batches for a peer that lacks the turns from a frame on. That is nearly always one. If
    /// several do not hold them all, the last has the newest turns, so that these need not wait a
    /// round trip for room.
    pub(crate) fn batches_from(&self, frame: Frame) -> Vec<TurnBatch> {
        let mut batches = vec![self.batch_from(frame)];
        while let Some(next) = batches.last().map(TurnBatch::end).filter(|&end| end < self.end()) {
            if batches.len() < MAX_OLD_BATCHES {
                batches.push(self.batch_from(next));
                continue;
            }
            let starts = [32, 8, 2, 1].map(|frames| Frame(self.end().0.saturating_sub(frames)));
            let mut newest = starts.into_iter().map(|start| self.batch_from(start.max(next)));
            batches.extend(newest.find(|batch| batch.end() == self.end()));
            break;
        }
        batches
    }
}

impl TurnBatch {
    /// As many of the turns as fit.
    pub(crate) fn of<'a>(start: Frame, turns: impl Iterator<Item = &'a Turn> + Clone) -> Self {
        let turns = (0..u8::MAX).zip(turns);
        let inputs = turns.clone().flat_map(|(_, turn)| &turn.inputs);
        let seats = inputs.fold(0, |seats, (seat, _)| seats | 1 << seat.0);
        let mut batch = Self { start, seats, ..Self::default() };
        let mut encoder = RunEncoder::new(seats.count_ones() as usize);
        for (offset, turn) in turns {
            if turn.pause_signal.is_some() && batch.pause_signals.len() == MAX_PAUSE_SIGNALS {
                break;
            }
            let inputs = seats_in(seats).map(|seat| turn.input(seat));
            match encoder.push_within(&mut batch.run, inputs, MAX_RUN_BYTES) {
                Some(next) => encoder = next,
                None => break,
            }
            batch.pause_signals.extend(turn.pause_signal.map(|signal| (offset, signal)));
            batch.frames = offset + 1;
        }
        batch
    }

    pub(crate) fn end(&self) -> Frame {
        self.start + self.frames.into()
    }

    /// Whether it is small enough to be forwarded.
    pub(crate) fn is_bounded(&self) -> bool {
        self.run.len() <= MAX_RUN_BYTES && self.pause_signals.len() <= MAX_PAUSE_SIGNALS
    }

    /// The turns from a frame on. `None` if the batch is malformed.
    pub(crate) fn turns_from(&self, first: Frame) -> Option<Vec<Turn>> {
        let mut inputs = vec![Input::IDLE; self.seats.count_ones() as usize];
        let (mut decoder, mut records, mut turns) = (RunDecoder::default(), Vec::new(), Vec::new());
        for offset in 0..self.frames {
            decoder.read(&self.run, &mut inputs, &mut records).filter(|()| records.is_empty())?;
            if self.start + offset.into() >= first {
                let signal = self.pause_signals.iter().find(|(at, _)| *at == offset);
                let pause_signal = signal.map(|&(_, signal)| signal);
                let turn = turns.push_mut(Turn { inputs: Vec::new(), pause_signal });
                for (seat, input) in seats_in(self.seats).zip(&inputs) {
                    turn.set_input(seat, input);
                }
            }
        }
        decoder.is_at_end_of(&self.run).then_some(turns)
    }

    /// The same frames with altered turns, as a modified client would send them.
    pub(crate) fn altered(&self, mut alter: impl FnMut(Frame, &mut Turn)) -> Self {
        let mut turns = self.turns_from(self.start).unwrap_or_default();
        for (frame, turn) in (self.start.0..).map(Frame).zip(&mut turns) {
            alter(frame, turn);
        }
        Self::of(self.start, turns.iter())
    }

    /// The batch that takes the most bytes.
    #[cfg(test)]
    pub(crate) fn fullest(start: Frame) -> Self {
        let signal = (u8::MAX, PauseSignal::Resume { duration_ms: u32::MAX });
        let (run, pause_signals) = (vec![9; MAX_RUN_BYTES], vec![signal; MAX_PAUSE_SIGNALS]);
        Self { start, frames: u8::MAX, seats: u8::MAX, run, pause_signals }
    }

    /// A batch without turns. The other frames of a message count from its start.
    pub(crate) fn empty_at(start: Frame) -> Self {
        Self { start, ..Self::default() }
    }
}

fn seats_in(bits: u8) -> impl Iterator<Item = Seat> + Clone {
    (0..MAX_SEATS as u8).filter(move |seat| bits >> seat & 1 == 1).map(Seat)
}

#[cfg(test)]
mod tests {
    use gemlock_core::{Command, Held, Rng};

    use super::*;

    /// Seat 1 holds a key throughout, seat 5 gives a command of 50 bytes on every other frame, and
    /// frame 103 requests a pause.
    fn sample() -> TurnStream {
        let mut stream = TurnStream::starting_at(Frame(100));
        for frame in 100..200_u8 {
            let pause_signal = (frame == 103).then_some(PauseSignal::Pause);
            let mut turn = Turn { pause_signal, ..Turn::default() };
            turn.set_input(Seat(1), &Input { held: Held::pack(&3_u8).unwrap(), ..Input::IDLE });
            if frame % 2 == 0 {
                turn.set_input(Seat(5), &Input::command(&vec![frame; 49]));
            }
            stream.push(turn);
        }
        stream
    }

    #[test]
    fn batches_carry_a_stream_whatever_their_overlap() {
        let (sent, mut received) = (sample(), TurnStream::starting_at(Frame(100)));
        assert_eq!(sent.batch_from(Frame(0)).end(), Frame(122));
        while received.end() < sent.end() {
            let batch = sent.batch_from(Frame(received.end().0 - 7));
            assert!(received.lacks_part_of(&batch, Frame::LIMIT));
            received.extend(&batch, Frame::LIMIT).unwrap();
        }
        assert_eq!(received.turns, sent.turns);
    }

    #[test]
    fn turns_after_a_gap_wait_for_it_and_the_limit_cuts_a_batch_short() {
        let mut received = TurnStream::starting_at(Frame(100));
        received.extend(&sample().batch_from(Frame(103)), Frame(110)).unwrap();
        assert_eq!(received.end(), Frame(100));
        received.extend(&sample().batch_from(Frame(100)), Frame(105)).unwrap();
        assert_eq!(received.end(), Frame(110));
        assert!(!received.is_contradicted_by(&sample().batch_from(Frame(100))));
    }

    #[test]
    fn the_newest_turns_are_sent_however_many_are_unacknowledged() {
        let ranges = |from| -> Vec<_> {
            sample().batches_from(Frame(from)).iter().map(|it| it.start.0..it.end().0).collect()
        };
        assert_eq!(ranges(100), [100..122, 122..144, 144..166, 192..200]);
        assert_eq!(ranges(170), [170..192, 192..200]);
    }

    #[test]
    fn a_batch_contradicts_a_stream_only_where_they_overlap() {
        let mut stream = TurnStream::starting_at(Frame(100));
        stream.extend(&sample().batch_from(Frame(100)), Frame(120)).unwrap();
        let released_at = |at| {
            sample().batch_from(Frame(110)).altered(|frame, turn| {
                if frame == Frame(at) {
                    turn.set_input(Seat(1), &Input::IDLE);
                }
            })
        };
        assert!(stream.is_contradicted_by(&released_at(119)));
        assert!(!stream.is_contradicted_by(&released_at(120)));
    }

    #[test]
    fn the_largest_turn_fits_in_a_batch() {
        let (mut rng, mut turn) = (Rng::new(1, 1), Turn::default());
        let mut noise = |len| (0..len).map(|_| rng.next_u32() as u8).collect::<Vec<_>>();
        for seat in Seat::all(MAX_SEATS) {
            let held = Held::from_bytes(&noise(Held::CAPACITY)).unwrap();
            let share = (MAX_TURN_COMMAND_BYTES + seat.index()) / MAX_SEATS;
            let command = Command::from_bytes(&noise(share)).unwrap();
            turn.set_input(seat, &Input { present: true, held, command });
        }
        let batch = TurnBatch::of(Frame(0), [&turn].into_iter());
        assert_eq!(batch.turns_from(Frame(0)), Some(vec![turn]));
    }
}
