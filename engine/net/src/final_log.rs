//! The log of final frames, in order and without a hole, even if this peer was away for some of
//! them.

use std::collections::VecDeque;

use gemlock_core::desync::{Cause, StateDump};
use gemlock_core::{
    Checkpoint, Cursor, Frame, Game, Hash, Input, InputLog, MatchRecord, Setup, Simulation, replay,
};

use crate::finality::Confirmed;

/// A fetched log is simulated at this pace, beside the live match.
const BACKFILL_FRAMES_PER_TICK: usize = 400;
/// A log is fetched in pages of at least this size, but for the last.
pub(crate) const PAGE_BYTES: usize = 512 << 10;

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
    frames: Frames,
    handed_out: Cursor,
    /// The frame that was handed out last, and the buffer for making the next one's chains.
    reached: Checkpoint,
    link: Vec<u8>,
    gap: Option<Gap<G>>,
    /// The hashes of the latest consecutive frames, for a desync report.
    recent: VecDeque<Hash>,
}

/// Consecutive frames.
struct Frames {
    log: InputLog,
    /// The hashes of the last frames in `log`, which have not been polled yet. After a resume or a
    /// rejoin those are all frames of the match, so their chains are not kept.
    hashes: VecDeque<Hash>,
}

impl Frames {
    fn after(log: InputLog) -> Self {
        Self { log, hashes: VecDeque::new() }
    }

    fn push(&mut self, inputs: &[Input], records: &[MatchRecord], hash: Hash) {
        self.log.push(inputs, records);
        self.hashes.push_back(hash);
    }
}

/// Frames that were played while this peer was away.
struct Gap<G: Game> {
    start: Checkpoint,
    start_image: Vec<u8>,
    end: Checkpoint,
    backfill: Option<Backfill<G>>,
    /// The final frames since `end`.
    later: Frames,
}

/// A log from other peers. None of it is used until all of it has led to the agreed chains.
struct Backfill<G: Game> {
    /// The frames before the gap, and those that have been simulated since.
    frames: Frames,
    simulation: Simulation<G>,
    /// The page that is being simulated.
    page: Option<(Vec<u8>, Cursor)>,
    fetched_bytes: usize,
}

impl<G: Game> FinalLog<G> {
    /// `start` is frame 0.
    pub(crate) fn new(players: usize, start: Checkpoint) -> Self {
        let (frames, handed_out) = (Frames::after(InputLog::new(players)), Cursor::new(players));
        let (link, recent) = (Vec::new(), VecDeque::new());
        Self { frames, handed_out, reached: start, link, gap: None, recent }
    }

    /// The frames before the gap, or all if there is none.
    pub(crate) fn known(&self) -> &InputLog {
        &self.frames.log
    }

    /// All of the log, unless it has a gap.
    pub(crate) fn whole_log(&self) -> Option<&InputLog> {
        self.is_whole().then_some(self.known())
    }

    pub(crate) fn recent_hashes(&self) -> impl Iterator<Item = Hash> {
        self.recent.iter().copied()
    }

    pub(crate) fn push(&mut self, frame: &Confirmed) {
        self.recent.drain(..(self.recent.len() + 1).saturating_sub(StateDump::MAX_EARLIER));
        self.recent.push_back(frame.cut.checkpoint.hash);
        self.store(&frame.inputs, &frame.records, frame.cut.checkpoint.hash);
    }

    /// Appends the next frame, after the gap if there is one.
    pub(crate) fn store(&mut self, inputs: &[Input], records: &[MatchRecord], hash: Hash) {
        let frames = self.gap.as_mut().map_or(&mut self.frames, |gap| &mut gap.later);
        frames.push(inputs, records, hash);
    }

    pub(crate) fn pop(&mut self) -> Option<FinalFrame<'_>> {
        let Frames { log, hashes } = &mut self.frames;
        let Some(hash) = hashes.pop_front() else {
            hashes.shrink_to(BACKFILL_FRAMES_PER_TICK);
            return None;
        };
        self.handed_out.read(log.bytes()).expect("we wrote the log");
        let Cursor { inputs, records, .. } = &self.handed_out;
        self.reached.advance(inputs, records, hash, &mut self.link);
        Some(FinalFrame { inputs, records, reached: self.reached })
    }

    /// Opens or widens the gap, because play continues at `end`. `last` is the last frame that was
    /// pushed.
    pub(crate) fn skip(&mut self, last: &Confirmed, end: Checkpoint) {
        self.recent.clear();
        let later = Frames::after(InputLog::new(self.handed_out.inputs.len()));
        self.gap = Some(match self.gap.take() {
            Some(gap) => Gap { end, later, ..gap },
            None => {
                let (start, start_image) = (last.cut.checkpoint, last.image.clone());
                Gap { start, start_image, end, backfill: None, later }
            }
        });
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.gap.is_none()
    }

    /// The frame from which this peer needs a page of another's log.
    pub(crate) fn wanted(&self) -> Option<Frame> {
        let gap = self.gap.as_ref()?;
        match &gap.backfill {
            Some(backfill) => backfill.page.is_none().then(|| backfill.frames.log.length()),
            None => Some(gap.start.frame),
        }
    }

    /// Takes a page that starts at `first`. Returns whether it reaches the wanted frame.
    pub(crate) fn offer(&mut self, setup: &Setup, first: Frame, page: &[u8]) -> bool {
        let skipped = self.wanted().and_then(|wanted| wanted.0.checked_sub(first.0));
        let cursor =
            skipped.and_then(|frames| Cursor::at(Frame(frames), page, setup.players.len()));
        let has_next = |cursor: &Cursor| cursor.clone().read(page).is_some();
        let (Some(cursor), Some(gap)) = (cursor.filter(has_next), &mut self.gap) else {
            return false;
        };
        if gap.backfill.is_none() {
            gap.backfill = Backfill::start(setup, gap, self.frames.log.clone());
        }
        let Some(backfill) = &mut gap.backfill else { return false };
        backfill.page = Some((page.to_vec(), cursor));
        backfill.fetched_bytes += page.len();
        true
    }

    /// Simulates some of the fetched log. A log that does not lead to the end of the gap is
    /// discarded, and the error says which chain was wrong at which frame.
    pub(crate) fn fill(&mut self) -> Result<(), (Frame, Cause)> {
        let Some(Gap { end, backfill: slot @ Some(_), .. }) = &mut self.gap else { return Ok(()) };
        let (end, mut backfill) = (*end, slot.take().expect("it was matched"));
        backfill.simulate(end.frame).ok_or((end.frame, Cause::Inputs))?;
        match *backfill.simulation.checkpoint() {
            reached if reached.frame < end.frame => *slot = Some(backfill),
            reached if reached == end => self.close_gap(backfill.frames),
            reached if reached.chains.log == end.chains.log => {
                return Err((end.frame, Cause::State));
            }
            _ => return Err((end.frame, Cause::Inputs)),
        }
        Ok(())
    }

    fn close_gap(&mut self, mut filled: Frames) {
        let Some(Gap { later, .. }) = self.gap.take() else { return };
        for &hash in self.frames.hashes.iter().rev() {
            filled.hashes.push_front(hash);
        }
        self.frames = filled;
        let mut cursor = Cursor::new(self.handed_out.inputs.len());
        for &hash in &later.hashes {
            cursor.read(later.log.bytes()).expect("we wrote the log");
            self.frames.push(&cursor.inputs, &cursor.records, hash);
        }
    }
}

impl<G: Game> Backfill<G> {
    fn start(setup: &Setup, gap: &Gap<G>, before: InputLog) -> Option<Self> {
        let simulation = Simulation::at(setup, &gap.start, &gap.start_image).ok()?;
        Some(Self { frames: Frames::after(before), simulation, page: None, fetched_bytes: 0 })
    }

    /// One tick's share of the frames before `end`. `None` if the pages are no honest log's: one is
    /// short without being the last, or they outgrow any replay.
    fn simulate(&mut self, end: Frame) -> Option<()> {
        let Some((page, cursor)) = &mut self.page else { return Some(()) };
        for _ in 0..BACKFILL_FRAMES_PER_TICK.min((end - self.frames.log.length()) as usize) {
            if cursor.read(page).is_none() {
                let is_full = page.len() >= PAGE_BYTES && self.fetched_bytes <= replay::MAX_BYTES;
                self.page = None;
                return is_full.then_some(());
            }
            let reached = self.simulation.step(&cursor.inputs, &cursor.records);
            self.frames.push(&cursor.inputs, &cursor.records, reached.hash);
        }
        Some(())
    }
}
