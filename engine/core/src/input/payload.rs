//! A game's command or held controls, as the bytes that the engine carries.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Game;

/// A game's held controls, packed.
pub type Held = Payload<31>;
/// One of a game's commands, packed.
pub type Command = Payload<255>;

/// Up to `N` bytes that hold a value in the postcard format.
#[derive(Clone, Copy)]
pub struct Payload<const N: usize> {
    len: u8,
    /// The bytes past `len` mean nothing.
    bytes: [u8; N],
}

/// A value that packs to more bytes than a payload holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the value does not fit in the {0} bytes of an input")]
pub struct PayloadError(pub(super) usize);

/// Stands for a value that postcard writes as no bytes, such as a unit struct, since an empty
/// payload means that there is no value. All values of such a type are empty, so this is unambiguous.
const UNIT: [u8; 1] = [0];

impl<const N: usize> Payload<N> {
    /// The empty payload.
    pub const EMPTY: Self = Self { len: 0, bytes: [0; N] };
    /// The most bytes that a payload holds.
    pub const CAPACITY: usize = N;

    /// Packs a value. The result is never empty.
    pub fn pack(value: &impl Serialize) -> Result<Self, PayloadError> {
        let mut bytes = [0; N];
        match postcard::to_slice(value, &mut bytes).map_err(|_| PayloadError(N))?.len() {
            0 => Self::from_bytes(&UNIT),
            len => Ok(Self { len: len as u8, bytes }),
        }
    }

    /// Wraps bytes that are already packed.
    pub fn from_bytes(packed: &[u8]) -> Result<Self, PayloadError> {
        let mut payload = Self::EMPTY;
        payload.resize(packed.len()).ok_or(PayloadError(N))?.copy_from_slice(packed);
        Ok(payload)
    }

    /// The value, or `None` if the payload is empty or holds anything but exactly one `T`.
    #[inline]
    pub fn unpack<T: DeserializeOwned>(&self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let (value, rest) = postcard::take_from_bytes(self.as_bytes()).ok()?;
        (rest.is_empty() || rest == UNIT && self.as_bytes() == UNIT).then_some(value)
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

    /// Makes it empty.
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Sets the length, and returns the bytes to fill in. `None` if that many do not fit.
    #[inline]
    pub(super) fn resize(&mut self, len: usize) -> Option<&mut [u8]> {
        let bytes = self.bytes.get_mut(..len)?;
        self.len = len as u8;
        Some(bytes)
    }
}

impl Held {
    /// Packs a game's held controls. The default value packs to no bytes, so an idle player costs
    /// nothing and is predicted correctly from the first frame.
    pub fn of<G: Game>(held: G::Held) -> Result<Self, PayloadError> {
        if held == G::Held::default() { Ok(Self::EMPTY) } else { Self::pack(&held) }
    }
}

impl<const N: usize> Default for Payload<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> PartialEq for Payload<N> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // Most have a few bytes or none. Those are compared as one word, without a call or a loop.
        let word = |payload: &Self| payload.bytes.first_chunk().map(|it| u64::from_le_bytes(*it));
        match word(self).zip(word(other)) {
            _ if self.len != other.len => false,
            Some((ours, theirs)) if self.len < 8 => {
                (ours ^ theirs) & ((1 << (8 * self.len)) - 1) == 0
            }
            _ => self.as_bytes() == other.as_bytes(),
        }
    }
}

impl<const N: usize> Eq for Payload<N> {}

impl<const N: usize> Hash for Payload<N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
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
