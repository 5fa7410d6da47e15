//! The final inputs and records of a whole match. A frame that the one before predicts takes no
//! memory. These bytes are also what a returning peer is sent.

use gemlock_core::{Frame, Input, MatchRecord, Seat};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
enum Entry {
    Input(Seat, Input),
    Record(MatchRecord),
}

pub(crate) struct Log {
    /// Each a frame and an [`Entry`] in the postcard format, in order.
    bytes: Vec<u8>,
    length: Frame,
    last: Vec<Input>,
}

/// A reader's place in a log, and the frame that it read last.
pub(crate) struct Cursor {
    /// The frame that is read next.
    pub(crate) frame: Frame,
    offset: usize,
    pub(crate) inputs: Vec<Input>,
    pub(crate) records: Vec<MatchRecord>,
}

impl Log {
    pub(crate) fn new(players: usize) -> Self {
        Self { bytes: Vec::new(), length: Frame(0), last: vec![Input::IDLE; players] }
    }

    pub(crate) fn length(&self) -> Frame {
        self.length
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Inputs beyond the last seat are ignored.
    pub(crate) fn push(&mut self, inputs: &[Input], records: &[MatchRecord]) {
        let changes =
            (0..).zip(self.last.iter_mut().zip(inputs)).filter_map(|(seat, (last, &input))| {
                let expected = std::mem::replace(last, input).predict_next();
                (input != expected).then_some(Entry::Input(Seat(seat), input))
            });
        for entry in changes.chain(records.iter().cloned().map(Entry::Record)) {
            postcard::to_io(&(self.length, entry), &mut self.bytes)
                .expect("postcard can write every field");
        }
        self.length = self.length + 1;
    }
}

impl Cursor {
    /// A place before the first frame.
    pub(crate) fn new(players: usize) -> Self {
        Self { frame: Frame(0), offset: 0, inputs: vec![Input::IDLE; players], records: Vec::new() }
    }

    /// Reads the next frame. `None` if the bytes, which may be anybody's, are malformed.
    pub(crate) fn read(&mut self, log: &[u8]) -> Option<()> {
        self.inputs.iter_mut().for_each(|input| *input = input.predict_next());
        self.records.clear();
        while let Ok((frame, rest)) = postcard::take_from_bytes::<Frame>(&log[self.offset..])
            && frame == self.frame
        {
            let (entry, rest) = postcard::take_from_bytes(rest).ok()?;
            match entry {
                Entry::Input(seat, input) => *self.inputs.get_mut(seat.index())? = input,
                Entry::Record(record) => self.records.push(record),
            }
            self.offset = log.len() - rest.len();
        }
        self.frame = self.frame + 1;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::{Held, Peer};

    use super::*;

    #[test]
    fn gives_back_every_frame_and_stores_only_the_changes() {
        let holding = Input { held: Held::pack(&5_u8).unwrap(), ..Input::IDLE };
        let click = Input::command(&300_u32);
        let call = vec![MatchRecord::PauseCall { peer: Peer(1) }];
        let mut frames = vec![([click, holding], vec![]), ([click, holding], call)];
        frames.extend(vec![([Input::ABSENT, holding], vec![]); 10_000]);
        frames.push(([Input::IDLE, Input::IDLE], vec![]));
        let (mut log, mut cursor) = (Log::new(2), Cursor::new(2));
        frames.iter().for_each(|(inputs, records)| log.push(inputs, records));
        for (inputs, records) in &frames {
            cursor.read(log.bytes()).unwrap();
            assert_eq!((&cursor.inputs[..], &cursor.records), (&inputs[..], records));
        }
        assert_eq!(log.bytes().len(), 8 + 7 + 8 + 4 + 6 + 7 + 7);
    }
}
