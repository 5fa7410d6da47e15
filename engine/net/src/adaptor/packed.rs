//! An input as ggrs holds it.

use gemlock_core::{Command, Held, Input};
use serde::{Deserialize, Serialize};

/// Two integers, which ggrs copies, compares and serialises quickly. In each, the low byte is the
/// payload's length. All zeros is [`Input::IDLE`], as ggrs's first prediction needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Packed {
    held: u64,
    command: u128,
}

/// The flag for an absent seat, in the length byte of the held controls.
const ABSENT: u8 = 0x80;

impl Packed {
    /// The size of a packed input in bincode.
    pub(super) const BYTES: usize = size_of::<u64>() + size_of::<u128>();

    pub(super) fn new(input: Input) -> Self {
        let held = u64::from_le_bytes(with_length(input.held.as_bytes()));
        Self {
            held: held | u64::from(if input.present { 0 } else { ABSENT }),
            command: u128::from_le_bytes(with_length(input.command.as_bytes())),
        }
    }

    pub(super) fn unpack(self) -> Input {
        if self == Self::default() {
            return Input::IDLE;
        }
        let [flags, held @ ..] = self.held.to_le_bytes();
        let [length, command @ ..] = self.command.to_le_bytes();
        Input {
            present: flags & ABSENT == 0,
            held: Held::from_bytes(&held[..usize::from(flags & !ABSENT)]).expect("it was packed"),
            command: Command::from_bytes(&command[..usize::from(length)]).expect("it was packed"),
        }
    }

    /// Appends the input as ggrs's messages encode it: in bincode, XORed with the previous input.
    pub(super) fn write_delta(self, previous: Self, deltas: &mut Vec<u8>) {
        deltas.extend((self.held ^ previous.held).to_le_bytes());
        deltas.extend((self.command ^ previous.command).to_le_bytes());
    }
}

fn with_length<const N: usize>(payload: &[u8]) -> [u8; N] {
    let mut bytes = [0; N];
    bytes[0] = payload.len() as u8;
    bytes[1..=payload.len()].copy_from_slice(payload);
    bytes
}

/// Predicts the same held controls and no command. ggrs's own predictors would either repeat a
/// command or drop a held key.
pub(super) struct NeverRepeatCommand;

impl ggrs::InputPredictor<Packed> for NeverRepeatCommand {
    fn predict(previous: Packed) -> Packed {
        Packed { command: 0, ..previous }
    }
}

#[cfg(test)]
mod tests {
    use ggrs::InputPredictor;

    use super::*;

    #[test]
    fn packs_and_predicts_as_the_core_does() {
        let held = Held::from_bytes(&[1, 2, 3, 4, 5, 6, 0]).unwrap();
        let command = Command::from_bytes(&[0xff; 15]).unwrap();
        let full = Input { present: false, held, command };
        for input in [full, Input::command(&0_u8), Input::IDLE, Input::ABSENT] {
            assert_eq!(Packed::new(input).unpack(), input);
            assert_eq!(
                NeverRepeatCommand::predict(Packed::new(input)).unpack(),
                input.predict_next()
            );
        }
        assert_eq!(Packed::new(Input::IDLE), Packed::default());
    }
}
