//! A turn is one peer's input for one frame. A peer's stream of turns outlasts epochs, and no turn
//! in it ever changes.

use std::collections::VecDeque;

use gemlock_core::{Command, Frame, Held, Input, MAX_SEATS, Seat};
use serde::{Deserialize, Serialize};

/// The most deltas in a batch. The rest follow once these are acknowledged.
pub(crate) const MAX_DELTAS: usize = 24;

/// One peer's input for one frame. Only the inputs of the seats that it hosts are ever read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Turn {
    pub(crate) inputs: [Input; MAX_SEATS],
    pub(crate) pause_signal: Option<PauseSignal>,
}

impl Turn {
    /// The next turn if the same controls are held and nothing else happens.
    pub(crate) fn predict_next(&self) -> Self {
        Self { inputs: self.inputs.map(Input::predict_next), pause_signal: None }
    }
}

/// The part of a turn that is for the netcode and not for the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PauseSignal {
    Pause,
    Resume { duration_ms: u32 },
}

/// Consecutive turns as they are sent, delta-encoded. Decoding needs no earlier batch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TurnBatch {
    pub(crate) start: Frame,
    pub(crate) frames: u8,
    /// What the previous turn does not predict, each with its offset from `start`, in order. Before
    /// `start` every seat counts as idle.
    pub(crate) deltas: Vec<(u8, TurnDelta)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum TurnDelta {
    Input(Seat, Held, Command),
    PauseSignal(PauseSignal),
}

#[derive(Default)]
pub(crate) struct TurnStream {
    start: Frame,
    turns: VecDeque<Turn>,
}

impl TurnStream {
    pub(crate) fn starting_at(start: Frame) -> Self {
        Self { start, turns: VecDeque::new() }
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
    }

    pub(crate) fn forget_before(&mut self, frame: Frame) {
        self.turns.drain(..self.turns.len().min((frame - self.start) as usize));
        self.start = self.start.max(frame);
    }

    /// Appends a batch's new turns before `limit`, unless that would leave a gap. Returns whether
    /// there were any.
    pub(crate) fn extend(&mut self, batch: &TurnBatch, limit: Frame) -> bool {
        let (end, new_end) = (self.end(), batch.end().min(limit));
        let has_new_turns = batch.start <= end && end < new_end;
        if has_new_turns {
            let new = batch.turns().skip((end - batch.start) as usize);
            self.turns.extend(new.take((new_end - end) as usize));
        }
        has_new_turns
    }

    /// As many turns from a frame on as fit in a batch.
    pub(crate) fn batch_from(&self, frame: Frame) -> TurnBatch {
        let start = frame.clamp(self.start, self.end());
        TurnBatch::of(start, self.turns.range((start - self.start) as usize..))
    }
}

impl TurnBatch {
    /// As many of the turns as fit.
    pub(crate) fn of<'a>(start: Frame, turns: impl Iterator<Item = &'a Turn>) -> Self {
        let (mut batch, mut before) = (Self { start, ..Self::default() }, &Turn::default());
        for (offset, turn) in (0..u8::MAX).zip(turns) {
            let fitting = batch.deltas.len();
            for (seat, (before, input)) in (0..).zip(before.inputs.iter().zip(&turn.inputs)) {
                if input.held != before.held || !input.command.is_empty() {
                    batch
                        .deltas
                        .push((offset, TurnDelta::Input(Seat(seat), input.held, input.command)));
                }
            }
            batch.deltas.extend(
                turn.pause_signal
                    .map(|pause_signal| (offset, TurnDelta::PauseSignal(pause_signal))),
            );
            if batch.deltas.len() > MAX_DELTAS {
                batch.deltas.truncate(fitting);
                break;
            }
            batch.frames = offset + 1;
            before = turn;
        }
        batch
    }

    pub(crate) fn end(&self) -> Frame {
        self.start + self.frames.into()
    }

    pub(crate) fn is_valid(&self) -> bool {
        let is_valid = |&(offset, delta): &(u8, TurnDelta)| {
            offset < self.frames
                && !matches!(delta, TurnDelta::Input(seat, ..) if seat.index() >= MAX_SEATS)
        };
        self.deltas.len() <= MAX_DELTAS
            && self.deltas.is_sorted_by_key(|(offset, _)| offset)
            && self.deltas.iter().all(is_valid)
    }

    /// Decodes a valid batch.
    pub(crate) fn turns(&self) -> impl Iterator<Item = Turn> {
        let (mut turn, mut deltas) = (Turn::default(), self.deltas.iter().peekable());
        (0..self.frames).map(move |offset| {
            turn = turn.predict_next();
            while let Some(&(_, delta)) = deltas.next_if(|(at, _)| *at == offset) {
                match delta {
                    TurnDelta::Input(seat, held, command) => {
                        turn.inputs[seat.index()] = Input { present: true, held, command };
                    }
                    TurnDelta::PauseSignal(pause_signal) => turn.pause_signal = Some(pause_signal),
                }
            }
            turn
        })
    }

    /// Whether two valid batches give different turns for one frame.
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        let start = self.start.max(other.start);
        let ours = self.turns().skip((start - self.start) as usize);
        ours.zip(other.turns().skip((start - other.start) as usize)).any(|(a, b)| a != b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Seat 1 holds a key throughout, seat 5 clicks on every other frame, and frame 103 requests a
    /// pause.
    fn sample() -> TurnStream {
        let mut stream = TurnStream::starting_at(Frame(100));
        for frame in 100..200_u32 {
            let mut turn = Turn {
                pause_signal: (frame == 103).then_some(PauseSignal::Pause),
                ..Turn::default()
            };
            turn.inputs[1].held = Held::pack(&3_u8).unwrap();
            turn.inputs[5] = if frame % 2 == 0 { Input::command(&frame) } else { Input::IDLE };
            stream.push(turn);
        }
        stream
    }

    #[test]
    fn batches_carry_a_stream_whatever_their_overlap() {
        let (sent, mut received) = (sample(), TurnStream::starting_at(Frame(100)));
        assert_eq!(sent.batch_from(Frame(0)).end(), Frame(144));
        while received.end() < sent.end() {
            let batch = sent.batch_from(Frame(received.end().0 - 7));
            assert!(batch.is_valid() && received.extend(&batch, Frame::LIMIT));
        }
        assert_eq!(received.turns, sent.turns);
    }

    #[test]
    fn a_gap_adds_nothing_and_the_limit_cuts_a_batch_short() {
        let mut received = TurnStream::starting_at(Frame(100));
        assert!(!received.extend(&sample().batch_from(Frame(101)), Frame::LIMIT));
        assert!(received.extend(&sample().batch_from(Frame(100)), Frame(105)));
        assert_eq!(received.end(), Frame(105));
    }

    #[test]
    fn batches_contradict_only_where_they_overlap() {
        let (early, late) = (sample().batch_from(Frame(100)), sample().batch_from(Frame(131)));
        assert!(!early.contradicts(&late) && !late.contradicts(&early));
        let without = |index| {
            let mut batch = late.clone();
            batch.deltas.remove(index);
            batch
        };
        assert!(early.contradicts(&without(1)) && without(1).contradicts(&early));
        assert!(!early.contradicts(&without(20)));
    }
}
