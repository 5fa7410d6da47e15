//! Converts the input log of a report in format 1.

use serde::Deserialize;

use crate::input::MAX_RECORDS;
use crate::{Frame, Input, InputLog, MatchRecord, Seat};

/// The old log is pairs of a frame and a change in the postcard format, in frame order.
#[derive(Deserialize)]
enum Change {
    Input(Seat, Box<Input>),
    Record(MatchRecord),
}

/// The frames before `end` as the bytes of an [`InputLog`]. It stops at a malformed frame, since a
/// report's dumps are of use even without its log.
pub(super) fn convert_log(mut old: &[u8], players: usize, end: Frame) -> Vec<u8> {
    let mut log = InputLog::new(players);
    let (mut inputs, mut records) = (vec![Input::IDLE; players], Vec::new());
    while log.length() < end && read(&mut old, log.length(), &mut inputs, &mut records).is_some() {
        log.push(&inputs, &records);
    }
    log.bytes().to_vec()
}

fn read(
    old: &mut &[u8],
    frame: Frame,
    inputs: &mut [Input],
    records: &mut Vec<MatchRecord>,
) -> Option<()> {
    Input::predict_all(inputs);
    records.clear();
    while let Ok((next, rest)) = postcard::take_from_bytes::<Frame>(old)
        && next == frame
    {
        let (change, rest) = postcard::take_from_bytes(rest).ok()?;
        match change {
            Change::Input(seat, input) => *inputs.get_mut(seat.index())? = *input,
            Change::Record(_) if records.len() == MAX_RECORDS => return None,
            Change::Record(record) => records.push(record),
        }
        *old = rest;
    }
    Some(())
}
