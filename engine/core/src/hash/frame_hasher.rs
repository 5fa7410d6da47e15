//! Hashes each confirmed frame, and extends both chains with it.

use super::page_tree::PageTree;
use super::{Chains, Checkpoint, Hash, StateHash, flat};
use crate::state::PAGE_BYTES;
use crate::world::Snapshot;
use crate::{Frame, Input, MatchRecord, Setup};

/// Hashes confirmed frames in order. A frame is given as a snapshot of each part.
pub(crate) struct FrameHasher {
    checkpoint: Checkpoint,
    method: Method,
    /// Whether the checkpoint's frame was hashed here, so that the next can be compared with it.
    is_primed: bool,
    link: Vec<u8>,
}

enum Method {
    /// With the buffer in which the image is assembled.
    Flat(Vec<u8>),
    Tree(PageTree),
}

impl FrameHasher {
    pub(crate) fn start(setup: &Setup, parts: &[Snapshot]) -> Self {
        let method = match setup.state_hash {
            StateHash::Flat => {
                // A crash adds a byte to the image.
                let largest = Snapshot::max_pages(parts) * PAGE_BYTES + 1;
                Method::Flat(Vec::with_capacity(flat::padded_len(largest)))
            }
            StateHash::Tree => Method::Tree(PageTree::new(parts)),
        };
        let chains = Chains { log: Hash::of(setup), state: Hash::default() };
        let mut hasher = Self {
            checkpoint: Checkpoint { frame: Frame(0), hash: Hash::default(), chains },
            method,
            is_primed: false,
            link: Vec::with_capacity(512),
        };
        let hash = hasher.hash([parts; 2]);
        hasher.checkpoint.hash = hash;
        hasher.checkpoint.chains.state = chains.state.link(hash);
        hasher
    }

    /// Continues from another checkpoint.
    pub(crate) fn restore(&mut self, checkpoint: Checkpoint) {
        self.checkpoint = checkpoint;
        self.is_primed = false;
    }

    #[inline]
    pub(crate) fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    /// Confirms the next frame. These inputs led from the first of `frames`, which is the checkpoint's,
    /// to the second.
    pub(crate) fn confirm(
        &mut self,
        inputs: &[Input],
        records: &[MatchRecord],
        frames: [&[Snapshot]; 2],
    ) {
        let hash = self.hash(frames);
        self.checkpoint.advance(inputs, records, hash, &mut self.link);
    }

    /// The most bytes that hashing a frame may take.
    pub(crate) fn hashed_bytes(parts: &[Snapshot]) -> usize {
        flat::padded_len(Snapshot::image_len(parts))
    }

    /// The state holds deadlines and no frame number, so an idle match keeps its hash.
    fn hash(&mut self, [before, after]: [&[Snapshot]; 2]) -> Hash {
        let before = std::mem::replace(&mut self.is_primed, true).then_some(before);
        let is_same = |before: &[Snapshot]| before.iter().zip(after).all(|(a, b)| a.equals(b));
        match &mut self.method {
            Method::Flat(_) if before.is_some_and(is_same) => self.checkpoint.hash,
            Method::Flat(image) => {
                Snapshot::write_image(after, image);
                flat::of(image)
            }
            Method::Tree(tree) => tree.update(before, after).unwrap_or(self.checkpoint.hash),
        }
    }
}
