//! The inputs and records of a whole match, in memory.

use serde::{Deserialize, Serialize};

use crate::replay::Replay;
use crate::{Frame, Input, MatchRecord, Seat};

/// Of one frame. A replay's block has no room for more.
pub(crate) const MAX_RECORDS: usize = 1 << 14;

#[derive(Serialize, Deserialize)]
enum Entry {
    Input(Seat, Input),
    Record(MatchRecord),
}

/// A log that grows. A frame that the one before predicts takes no memory. Its bytes are also what
/// a returning peer is sent, and what a desync report holds.
#[derive(Clone, Debug)]
pub struct InputLog {
    /// Each a frame and an [`Entry`] in the postcard format, in order.
    bytes: Vec<u8>,
    length: Frame,
    last: Vec<Input>,
}

/// A reader's place in an [`InputLog`], and the frame that it read last.
#[derive(Clone, Debug)]
pub struct Cursor {
    /// The frame that is read next.
    pub frame: Frame,
    offset: usize,
    /// One a seat.
    pub inputs: Vec<Input>,
    /// What else happened.
    pub records: Vec<MatchRecord>,
}

impl InputLog {
    /// A log of no frames.
    pub fn new(players: usize) -> Self {
        Self { bytes: Vec::new(), length: Frame(0), last: vec![Input::IDLE; players] }
    }

    /// All the frames of a replay.
    pub fn of(replay: &Replay) -> Self {
        let (mut log, mut entries) = (Self::new(replay.setup().players.len()), replay.log());
        while let Some(entry) = entries.next_entry() {
            log.push(entry.inputs, entry.records);
        }
        log
    }

    /// The frame that its last step leads to.
    pub fn length(&self) -> Frame {
        self.length
    }

    /// What a [`Cursor`] reads.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Appends a frame. Inputs beyond the last seat are ignored.
    pub fn push(&mut self, inputs: &[Input], records: &[MatchRecord]) {
        let changes = Input::mispredicted(&self.last, inputs);
        let changes = changes.map(|(seat, input)| Entry::Input(seat, input));
        for entry in changes.chain(records.iter().cloned().map(Entry::Record)) {
            postcard::to_io(&(self.length, entry), &mut self.bytes)
                .expect("postcard can write every field");
        }
        self.last.iter_mut().zip(inputs).for_each(|(last, input)| *last = *input);
        self.length = self.length + 1;
    }

    /// Appends frames in which nothing changes, up to a frame.
    pub fn skip_to(&mut self, frame: Frame) {
        self.length = self.length.max(frame);
    }
}

impl Cursor {
    /// A place before the first frame.
    pub fn new(players: usize) -> Self {
        Self { frame: Frame(0), offset: 0, inputs: vec![Input::IDLE; players], records: Vec::new() }
    }

    /// The place at a frame. `None` if the bytes before it are malformed.
    pub fn at(frame: Frame, log: &[u8], players: usize) -> Option<Self> {
        let mut cursor = Self::new(players);
        while cursor.frame < frame {
            cursor.read(log)?;
        }
        Some(cursor)
    }

    /// Reads the next frame. `None` if the bytes, which may be anybody's, are malformed.
    pub fn read(&mut self, log: &[u8]) -> Option<()> {
        Input::predict_all(&mut self.inputs);
        self.records.clear();
        while let Ok((frame, rest)) = postcard::take_from_bytes::<Frame>(log.get(self.offset..)?)
            && frame == self.frame
        {
            let (entry, rest) = postcard::take_from_bytes(rest).ok()?;
            match entry {
                Entry::Input(seat, input) => *self.inputs.get_mut(seat.index())? = input,
                Entry::Record(_) if self.records.len() == MAX_RECORDS => return None,
                Entry::Record(record) => self.records.push(record),
            }
            self.offset = log.len() - rest.len();
        }
        self.frame = self.frame + 1;
        Some(())
    }
}
