//! Frame hashes, and the two hash chains that are folded from inputs and states.

mod batch;

mod flat;
mod frame_hasher;
mod page_tree;
#[cfg(test)]
mod tests;
mod tree;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use self::frame_hasher::FrameHasher;
use crate::{Frame, Game, Input, MatchRecord, World};

/// A blake3 hash. It prints as lower-case hex.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hash(pub [u8; 32]);

/// How a match hashes its state. `docs/determinism.md` defines both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StateHash {
    /// blake3 of the whole image. Matches that were recorded in format 1 have it.
    Flat,
    /// A tree of blake3 hashes over pages, of which a frame hashes only those that changed. Every new
    /// match has it.
    Tree,
}

/// Two running hashes. Peers that agree on both have had the same inputs and the same state on
/// every frame so far. Once a chain differs it differs forever, and which one it is shows whether
/// the inputs or the states diverged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chains {
    /// Covers the setup, then each frame's inputs and match records.
    pub log: Hash,
    /// Covers each frame's hash, from frame 0.
    pub state: Hash,
}

/// The first four bytes of each chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChainCheck {
    /// The start of [`Chains::log`].
    pub log: [u8; 4],
    /// The start of [`Chains::state`].
    pub state: [u8; 4],
}

/// The hashes of a match at one confirmed frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The frame.
    pub frame: Frame,
    /// The hash of the frame's state.
    pub hash: Hash,
    /// Both chains, up to and including the frame.
    pub chains: Chains,
}

impl Hash {
    /// Extends the state chain `self` with one frame's hash.
    pub(crate) fn link(self, frame_hash: Self) -> Self {
        digest([self.0, frame_hash.0].as_flattened())
    }

    /// The hash of a value in the postcard format.
    pub fn of(value: &impl Serialize) -> Self {
        digest(&postcard::to_stdvec(value).expect("postcard can write every field"))
    }
}

impl Chains {
    /// The short form that replay chunks carry.
    pub fn check(&self) -> ChainCheck {
        let head = |hash: &Hash| [hash.0[0], hash.0[1], hash.0[2], hash.0[3]];
        ChainCheck { log: head(&self.log), state: head(&self.state) }
    }
}

impl Checkpoint {
    /// Moves on by one step, which led to a state with that hash. `link` is a scratch buffer.
    #[doc(hidden)]
    pub fn advance(
        &mut self,
        inputs: &[Input],
        records: &[MatchRecord],
        hash: Hash,
        link: &mut Vec<u8>,
    ) {
        link.clear();
        link.extend_from_slice(&self.chains.log.0);
        for input in inputs {
            link.push(input.present.into());
            for payload in [input.held.as_bytes(), input.command.as_bytes()] {
                link.push(payload.len() as u8);
                link.extend_from_slice(payload);
            }
        }
        for record in records {
            postcard::to_io(record, &mut *link).expect("postcard can write every field");
        }
        let chains = Chains { log: digest(link), state: self.chains.state.link(hash) };
        *self = Self { frame: self.frame + 1, hash, chains };
    }
}

impl<G: Game> World<G> {
    /// The hash of the state, computed from scratch.
    pub fn hash(&self) -> Hash {
        match self.state_hash() {
            StateHash::Flat => flat::of(&mut self.image()),
            StateHash::Tree => tree::of(self),
        }
    }
}

fn digest(bytes: &[u8]) -> Hash {
    Hash(blake3::hash(bytes).into())
}

impl fmt::Display for Hash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&blake3::Hash::from(self.0).to_hex())
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
