//! The inputs and records of a whole match, in memory.

use serde::{Deserialize, Serialize};

use crate::replay::Replay;
use crate::{Frame, Input, MatchRecord, Seat};

/// The most match records in one frame. A replay's block has no room for more.
pub(crate) const MAX_RECORDS: usize = 1 << 14;

#[derive(Serialize, Deserialize)]
enum Change {
    Input(Seat, Input),
    Record(MatchRecord),
}

/// An append-only log of inputs and match records. A frame that the previous one predicts takes no
/// memory. The same bytes are sent to a rejoining peer and stored in desync reports.
#[derive(Clone, Debug)]
pub struct InputLog {
    /// Pairs of a frame and a [`Change`] in the postcard format, in frame order.
    bytes: Vec<u8>,
    length: Frame,
    last: Vec<Input>,
}

/// A read position in an [`InputLog`], with the contents of the frame that was read last.
#[derive(Clone, Debug)]
pub struct Cursor {
    /// The frame that is read next.
    pub frame: Frame,
    offset: usize,
    /// The inputs of the frame that was read last, indexed by seat.
    pub inputs: Vec<Input>,
    /// The match records of the frame that was read last.
    pub records: Vec<MatchRecord>,
}

impl InputLog {
    /// An empty log.
    pub fn new(players: usize) -> Self {
        Self { bytes: Vec::new(), length: Frame(0), last: vec![Input::IDLE; players] }
    }

    /// All the frames of a replay.
    pub fn of(replay: &Replay) -> Self {
        let mut log = Self::new(replay.setup().players.len());
        let mut entries = replay.log();
        while let Some(entry) = entries.next_entry() {
            log.push(entry.inputs, entry.records);
        }
        log
    }

    /// The number of frames in the log.
    pub fn length(&self) -> Frame {
        self.length
    }

    /// The encoded log, which a [`Cursor`] reads.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Appends a frame. Inputs beyond the last seat are ignored.
    pub fn push(&mut self, inputs: &[Input], records: &[MatchRecord]) {
        let changes = Input::mispredicted(&self.last, inputs);
        let changes = changes.map(|(seat, input)| Change::Input(seat, input));
        for entry in changes.chain(records.iter().cloned().map(Change::Record)) {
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
    /// A cursor before the first frame.
    pub fn new(players: usize) -> Self {
        Self { frame: Frame(0), offset: 0, inputs: vec![Input::IDLE; players], records: Vec::new() }
    }

    /// A cursor that reads `frame` next. `None` if the log before that is malformed.
    pub fn at(frame: Frame, log: &[u8], players: usize) -> Option<Self> {
        let mut cursor = Self::new(players);
        while cursor.frame < frame {
            cursor.read(log)?;
        }
        Some(cursor)
    }

    /// Reads the next frame. The bytes may be untrusted: `None` means that they are malformed.
    pub fn read(&mut self, log: &[u8]) -> Option<()> {
        Input::predict_all(&mut self.inputs);
        self.records.clear();
        while let Ok((frame, rest)) = postcard::take_from_bytes::<Frame>(log.get(self.offset..)?)
            && frame == self.frame
        {
            let (entry, rest) = postcard::take_from_bytes(rest).ok()?;
            match entry {
                Change::Input(seat, input) => *self.inputs.get_mut(seat.index())? = input,
                Change::Record(_) if self.records.len() == MAX_RECORDS => return None,
                Change::Record(record) => self.records.push(record),
            }
            self.offset = log.len() - rest.len();
        }
        self.frame = self.frame + 1;
        Some(())
    }
}
