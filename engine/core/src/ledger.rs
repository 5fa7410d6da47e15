//! The hash of every confirmed frame, and the two chains that are folded from them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Frame, Game, Input, MatchRecord, Setup, World};

/// A blake3 hash. It prints as lower-case hex.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hash(pub [u8; 32]);

/// Two running hashes. Peers that agree on both have had the same inputs and the same state on
/// every frame so far; a difference says which of the two went wrong, and never heals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chains {
    /// Over the setup, then each frame's inputs and match records.
    pub log: Hash,
    /// Over each frame's hash, from frame 0.
    pub state: Hash,
}

/// The first four bytes of each chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChainCheck {
    /// Of [`Chains::log`].
    pub log: [u8; 4],
    /// Of [`Chains::state`].
    pub state: [u8; 4],
}

/// Where a match stands at a confirmed frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The frame.
    pub frame: Frame,
    /// The hash of its state.
    pub hash: Hash,
    /// Both chains up to it.
    pub chains: Chains,
}

impl Hash {
    /// The state chain after one more frame's hash.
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

/// The hash of a state: blake3 of its image, padded with zeros.
pub fn hash_image(image: &[u8]) -> Hash {
    let mut padded = image.to_vec();
    pad(&mut padded);
    digest(&padded)
}

/// blake3 hashes whole groups of 1 KiB chunks side by side, and a ragged end one block at a time:
/// 15 KiB can take three times as long as 16. Below two chunks there is nothing to gain.
const PAD_TO_BYTES: usize = 8 << 10;
const PAD_ABOVE_BYTES: usize = 2 << 10;

fn pad(image: &mut Vec<u8>) {
    if image.len() > PAD_ABOVE_BYTES {
        image.resize(image.len().next_multiple_of(PAD_TO_BYTES), 0);
    }
}

fn digest(bytes: &[u8]) -> Hash {
    Hash(blake3::hash(bytes).into())
}

/// Hashes confirmed frames in order.
pub(crate) struct Ledger {
    checkpoint: Checkpoint,
    image: Vec<u8>,
    previous_image: Vec<u8>,
    link: Vec<u8>,
}

impl Ledger {
    pub(crate) fn start<G: Game>(setup: &Setup, world: &World<G>) -> Self {
        let chains = Chains { log: Hash::of(setup), state: Hash::default() };
        let capacity = Self::room_for(world);
        let mut ledger = Self {
            checkpoint: Checkpoint { frame: Frame(0), hash: digest(&[]), chains },
            image: Vec::with_capacity(capacity),
            previous_image: Vec::with_capacity(capacity),
            link: Vec::with_capacity(512),
        };
        ledger.fold_state(|image| world.write_image(image));
        ledger
    }

    /// Goes on from another frame.
    pub(crate) fn restore(&mut self, checkpoint: Checkpoint) {
        self.checkpoint = checkpoint;
        // The next image is compared with this one. A game without any state has the same hash anyway.
        self.image.clear();
    }

    pub(crate) fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    /// The size of the last image that was hashed here.
    pub(crate) fn image_bytes(&self) -> usize {
        self.image.len()
    }

    /// Confirms the next frame. `write_image` appends the state that these inputs led to.
    pub(crate) fn confirm(
        &mut self,
        inputs: &[Input],
        records: &[MatchRecord],
        write_image: impl FnOnce(&mut Vec<u8>),
    ) {
        self.fold_log(inputs, records);
        self.fold_state(write_image);
        self.checkpoint.frame = self.checkpoint.frame + 1;
    }

    /// Like [`confirm`](Self::confirm), for one who has the image, and `None` if that is the last frame's.
    pub(crate) fn confirm_known(
        &mut self,
        inputs: &[Input],
        records: &[MatchRecord],
        image: Option<&mut Vec<u8>>,
    ) {
        self.fold_log(inputs, records);
        if let Some(image) = image {
            let length = image.len();
            pad(image);
            self.checkpoint.hash = digest(image);
            image.truncate(length);
        }
        let Checkpoint { frame, hash, chains } = &mut self.checkpoint;
        (*frame, chains.state) = (*frame + 1, chains.state.link(*hash));
    }

    /// The room that an image of a world needs while it is hashed.
    pub(crate) fn room_for<G: Game>(world: &World<G>) -> usize {
        world.max_image_len().next_multiple_of(PAD_TO_BYTES)
    }

    fn fold_log(&mut self, inputs: &[Input], records: &[MatchRecord]) {
        let link = &mut self.link;
        link.clear();
        link.extend_from_slice(&self.checkpoint.chains.log.0);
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
        self.checkpoint.chains.log = digest(link);
    }

    fn fold_state(&mut self, write_image: impl FnOnce(&mut Vec<u8>)) {
        std::mem::swap(&mut self.image, &mut self.previous_image);
        self.image.clear();
        write_image(&mut self.image);
        pad(&mut self.image);
        // State holds deadlines and no frame number, so a match that waits keeps its image, and
        // comparing is many times cheaper than hashing.
        if self.image != self.previous_image {
            self.checkpoint.hash = digest(&self.image);
        }
        let Checkpoint { hash, chains, .. } = &mut self.checkpoint;
        chains.state = chains.state.link(*hash);
    }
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
