//! Encodes consecutive frames of a replay. Only the inputs that the previous frame does not predict
//! are stored. The `input` module says why this layout differs from
//! [`InputLog`](crate::InputLog)'s.

use serde::{Deserialize, Serialize};

use crate::{ChainCheck, Command, Held, Input, MatchRecord};

#[derive(Serialize, Deserialize)]
pub(super) struct Chunk<'a> {
    /// The number of frames, from 1 to 255. The limit bounds the work that a small file can ask
    /// for.
    pub(super) frames: u8,
    /// The chains after the last frame.
    pub(super) check: ChainCheck,
    /// The changes. Each is a frame offset, a head byte, and the payloads that the head's flags
    /// announce.
    pub(super) changes: &'a [u8],
}

// The head byte of a change.
const SEAT: u8 = 0b0000_0111;
const ABSENT: u8 = 0b0000_1000;
const HAS_HELD: u8 = 0b0001_0000;
const HAS_COMMAND: u8 = 0b0010_0000;
const RECORD: u8 = 0b1000_0000;

/// Appends one frame's changes. `previous` holds the inputs of the frame before.
pub(super) fn write_frame(
    changes: &mut Vec<u8>,
    offset: u8,
    previous: &[Input],
    inputs: &[Input],
    records: &[MatchRecord],
) {
    for (seat, input) in Input::mispredicted(previous, inputs) {
        let previous = previous[seat.index()];
        let held = (input.held != previous.held).then_some(input.held.as_bytes());
        let command = (!input.command.is_empty()).then_some(input.command.as_bytes());
        let bit = |set: bool, bit: u8| if set { bit } else { 0 };
        let flags = bit(held.is_some(), HAS_HELD) | bit(command.is_some(), HAS_COMMAND);
        changes.extend([offset, seat.0 | bit(!input.present, ABSENT) | flags]);
        for payload in held.into_iter().chain(command) {
            changes.push(payload.len() as u8);
            changes.extend_from_slice(payload);
        }
    }
    for record in records {
        changes.extend([offset, RECORD]);
        postcard::to_io(record, &mut *changes).expect("postcard can write every field");
    }
}

/// Turns the inputs of the frame before into those of the frame at `offset`, by taking its changes
/// from the front of `changes`. `None` if they are malformed.
pub(super) fn read_frame(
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
