//! Iterates over the input log of a replay.

use std::ops::Range;

use super::Replay;
use super::block::{Block, CHECKSUM_BYTES};
use super::chunk::ChunkReader;
use crate::{ChainCheck, Frame, Input, MatchRecord};

/// Reads a replay's frames in order, without simulating them.
pub struct Log<'a> {
    pub(super) replay: &'a Replay,
    pub(super) position: LogPosition,
}

/// One frame of the log.
#[non_exhaustive]
pub struct Entry<'a> {
    /// The frame that the inputs are fed to.
    pub frame: Frame,
    /// The inputs, indexed by seat.
    pub inputs: &'a [Input],
    /// The frame's match records.
    pub records: &'a [MatchRecord],
    /// The recorded chains after this step, if it is the last of a chunk.
    pub check: Option<ChainCheck>,
}

impl Log<'_> {
    /// The next frame, or `None` after the last.
    pub fn next_entry(&mut self) -> Option<Entry<'_>> {
        self.position.read(self.replay)
    }
}

/// A position in a replay's log. It borrows nothing, so the replay may grow meanwhile.
#[derive(Clone)]
pub(crate) struct LogPosition {
    frame: Frame,
    next_block: usize,
    /// The byte range of the current chunk's changes.
    changes: Range<usize>,
    reader: ChunkReader,
    frames_in_chunk: u8,
    offset: u8,
    check: ChainCheck,
    inputs: Vec<Input>,
    records: Vec<MatchRecord>,
}

impl LogPosition {
    pub(crate) fn start(replay: &Replay) -> Self {
        Self {
            frame: Frame(0),
            next_block: replay.size_through(Frame(0)),
            changes: 0..0,
            reader: ChunkReader::new(replay.format()),
            frames_in_chunk: 0,
            offset: 0,
            check: ChainCheck::default(),
            inputs: vec![Input::IDLE; replay.setup().players.len()],
            records: Vec::new(),
        }
    }

    pub(crate) fn frame(&self) -> Frame {
        self.frame
    }

    /// The same position without the previous frame's records, which can be large.
    pub(crate) fn without_records(&self) -> Self {
        Self { records: Vec::new(), ..self.clone() }
    }

    pub(crate) fn read(&mut self, replay: &Replay) -> Option<Entry<'_>> {
        let file = replay.bytes();
        let frame = self.frame;
        if frame >= replay.frames() {
            return None;
        }
        if self.offset == self.frames_in_chunk {
            let mut rest = &file[self.next_block..];
            let Ok(Block::Chunk(chunk)) = Block::take(&mut rest) else { return None };
            self.next_block = file.len() - rest.len();
            let end = self.next_block - CHECKSUM_BYTES;
            self.changes = end - chunk.changes.len()..end;
            self.frames_in_chunk = chunk.frames;
            self.reader = ChunkReader::new(replay.format());
            self.check = chunk.check;
            self.offset = 0;
        }
        self.reader.read(&file[self.changes.clone()], &mut self.inputs, &mut self.records)?;
        self.offset += 1;
        self.frame = frame + 1;
        let check = (self.offset == self.frames_in_chunk).then_some(self.check);
        Some(Entry { frame, inputs: &self.inputs, records: &self.records, check })
    }
}
