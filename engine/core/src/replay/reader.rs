use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use super::block::{Block, BlockError};
use super::chunk::{Chunk, ChunkReader};
use super::log::LogPosition;
use super::{Certificate, FORMAT_VERSION, Log, MAX_BYTES, MAX_EPOCHS, header};
use crate::{Checkpoint, Frame, Input, MatchRecord, Outcome, Setup};

/// Why a file cannot be read as a replay at all. A problem after the header is reported in the
/// [`Tail`] instead.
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
    #[error("this is {0} archive: unpack it first, and open the replays that are in it")]
    Archive(&'static str),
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

/// What follows a replay's last valid chunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tail {
    /// The footer, and nothing after it.
    Complete(Footer),
    /// The file ends without a footer: its writer crashed or is still writing, or a copy was
    /// interrupted.
    CutShort,
    /// A block that is damaged or out of place.
    Damaged {
        /// Where the bad block starts.
        offset: usize,
        /// What was found there.
        found: &'static str,
    },
}

/// A replay whose structure and checksums have been checked. Checking that its inputs lead to its
/// hashes needs the game: see [`verify`](super::verify).
#[derive(Clone)]
pub struct Replay {
    file: Vec<u8>,
    format: u16,
    setup: Setup,
    /// The frame and byte offset at the end of the header, and at the end of each valid chunk.
    ends: Vec<(Frame, u32)>,
    /// The offset of the first block that has not been parsed yet.
    scanned: usize,
    certificate: Certificate,
    is_signed: bool,
    spectator_delay_s: u16,
    resumed_at: Option<Frame>,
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
        let (format, setup, start) = header::read(&file)?;
        let mut replay = Self {
            file,
            format,
            setup,
            ends: vec![(Frame(0), start as u32)],
            scanned: start,
            certificate: Certificate::default(),
            is_signed: false,
            spectator_delay_s: 0,
            resumed_at: None,
            tail: Tail::CutShort,
        };
        replay.extend(&[])?;
        Ok(replay)
    }

    /// Appends bytes to a replay that is still being written. They may end anywhere.
    pub fn extend(&mut self, bytes: &[u8]) -> Result<(), ReplayError> {
        if self.file.len() + bytes.len() > MAX_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let mut file = std::mem::take(&mut self.file);
        file.extend_from_slice(bytes);
        let tail = self.scan(&file);
        self.file = file;
        self.tail = tail?;
        Ok(())
    }

    fn scan(&mut self, file: &[u8]) -> Result<Tail, ReplayError> {
        let mut rest = &file[self.scanned..];
        loop {
            self.scanned = file.len() - rest.len();
            let found = match Block::take(&mut rest) {
                // Some block that is no chunk lies between the last chunk and this one.
                Ok(Block::Chunk(_)) if self.scanned > self.size_through(Frame::LIMIT) => {
                    "inputs after the signatures"
                }
                Ok(Block::Charter(_) | Block::Signatures(_)) if self.is_signed => {
                    "signatures out of order"
                }
                Ok(Block::Charter(_)) if self.certificate.charters.len() == MAX_EPOCHS => {
                    "more epochs than a match can have"
                }
                Ok(Block::Charter(charter)) => {
                    self.certificate.charters.push(charter);
                    continue;
                }
                Ok(Block::Signatures(signatures)) => {
                    self.certificate.signatures = signatures;
                    self.is_signed = true;
                    continue;
                }
                Ok(Block::Chunk(chunk)) => match self.records_of(&chunk) {
                    Some(records) => {
                        self.add_chunk(chunk.frames, &records, file.len() - rest.len())?;
                        continue;
                    }
                    None => "inputs that are malformed, or of a newer version",
                },
                Ok(Block::Footer(footer)) if footer.last.frame != self.frames() => {
                    "a footer for another number of frames"
                }
                Ok(Block::Footer(footer)) if !has_only_known_seats(&footer, &self.setup) => {
                    "standings of a seat that the match lacks"
                }
                Ok(Block::Footer(footer)) if rest.is_empty() => return Ok(Tail::Complete(footer)),
                Ok(Block::Footer(_)) => "a footer with more bytes after it",
                Err(BlockError::Cut) => return Ok(Tail::CutShort),
                Err(BlockError::Damaged(found)) => found,
            };
            return Ok(Tail::Damaged { offset: self.scanned, found });
        }
    }

    /// A chunk's records, each with its frame's offset. `None` if the chunk is malformed.
    fn records_of(&self, chunk: &Chunk<'_>) -> Option<Vec<(u8, MatchRecord)>> {
        let inputs = &mut [Input::IDLE; crate::MAX_SEATS][..self.setup.players.len()];
        let mut reader = ChunkReader::new(self.format);
        let (mut records, mut all) = (Vec::new(), Vec::new());
        for offset in 0..chunk.frames {
            if reader.is_at_end_of(chunk.changes) {
                break;
            }
            reader.read(chunk.changes, inputs, &mut records)?;
            all.extend(records.drain(..).map(|record| (offset, record)));
        }
        (chunk.frames > 0 && reader.is_at_end_of(chunk.changes)).then_some(all)
    }

    fn add_chunk(
        &mut self,
        frames: u8,
        records: &[(u8, MatchRecord)],
        end: usize,
    ) -> Result<(), ReplayError> {
        let first = self.frames();
        if first + frames.into() > Frame::LIMIT {
            return Err(ReplayError::TooLong);
        }
        self.ends.push((first + frames.into(), end as u32));
        for (offset, record) in records {
            match *record {
                MatchRecord::SpectatorDelay { seconds } => self.spectator_delay_s = seconds,
                MatchRecord::Resumed { .. } => self.resumed_at = Some(first + (*offset).into() + 1),
                _ => {}
            }
        }
        Ok(())
    }

    /// The version of the file's format.
    pub fn format(&self) -> u16 {
        self.format
    }

    /// The match's setup.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The last frame that the valid chunks reach.
    pub fn frames(&self) -> Frame {
        self.ends[self.ends.len() - 1].0
    }

    /// The replay's signatures, unchecked. A local match has none.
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

    /// Whether the replay ends in a footer.
    pub fn is_complete(&self) -> bool {
        matches!(self.tail, Tail::Complete(_))
    }

    /// The bytes of the file.
    pub fn bytes(&self) -> &[u8] {
        &self.file
    }

    /// The size of the header plus all chunks that end at or before `frame`.
    pub fn size_through(&self, frame: Frame) -> usize {
        self.ends[self.ends.partition_point(|&(end, _)| end <= frame) - 1].1 as usize
    }

    /// The spectator delay that the match's lobby chose.
    pub fn spectator_delay_s(&self) -> u16 {
        self.spectator_delay_s
    }

    /// The frame up to which the inputs are a copy of another match, if this one was resumed or
    /// taken over.
    pub fn resumed_at(&self) -> Option<Frame> {
        self.resumed_at
    }

    /// The last frame that spectators may receive under a delay. The delay is counted in frames, so
    /// a pause reveals nothing more. A complete replay is public to its end.
    pub fn public_through(&self, delay_s: u16) -> Frame {
        let delay_s = if self.is_complete() { 0 } else { delay_s };
        Frame(self.frames().0.saturating_sub(u32::from(delay_s) * self.setup.tick_rate))
    }

    /// The input log, from its first frame.
    pub fn log(&self) -> Log<'_> {
        Log { replay: self, position: LogPosition::start(self) }
    }
}

fn has_only_known_seats(footer: &Footer, setup: &Setup) -> bool {
    footer.outcome.standings.iter().all(|standing| standing.seat.index() < setup.players.len())
}
