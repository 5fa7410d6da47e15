//! Consecutive frames of a replay, and how each version of the format holds their inputs.

use serde::{Deserialize, Serialize};

use crate::{ChainCheck, Command, Held, Input, MatchRecord, RunDecoder};

#[derive(Serialize, Deserialize)]
pub(super) struct Chunk<'a> {
    /// The number of frames, from 1 to 255. The limit bounds the work that a small file can ask
    /// for.
    pub(super) frames: u8,
    /// The chains after the last frame.
    pub(super) check: ChainCheck,
    /// A run, or in format 1 a list of changes.
    pub(super) changes: &'a [u8],
}

/// Reads the frames of one chunk in order.
#[derive(Clone)]
pub(super) enum ChunkReader {
    /// Format 1. A chunk continues from the inputs of the chunk before.
    Changes {
        frames: u8,
        position: usize,
    },
    Run(Box<RunDecoder>),
}

impl ChunkReader {
    pub(super) fn new(format: u16) -> Self {
        match format {
            1 => Self::Changes { frames: 0, position: 0 },
            _ => Self::Run(Box::default()),
        }
    }

    /// Turns the inputs of the frame before into those of the next. `None` if the chunk is malformed.
    pub(super) fn read(
        &mut self,
        changes: &[u8],
        inputs: &mut [Input],
        records: &mut Vec<MatchRecord>,
    ) -> Option<()> {
        match self {
            Self::Changes { frames, position } => {
                let mut rest = &changes[*position..];
                read_changes(&mut rest, *frames, inputs, records)?;
                *position = changes.len() - rest.len();
                *frames += 1;
                Some(())
            }
            Self::Run(decoder) => decoder.read(changes, inputs, records),
        }
    }

    /// Whether the frames that were read have used up the chunk's bytes.
    pub(super) fn is_at_end_of(&self, changes: &[u8]) -> bool {
        match self {
            Self::Changes { position, .. } => *position == changes.len(),
            Self::Run(decoder) => decoder.is_at_end_of(changes),
        }
    }
}

// In format 1, a change is a frame offset, a head byte, and the payloads that the head announces.
const SEAT: u8 = 0b0000_0111;
const ABSENT: u8 = 0b0000_1000;
const HAS_HELD: u8 = 0b0001_0000;
const HAS_COMMAND: u8 = 0b0010_0000;
const RECORD: u8 = 0b1000_0000;

/// Takes the changes of the frame at `offset` from the front of `changes`.
fn read_changes(
    changes: &mut &[u8],
    offset: u8,
    inputs: &mut [Input],
    records: &mut Vec<MatchRecord>,
) -> Option<()> {
    Input::predict_all(inputs);
    records.clear();
    while changes.first() == Some(&offset) {
        let head = changes.split_off(..2)?[1];
        if head == RECORD {
            let (record, rest) = postcard::take_from_bytes(changes).ok()?;
            records.push(record);
            *changes = rest;
            continue;
        }
        if head & !(SEAT | ABSENT | HAS_HELD | HAS_COMMAND) != 0 {
            return None;
        }
        let input = inputs.get_mut(usize::from(head & SEAT))?;
        input.present = head & ABSENT == 0;
        if head & HAS_HELD != 0 {
            input.held = Held::from_bytes(payload(changes)?).ok()?;
        }
        if head & HAS_COMMAND != 0 {
            input.command = Command::from_bytes(payload(changes)?).ok()?;
        }
    }
    Some(())
}

fn payload<'a>(changes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = *changes.split_off_first()?;
    changes.split_off(..usize::from(len))
}
