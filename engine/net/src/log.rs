//! The confirmed inputs of the whole match. A frame that the one before predicts takes no memory.

use gemlock_core::{Command, Frame, Held, Input, Seat};

/// A frame, a seat, and its input there: whether it is present, what it holds, and its command.
type Change<'a> = (Frame, Seat, bool, &'a [u8], &'a [u8]);

pub(crate) struct ConfirmedLog {
    /// Each [`Change`] in the postcard format, by frame and then by seat.
    changes: Vec<u8>,
    length: Frame,
    last: Vec<Input>,
}

/// A reader's place in the log.
pub(crate) struct Cursor {
    frame: Frame,
    offset: usize,
    inputs: Vec<Input>,
}

impl ConfirmedLog {
    pub(crate) fn new(players: usize) -> Self {
        Self { changes: Vec::new(), length: Frame(0), last: vec![Input::IDLE; players] }
    }

    pub(crate) fn push(&mut self, inputs: &[Input]) {
        for (seat, (last, input)) in Seat::all(inputs.len()).zip(self.last.iter().zip(inputs)) {
            if *input != last.predict_next() {
                let (held, command) = (input.held.as_bytes(), input.command.as_bytes());
                let change: Change<'_> = (self.length, seat, input.present, held, command);
                postcard::to_io(&change, &mut self.changes)
                    .expect("postcard can write every field");
            }
        }
        self.last.copy_from_slice(inputs);
        self.length = self.length + 1;
    }

    /// A place before the first frame.
    pub(crate) fn cursor(&self) -> Cursor {
        Cursor { frame: Frame(0), offset: 0, inputs: vec![Input::IDLE; self.last.len()] }
    }

    /// The inputs of the cursor's next frame, if the log has it.
    pub(crate) fn read<'a>(&self, cursor: &'a mut Cursor) -> Option<&'a [Input]> {
        if cursor.frame == self.length {
            return None;
        }
        cursor.inputs.iter_mut().for_each(|input| *input = input.predict_next());
        while let Ok(((frame, seat, present, held, command), rest)) =
            postcard::take_from_bytes::<Change<'_>>(&self.changes[cursor.offset..])
            && frame == cursor.frame
        {
            let (held, command) =
                (Held::from_bytes(held).ok()?, Command::from_bytes(command).ok()?);
            cursor.inputs[seat.index()] = Input { present, held, command };
            cursor.offset = self.changes.len() - rest.len();
        }
        cursor.frame = cursor.frame + 1;
        Some(&cursor.inputs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_every_frame_and_stores_only_the_changes() {
        let holding = Input { held: Held::pack(&5_u8).unwrap(), ..Input::IDLE };
        let click = Input::command(&300_u32);
        let mut frames = vec![[click, holding], [click, holding]];
        frames.extend([[Input::ABSENT, holding]; 10_000]);
        frames.push([Input::IDLE, Input::IDLE]);
        let mut log = ConfirmedLog::new(2);
        frames.iter().for_each(|inputs| log.push(inputs));
        let mut cursor = log.cursor();
        for inputs in &frames {
            assert_eq!(log.read(&mut cursor), Some(&inputs[..]));
        }
        assert_eq!(log.read(&mut cursor), None);
        assert_eq!(log.changes.len(), 7 + 6 + 7 + 5 + 6 + 6);
    }
}
