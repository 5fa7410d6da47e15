//! A run is the inputs and match records of consecutive frames, as a string of bits. It needs no
//! earlier run, and does not hold its own number of frames. `docs/replay-format.md` has the layout.

use super::bits::{BitReader, BitWriter};
use super::residual::ByteModel;
use crate::{Held, Input, MAX_SEATS, MatchRecord};

/// The most match records in one frame.
pub(crate) const MAX_RECORDS: usize = 1 << 14;

/// A model for each byte of one seat's held controls.
#[derive(Clone, Copy, Debug)]
struct HeldModel([ByteModel; Held::CAPACITY]);

impl HeldModel {
    const NEW: Self = Self([ByteModel::NEW; _]);

    /// Each byte's model, with the change of that byte.
    fn changes(&self, before: &Held, now: &Held) -> impl Iterator<Item = (ByteModel, u8)> {
        let pairs = before.as_bytes().iter().zip(now.as_bytes());
        self.0.iter().zip(pairs).map(|(model, (before, now))| (*model, now.wrapping_sub(*before)))
    }

    /// Whether residuals can express the change, in no more bits than the new bytes take.
    fn is_worthwhile(&self, before: &Held, now: &Held) -> bool {
        let bits = self.changes(before, now).map(|(model, change)| model.code(change).1 as usize);
        before.as_bytes().len() == now.as_bytes().len()
            && bits.sum::<usize>() <= 8 * now.as_bytes().len()
    }

    fn learn(&mut self, before: &Held, now: &Held) {
        let (before, now) = (before.as_bytes(), now.as_bytes());
        if before.len() != now.len() {
            return self.0[..now.len()].fill(ByteModel::NEW);
        }
        for (model, (before, now)) in self.0.iter_mut().zip(before.iter().zip(now)) {
            model.learn(now.wrapping_sub(*before));
        }
    }

    fn read_residuals(&mut self, held: &mut Held, reader: &mut BitReader<'_>) -> Option<()> {
        for (model, byte) in self.0.iter_mut().zip(held.resize(held.as_bytes().len())?) {
            let change = model.read(reader)?;
            model.learn(change);
            *byte = byte.wrapping_add(change);
        }
        Some(())
    }
}

/// Writes one run, a frame at a time.
#[derive(Clone, Debug)]
pub struct RunEncoder {
    seats: Vec<SeatEncoder>,
    /// The frames since the last one that was written, all of them as predicted.
    predicted_frames: u32,
    /// How many bits of the output's last byte are free.
    free_bits: u32,
}

#[derive(Clone, Debug)]
struct SeatEncoder {
    previous: Input,
    model: HeldModel,
}

impl RunEncoder {
    /// Starts a run of this many seats.
    pub fn new(seats: usize) -> Self {
        let seat = SeatEncoder { previous: Input::IDLE, model: HeldModel::NEW };
        Self { seats: vec![seat; seats], predicted_frames: 0, free_bits: 0 }
    }

    /// Appends a frame, which has one input a seat. `run` must end with this run so far.
    pub fn push<'a>(
        &mut self,
        run: &mut Vec<u8>,
        inputs: impl Iterator<Item = &'a Input> + Clone,
        records: &[MatchRecord],
    ) {
        let mut pairs = inputs.clone().zip(&self.seats);
        if records.is_empty() && pairs.all(|(input, seat)| input.follows_from(&seat.previous)) {
            return self.skip(1);
        }
        let mut writer = BitWriter { bytes: run, free: &mut self.free_bits };
        writer.number(std::mem::take(&mut self.predicted_frames));
        for (seat, input) in self.seats.iter_mut().zip(inputs) {
            seat.write(input, &mut writer);
        }
        writer.number(records.len() as u32);
        for record in records {
            writer.string(&postcard::to_stdvec(record).expect("postcard can write every field"));
        }
    }

    /// Appends a frame without records. If `run` would grow past `max_bytes`, it is left as it was
    /// and the encoder is spent, so the result is `None`.
    pub fn push_within<'a>(
        mut self,
        run: &mut Vec<u8>,
        inputs: impl Iterator<Item = &'a Input> + Clone,
        max_bytes: usize,
    ) -> Option<Self> {
        let (len, last) = (run.len(), run.last().copied());
        self.push(run, inputs, &[]);
        if run.len() <= max_bytes {
            return Some(self);
        }
        run.truncate(len.saturating_sub(1));
        run.extend(last);
        None
    }

    /// Appends frames that are all as predicted.
    pub(super) fn skip(&mut self, frames: u32) {
        self.predicted_frames += frames;
    }
}

impl SeatEncoder {
    fn write(&mut self, input: &Input, writer: &mut BitWriter<'_>) {
        let Self { previous, model } = self;
        writer.bit(!input.follows_from(previous));
        if input.follows_from(previous) {
            return;
        }
        let has_moved = input.held != previous.held;
        let has_residuals = has_moved && model.is_worthwhile(&previous.held, &input.held);
        let is_plain =
            has_residuals && input.present == previous.present && input.command.is_empty();
        writer.bit(is_plain);
        if !is_plain {
            writer.bit(input.present);
            writer.string(input.command.as_bytes());
            writer.bit(has_moved);
        }
        if has_moved {
            if !is_plain {
                writer.bit(has_residuals);
            }
            if has_residuals {
                for (byte, change) in model.changes(&previous.held, &input.held) {
                    byte.write(change, writer);
                }
            } else {
                writer.string(input.held.as_bytes());
            }
            model.learn(&previous.held, &input.held);
        }
        previous.present = input.present;
        previous.held = input.held;
    }
}

/// Reads a run, a frame at a time. The bytes may be untrusted, and may grow between frames.
#[derive(Clone, Debug)]
pub struct RunDecoder {
    models: [HeldModel; MAX_SEATS],
    /// How many bits have been read.
    position: usize,
    frames: u32,
    /// The frames since the last one that the run holds.
    predicted_frames: u32,
}

impl Default for RunDecoder {
    #[inline]
    fn default() -> Self {
        Self { models: [HeldModel::NEW; _], position: 0, frames: 0, predicted_frames: 0 }
    }
}

impl RunDecoder {
    /// How many frames have been read.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Replaces `inputs` and `records` with those of the next frame. `inputs` has one for each seat
    /// of the run, and must be as the last call left it. `None` if the run is malformed.
    pub fn read(
        &mut self,
        run: &[u8],
        inputs: &mut [Input],
        records: &mut Vec<MatchRecord>,
    ) -> Option<()> {
        match self.frames {
            0 => inputs.iter_mut().for_each(|input| input.set(&Input::IDLE)),
            _ => Input::predict_all(inputs),
        }
        records.clear();
        self.frames += 1;
        let mut reader = BitReader { bytes: run, position: self.position };
        if reader.number() != Some(self.predicted_frames) {
            self.predicted_frames += 1;
            return Some(());
        }
        for (input, model) in inputs.iter_mut().zip(&mut self.models) {
            read_input(input, model, &mut reader)?;
        }
        let count = reader.number().filter(|&count| count as usize <= MAX_RECORDS)?;
        for _ in 0..count {
            records.push(read_record(&mut reader)?);
        }
        self.position = reader.position;
        self.predicted_frames = 0;
        Some(())
    }

    /// Whether only the zeros that fill the last byte are left.
    pub fn is_at_end_of(&self, run: &[u8]) -> bool {
        let reader = BitReader { bytes: run, position: self.position };
        reader.bits_left() < 8 && reader.peek() == 0
    }
}

#[inline]
fn read_input(input: &mut Input, model: &mut HeldModel, reader: &mut BitReader<'_>) -> Option<()> {
    if !reader.bit()? {
        return Some(());
    }
    if reader.bit()? {
        return model.read_residuals(&mut input.held, reader);
    }
    input.present = reader.bit()?;
    reader.string(|len| input.command.resize(len))?;
    if !reader.bit()? {
        return Some(());
    }
    if reader.bit()? {
        return model.read_residuals(&mut input.held, reader);
    }
    let before = input.held;
    reader.string(|len| input.held.resize(len))?;
    model.learn(&before, &input.held);
    Some(())
}

fn read_record(reader: &mut BitReader<'_>) -> Option<MatchRecord> {
    let mut bytes = Vec::new();
    reader.string(|len| {
        bytes.resize(len, 0);
        Some(&mut bytes[..])
    })?;
    let (record, rest) = postcard::take_from_bytes(&bytes).ok()?;
    rest.is_empty().then_some(record)
}
