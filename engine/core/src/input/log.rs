//! The inputs and records of a whole match, in memory.

use std::ops::Range;

use super::{RunDecoder, RunEncoder};
use crate::replay::Replay;
use crate::{Frame, Input, MatchRecord};

/// A segment ends once it has this many frames, or this many bytes.
const SEGMENT_FRAMES: u32 = 4096;
const SEGMENT_BYTES: usize = 32 << 10;
/// A segment's header is its number of frames and the length of its run, as little-endian `u32`s.
const HEADER_BYTES: usize = 8;

/// An append-only log of inputs and match records. A frame that the previous one predicts takes no
/// memory. The same bytes are sent to a rejoining peer and stored in desync reports.
///
/// It is a list of segments, each a header and a run, so a reader can start at any of them.
#[derive(Clone, Debug)]
pub struct InputLog {
    bytes: Vec<u8>,
    length: Frame,
    players: usize,
    /// The last segment, while it has room.
    open: Option<OpenSegment>,
}

#[derive(Clone, Debug)]
struct OpenSegment {
    offset: usize,
    frames: u32,
    encoder: RunEncoder,
}

/// A read position in the bytes of an [`InputLog`], with the contents of the frame that was read
/// last. The log may grow meanwhile.
#[derive(Clone, Debug)]
pub struct Cursor {
    /// The frame that is read next.
    pub frame: Frame,
    /// The offset of the segment that is being read.
    segment: usize,
    decoder: RunDecoder,
    /// The inputs of the frame that was read last, indexed by seat.
    pub inputs: Vec<Input>,
    /// The match records of the frame that was read last.
    pub records: Vec<MatchRecord>,
}

impl InputLog {
    /// An empty log.
    pub fn new(players: usize) -> Self {
        Self { bytes: Vec::new(), length: Frame(0), players, open: None }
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

    /// Whole segments from the one that holds `frame`, until they reach `bytes` or the end. Returns
    /// their frames too, since a [`Cursor`] on them counts from 0.
    pub fn page(&self, frame: Frame, bytes: usize) -> (Range<Frame>, &[u8]) {
        let (first, start) = find_segment(&self.bytes, frame);
        let (mut frames, mut end) = (first..first, start);
        while let Some((count, run)) = segment_at(&self.bytes, end).filter(|_| end - start < bytes)
        {
            frames.end = frames.end + count;
            end += HEADER_BYTES + run.len();
        }
        (frames, &self.bytes[start..end])
    }

    /// Appends a frame. Inputs beyond the last seat are ignored.
    pub fn push(&mut self, inputs: &[Input], records: &[MatchRecord]) {
        self.append(1, |encoder, bytes| encoder.push(bytes, inputs.iter(), records));
    }

    /// Appends frames up to `frame` whose inputs are unknown, and must not be played.
    pub fn skip_to(&mut self, frame: Frame) {
        while self.length < frame {
            let room = SEGMENT_FRAMES - self.open.as_ref().map_or(0, |open| open.frames);
            let frames = room.min(frame - self.length);
            self.append(frames, |encoder, _| encoder.skip(frames));
        }
    }

    fn append(&mut self, frames: u32, encode: impl FnOnce(&mut RunEncoder, &mut Vec<u8>)) {
        let open = self.open.get_or_insert_with(|| {
            let offset = self.bytes.len();
            self.bytes.extend([0; HEADER_BYTES]);
            OpenSegment { offset, frames: 0, encoder: RunEncoder::new(self.players) }
        });
        encode(&mut open.encoder, &mut self.bytes);
        open.frames += frames;
        self.length = self.length + frames;
        let (header, run) = self.bytes[open.offset..].split_at_mut(HEADER_BYTES);
        header
            .copy_from_slice([open.frames, run.len() as u32].map(u32::to_le_bytes).as_flattened());
        if open.frames == SEGMENT_FRAMES || run.len() >= SEGMENT_BYTES {
            self.open = None;
        }
    }
}

impl Cursor {
    /// A cursor before the first frame.
    pub fn new(players: usize) -> Self {
        Self {
            frame: Frame(0),
            segment: 0,
            decoder: RunDecoder::default(),
            inputs: vec![Input::IDLE; players],
            records: Vec::new(),
        }
    }

    /// A cursor that reads `frame` next. `None` if the log ends before that, or is malformed there.
    pub fn at(frame: Frame, log: &[u8], players: usize) -> Option<Self> {
        // The last segment may still grow, so the cursor must stay in it.
        let (first, segment) = find_segment(log, Frame(frame.0.saturating_sub(1)));
        let mut cursor = Self { frame: first, segment, ..Self::new(players) };
        while cursor.frame < frame {
            cursor.read(log)?;
        }
        Some(cursor)
    }

    /// Reads the next frame. The bytes may be untrusted: `None` means that they end or are malformed.
    pub fn read(&mut self, log: &[u8]) -> Option<()> {
        let (frames, mut run) = segment_at(log, self.segment)?;
        if self.decoder.frames() >= frames {
            let next = self.segment + HEADER_BYTES + run.len();
            (_, run) = segment_at(log, next)?;
            self.segment = next;
            self.decoder = RunDecoder::default();
        }
        self.decoder.read(run, &mut self.inputs, &mut self.records)?;
        self.frame = self.frame + 1;
        Some(())
    }
}

/// The number of frames and the run of the segment at an offset.
fn segment_at(log: &[u8], offset: usize) -> Option<(u32, &[u8])> {
    let (frames, rest) = log.get(offset..)?.split_first_chunk()?;
    let (len, rest) = rest.split_first_chunk()?;
    let frames = Some(u32::from_le_bytes(*frames)).filter(|n| (1..=SEGMENT_FRAMES).contains(n))?;
    Some((frames, rest.get(..u32::from_le_bytes(*len) as usize)?))
}

/// The first frame and the offset of the segment that holds a frame, or else of the log's end.
fn find_segment(log: &[u8], frame: Frame) -> (Frame, usize) {
    let (mut first, mut offset) = (Frame(0), 0);
    while let Some((frames, run)) = segment_at(log, offset)
        && first + frames <= frame
    {
        first = first + frames;
        offset += HEADER_BYTES + run.len();
    }
    (first, offset)
}
