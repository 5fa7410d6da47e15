//! The log of final frames, in order and without a hole, even if this peer was away for some of
//! them.

use std::collections::VecDeque;

use gemlock_core::desync::{Cause, StateDump};
use gemlock_core::{
    Checkpoint, Cursor, Frame, Game, Hash, Input, InputLog, MatchRecord, Setup, Simulation,
};

use crate::finality::Confirmed;

/// A fetched log is simulated at this pace, beside the live match.
const BACKFILL_FRAMES_PER_TICK: usize = 400;

/// A frame that can no longer change, ready for a replay or a spectator.
#[derive(Clone, Copy, Debug)]
pub struct FinalFrame<'a> {
    /// The inputs of the step, one for each seat.
    pub inputs: &'a [Input],
    /// The step's other events, such as a pause or a change of members.
    pub records: &'a [MatchRecord],
    /// The frame, hash and chains after the step.
    pub reached: Checkpoint,
}

pub(crate) struct FinalLog<G: Game> {
    /// The frames from 0 up to the gap, if there is one.
    log: InputLog,
    /// The checkpoints of the frames in `log` that have not been polled yet.
    ready: VecDeque<Checkpoint>,
    handed_out: Cursor,
    gap: Option<Gap<G>>,
    /// The hashes of the latest consecutive frames, for a desync report.
    recent: VecDeque<Hash>,
}

/// Frames that were played while this peer was away.
struct Gap<G: Game> {
    start: Checkpoint,
    start_image: Vec<u8>,
    end: Checkpoint,
    backfill: Option<Backfill<G>>,
    /// The final frames since `end`, without their images.
    later: Vec<Confirmed>,
}

/// A log from another peer. None of it is used until all of it has led to the agreed chains.
struct Backfill<G: Game> {
    bytes: Vec<u8>,
    cursor: Cursor,
    simulation: Simulation<G>,
    reached: Vec<Checkpoint>,
}

impl<G: Game> FinalLog<G> {
    pub(crate) fn new(players: usize) -> Self {
        let (log, handed_out) = (InputLog::new(players), Cursor::new(players));
        Self { log, ready: VecDeque::new(), handed_out, gap: None, recent: VecDeque::new() }
    }

    /// The log's bytes, if it has no gap before the frame.
    pub(crate) fn log_to(&self, frame: Frame) -> Option<&[u8]> {
        (self.log.length() >= frame).then(|| self.log.bytes())
    }

    /// All of the log, unless it has a gap.
    pub(crate) fn whole_log(&self) -> Option<&InputLog> {
        self.is_whole().then_some(&self.log)
    }

    pub(crate) fn recent_hashes(&self) -> impl Iterator<Item = Hash> {
        self.recent.iter().copied()
    }

    pub(crate) fn push(&mut self, frame: &Confirmed) {
        self.recent.drain(..(self.recent.len() + 1).saturating_sub(StateDump::MAX_EARLIER));
        self.recent.push_back(frame.cut.checkpoint.hash);
        self.append(frame);
    }

    fn append(&mut self, frame: &Confirmed) {
        let Some(gap) = &mut self.gap else {
            return self.store(&frame.inputs, &frame.records, &frame.cut.checkpoint);
        };
        gap.later.push(Confirmed { image: Vec::new(), records: frame.records.clone(), ..*frame });
    }

    /// Appends the frame that follows the last one in `log`.
    pub(crate) fn store(
        &mut self,
        inputs: &[Input],
        records: &[MatchRecord],
        reached: &Checkpoint,
    ) {
        self.log.push(inputs, records);
        self.ready.push_back(*reached);
    }

    pub(crate) fn pop(&mut self) -> Option<FinalFrame<'_>> {
        let reached = self.ready.pop_front()?;
        self.handed_out.read(self.log.bytes()).expect("we wrote the log");
        Some(FinalFrame {
            inputs: &self.handed_out.inputs,
            records: &self.handed_out.records,
            reached,
        })
    }

    /// Opens or widens the gap, because play continues at `end`. `last` is the last frame that was
    /// pushed.
    pub(crate) fn skip(&mut self, last: &Confirmed, end: Checkpoint) {
        self.recent.clear();
        let (start, start_image) = match self.gap.take() {
            Some(gap) => (gap.start, gap.start_image),
            None => (last.cut.checkpoint, last.image.clone()),
        };
        self.gap = Some(Gap { start, start_image, end, backfill: None, later: Vec::new() });
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.gap.is_none()
    }

    /// The frame up to which this peer needs another's log.
    pub(crate) fn wanted(&self) -> Option<Frame> {
        self.gap.as_ref().filter(|gap| gap.backfill.is_none()).map(|gap| gap.end.frame)
    }

    pub(crate) fn offer(&mut self, setup: &Setup, bytes: &[u8]) {
        let Some(gap) = self.gap.as_mut().filter(|gap| gap.backfill.is_none()) else { return };
        let start = |simulation| {
            let cursor = Cursor::at(gap.start.frame, bytes, setup.players.len())?;
            Some(Backfill { bytes: bytes.to_vec(), cursor, simulation, reached: Vec::new() })
        };
        gap.backfill = Simulation::at(setup, &gap.start, &gap.start_image).ok().and_then(start);
    }

    /// Simulates some of the fetched log. A log that does not lead to the end of the gap is
    /// discarded, and the error says which chain was wrong at which frame.
    pub(crate) fn fill(&mut self) -> Result<(), (Frame, Cause)> {
        let Some(Gap { end, backfill: slot @ Some(_), .. }) = &mut self.gap else { return Ok(()) };
        let (end, mut backfill) = (*end, slot.take().expect("it was matched"));
        for _ in 0..BACKFILL_FRAMES_PER_TICK.min((end.frame - backfill.cursor.frame) as usize) {
            backfill.cursor.read(&backfill.bytes).ok_or((end.frame, Cause::Inputs))?;
            let Cursor { inputs, records, .. } = &backfill.cursor;
            backfill.reached.push(*backfill.simulation.step(inputs, records));
        }
        match *backfill.simulation.checkpoint() {
            reached if reached.frame < end.frame => *slot = Some(backfill),
            reached if reached == end => self.close_gap(backfill),
            reached if reached.chains.log == end.chains.log => {
                return Err((end.frame, Cause::State));
            }
            _ => return Err((end.frame, Cause::Inputs)),
        }
        Ok(())
    }

    fn close_gap(&mut self, Backfill { bytes, cursor, reached, .. }: Backfill<G>) {
        let mut cursor =
            Cursor::at(self.log.length(), &bytes, cursor.inputs.len()).expect("it was read before");
        for checkpoint in reached {
            cursor.read(&bytes).expect("it was read before");
            self.store(&cursor.inputs, &cursor.records, &checkpoint);
        }
        if let Some(gap) = self.gap.take() {
            for frame in &gap.later {
                self.append(frame);
            }
        }
    }
}
