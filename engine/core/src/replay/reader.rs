use std::io::{self, Read};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::block::{Block, BlockError};
use super::chunk::{self, Chunk};
use super::{Certificate, FORMAT_VERSION, MAX_BYTES, MAX_EPOCHS, header};
use crate::{ChainCheck, Checkpoint, Frame, Input, MatchRecord, Outcome, Setup};

/// Why a file gives no match at all. Trouble after the header is a [`Tail`] instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum ReplayError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("not a Gemlock replay")]
    Foreign,
    #[error("the file is over {} MiB, the limit for a replay", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the replay has over {} frames, the limit for a match", Frame::LIMIT)]
    TooLong,
    #[error("the replay is cut off inside its header, so no frame can be recovered")]
    CutInHeader,
    #[error("the replay's header is damaged: {0}")]
    DamagedHeader(String),
    #[error(
        "the replay has format {0} and this build reads up to {FORMAT_VERSION}: \
         it was made by a newer version of Gemlock"
    )]
    NewerFormat(u16),
}

/// The end of a complete replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footer {
    /// The last frame, its hash and both chains.
    pub last: Checkpoint,
    /// The result.
    pub outcome: Outcome,
}

/// What follows a replay's last sound chunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tail {
    /// The footer, and nothing after it.
    Complete(Footer),
    /// The file ends: its writer crashed or is still writing, or a copy was interrupted.
    CutShort,
    /// Bytes that no writer wrote.
    Damaged {
        /// Where the bad block starts.
        offset: usize,
        /// What was found there.
        found: &'static str,
    },
}

/// A replay whose structure and checksums have been read. Whether its inputs lead to its hashes
/// takes the game: see [`verify`](super::verify).
pub struct Replay {
    file: Vec<u8>,
    setup: Setup,
    chunks: Range<usize>,
    frames: Frame,
    certificate: Certificate,
    tail: Tail,
}

impl Replay {
    /// Whether a file starts as a replay does.
    pub fn is_replay(start: &[u8]) -> bool {
        start.starts_with(header::MAGIC)
    }

    /// Reads a replay to its end, or to just past the size limit.
    pub fn read(source: impl Read) -> Result<Self, ReplayError> {
        let mut file = Vec::new();
        source.take(MAX_BYTES as u64 + 1).read_to_end(&mut file)?;
        Self::from_bytes(file)
    }

    /// Reads a replay that is already in memory.
    pub fn from_bytes(file: Vec<u8>) -> Result<Self, ReplayError> {
        let (setup, start) = header::read(&file)?;
        if file.len() > MAX_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let (mut rest, mut end, mut frames) = (&file[start..], start, Frame(0));
        let (mut certificate, mut is_signed) = (Certificate::default(), false);
        let tail = loop {
            let offset = file.len() - rest.len();
            let damaged = |found| Tail::Damaged { offset, found };
            match Block::take(&mut rest) {
                Ok(Block::Chunk(_)) if offset > end => {
                    break damaged("inputs after the signatures");
                }
                Ok(Block::Charter(_) | Block::Signatures(_)) if is_signed => {
                    break damaged("signatures out of order");
                }
                Ok(Block::Charter(_)) if certificate.charters.len() == MAX_EPOCHS => {
                    break damaged("more epochs than a match can have");
                }
                Ok(Block::Charter(charter)) => certificate.charters.push(charter),
                Ok(Block::Signatures(signatures)) => {
                    (certificate.signatures, is_signed) = (signatures, true)
                }
                Ok(Block::Chunk(chunk)) if is_sound(&chunk, setup.players.len()) => {
                    frames = frames + u32::from(chunk.frames);
                    end = file.len() - rest.len();
                }
                Ok(Block::Chunk(_)) => break damaged("malformed inputs"),
                Ok(Block::Footer(footer)) if footer.last.frame != frames => {
                    break damaged("a footer for another number of frames");
                }
                Ok(Block::Footer(footer)) if !names_its_seats(&footer, &setup) => {
                    break damaged("standings of a seat that the match lacks");
                }
                Ok(Block::Footer(footer)) if rest.is_empty() => break Tail::Complete(footer),
                Ok(Block::Footer(_)) => break damaged("a footer with more bytes after it"),
                Err(BlockError::Cut) => break Tail::CutShort,
                Err(BlockError::Damaged(found)) => break damaged(found),
            }
            if frames > Frame::LIMIT {
                return Err(ReplayError::TooLong);
            }
        };
        Ok(Self { file, setup, chunks: start..end, frames, certificate, tail })
    }

    /// What was agreed before the first frame.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The last frame that its sound chunks reach.
    pub fn frames(&self) -> Frame {
        self.frames
    }

    /// Its signatures, unchecked. A match without peers has none.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// How the file ends.
    pub fn tail(&self) -> &Tail {
        &self.tail
    }

    /// The size of the file.
    pub fn size_bytes(&self) -> usize {
        self.file.len()
    }

    /// The input log, from its first frame.
    pub fn log(&self) -> Log<'_> {
        Log {
            blocks: &self.file[self.chunks.clone()],
            chunk: Chunk { frames: 0, check: ChainCheck::default(), changes: &[] },
            offset: 0,
            frame: Frame(0),
            inputs: vec![Input::IDLE; self.setup.players.len()],
            records: Vec::new(),
        }
    }
}

fn is_sound(chunk: &Chunk<'_>, players: usize) -> bool {
    let mut inputs = [Input::IDLE; crate::MAX_SEATS];
    let (mut changes, mut records, mut next) = (chunk.changes, Vec::new(), 0);
    while let Some(&offset) = changes.first() {
        let in_order = (next..chunk.frames).contains(&offset);
        let inputs = &mut inputs[..players];
        if !in_order || chunk::read_frame(&mut changes, offset, inputs, &mut records).is_none() {
            return false;
        }
        next = offset + 1;
    }
    chunk.frames > 0
}

fn names_its_seats(footer: &Footer, setup: &Setup) -> bool {
    footer.outcome.standings.iter().all(|standing| standing.seat.index() < setup.players.len())
}

/// Reads a replay's frames in order, without simulating them.
pub struct Log<'a> {
    blocks: &'a [u8],
    chunk: Chunk<'a>,
    offset: u8,
    frame: Frame,
    inputs: Vec<Input>,
    records: Vec<MatchRecord>,
}

/// One frame of the log.
pub struct Entry<'a> {
    /// The frame that the inputs are fed to.
    pub frame: Frame,
    /// One a seat.
    pub inputs: &'a [Input],
    /// What else happened.
    pub records: &'a [MatchRecord],
    /// What the chains must be after this step, where it ends a chunk.
    pub check: Option<ChainCheck>,
}

impl Log<'_> {
    /// The next frame, or `None` after the last.
    pub fn next_entry(&mut self) -> Option<Entry<'_>> {
        if self.offset == self.chunk.frames {
            let Ok(Block::Chunk(chunk)) = Block::take(&mut self.blocks) else { return None };
            (self.chunk, self.offset) = (chunk, 0);
        }
        let changes = &mut self.chunk.changes;
        chunk::read_frame(changes, self.offset, &mut self.inputs, &mut self.records)?;
        let frame = self.frame;
        self.offset += 1;
        self.frame = frame + 1;
        let check = (self.offset == self.chunk.frames).then_some(self.chunk.check);
        Some(Entry { frame, inputs: &self.inputs, records: &self.records, check })
    }
}
