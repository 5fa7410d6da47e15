//! Frames, and what is fed to each: one [`Input`] a seat, and any [`MatchRecord`]s. These types
//! need no knowledge of the game.
//!
//! # Encodings of the input log
//!
//! Every encoding stores only the inputs that [`Input::predict_next`] gets wrong. There are four
//! layouts. Each is part of a file format or of the protocol, so none can replace another:
//!
//! | Layout | Used in | Why it differs |
//! |---|---|---|
//! | `replay::chunk` | Replay files | Smallest: one-byte frame offsets within a checksummed chunk |
//! | [`InputLog`] | Memory, desync reports, rejoining, resuming | One flat buffer with absolute frames |
//! | `gemlock-net`'s self-test script | The lobby's plan message | Has no presence flag and no records |
//! | `gemlock-net`'s input stream | Datagrams | Holds one peer's unacknowledged frames, and survives loss |
//!
//! The first three share [`Input::mispredicted`] for writing and [`Input::predict_all`] for reading.

mod frame;
mod log;
mod record;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::frame::{Frame, FrameError};
pub(crate) use self::log::MAX_RECORDS;
pub use self::log::{Cursor, InputLog};
pub use self::record::MatchRecord;
use crate::{Game, Seat};

/// One seat's input for one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    /// Whether the player is in the match.
    pub present: bool,
    /// The controls that are held down. Empty means the game's default.
    pub held: Held,
    /// At most one command. Empty means none.
    pub command: Command,
}

/// A game's held controls, packed.
pub type Held = Payload<7>;

/// One of a game's commands, packed.
pub type Command = Payload<15>;

impl Input {
    /// The input of a present player who does nothing. Every seat has it before the first frame.
    pub const IDLE: Self = Self { present: true, held: Held::EMPTY, command: Command::EMPTY };

    /// The input of a player who has left.
    pub const ABSENT: Self = Self { present: false, ..Self::IDLE };

    /// A present player's command.
    ///
    /// # Panics
    ///
    /// If the command packs to more than [`Command::CAPACITY`] bytes, which is a bug of the game.
    pub fn command(command: &impl Serialize) -> Self {
        Self { command: Command::pack(command).expect("every command must fit"), ..Self::IDLE }
    }

    /// The predicted input for the next frame: this one without its command.
    #[inline]
    pub fn predict_next(self) -> Self {
        Self { command: Command::EMPTY, ..self }
    }

    /// Replaces one frame's inputs with the prediction for the next frame.
    #[inline]
    pub fn predict_all(inputs: &mut [Self]) {
        inputs.iter_mut().for_each(|input| *input = input.predict_next());
    }

    /// The seats whose input is not the one that the `previous` frame predicts, each with its input.
    pub fn mispredicted(previous: &[Self], inputs: &[Self]) -> impl Iterator<Item = (Seat, Self)> {
        let seats = Seat::all(inputs.len()).zip(inputs.iter().copied()).zip(previous);
        seats.filter_map(|((seat, input), previous)| {
            (input != previous.predict_next()).then_some((seat, input))
        })
    }
}

impl Default for Input {
    fn default() -> Self {
        Self::IDLE
    }
}

/// Up to `N` bytes that hold a value in the postcard format.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Payload<const N: usize> {
    len: u8,
    // Zero past `len`, so that equal payloads compare equal.
    bytes: [u8; N],
}

/// A value that packs to more bytes than a payload holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the value does not fit in the {0} bytes of an input")]
pub struct PayloadError(usize);

impl<const N: usize> Payload<N> {
    /// The empty payload.
    pub const EMPTY: Self = Self { len: 0, bytes: [0; N] };

    /// The most bytes that a payload holds.
    pub const CAPACITY: usize = N;

    /// Packs a value.
    pub fn pack(value: &impl Serialize) -> Result<Self, PayloadError> {
        let mut bytes = [0; N];
        let len = postcard::to_slice(value, &mut bytes).map_err(|_| PayloadError(N))?.len();
        Ok(Self { len: len as u8, bytes })
    }

    /// Wraps bytes that are already packed.
    pub fn from_bytes(packed: &[u8]) -> Result<Self, PayloadError> {
        let mut bytes = [0; N];
        bytes.get_mut(..packed.len()).ok_or(PayloadError(N))?.copy_from_slice(packed);
        Ok(Self { len: packed.len() as u8, bytes })
    }

    /// The value, or `None` if the payload is empty or holds anything but exactly one `T`.
    #[inline]
    pub fn unpack<T: DeserializeOwned>(&self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let (value, rest) = postcard::take_from_bytes(self.as_bytes()).ok()?;
        rest.is_empty().then_some(value)
    }

    /// The packed bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }

    /// Whether it holds no bytes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}

impl Held {
    /// Packs a game's held controls. The default value packs to no bytes, so an idle player costs
    /// nothing and is predicted correctly from the first frame.
    ///
    /// # Panics
    ///
    /// If they pack to more than [`Held::CAPACITY`] bytes, which is a bug of the game.
    pub fn of<G: Game>(held: G::Held) -> Self {
        if held == G::Held::default() {
            return Self::EMPTY;
        }
        Self::pack(&held).expect("held controls must fit")
    }
}

impl<const N: usize> Default for Payload<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> Serialize for Payload<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.as_bytes())
    }
}

impl<'de, const N: usize> Deserialize<'de> for Payload<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bytes(&Vec::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl<const N: usize> fmt::Debug for Payload<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:02x?}", self.as_bytes())
    }
}
