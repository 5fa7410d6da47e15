//! Hashes each confirmed frame, and extends both chains with it.

use super::{Chains, Checkpoint, Hash, PAD_TO_BYTES, digest, pad};
use crate::{Frame, Game, Input, MatchRecord, Setup, World};

/// Hashes confirmed frames in order.
pub(crate) struct FrameHasher {
    checkpoint: Checkpoint,
    image: Vec<u8>,
    previous_image: Vec<u8>,
    link: Vec<u8>,
}

impl FrameHasher {
    pub(crate) fn start<G: Game>(setup: &Setup, world: &World<G>) -> Self {
        let chains = Chains { log: Hash::of(setup), state: Hash::default() };
        let capacity = Self::buffer_capacity(world);
        let mut hasher = Self {
            checkpoint: Checkpoint { frame: Frame(0), hash: digest(&[]), chains },
            image: Vec::with_capacity(capacity),
            previous_image: Vec::with_capacity(capacity),
            link: Vec::with_capacity(512),
        };
        hasher.fold_state(|image| world.write_image(image));
        hasher
    }

    /// Continues from another checkpoint.
    pub(crate) fn restore(&mut self, checkpoint: Checkpoint) {
        self.checkpoint = checkpoint;
        // The next image must not be taken for unchanged, so forget the last one. An empty image
        // does compare equal, but a game without state has only one hash anyway.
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

    /// Confirms the next frame from its packed image. Pass `None` if the state did not change.
    pub(crate) fn confirm_packed(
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
        *frame = *frame + 1;
        chains.state = chains.state.link(*hash);
    }

    /// The buffer size that a world's largest image needs, including the padding.
    pub(crate) fn buffer_capacity<G: Game>(world: &World<G>) -> usize {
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
        // The state holds deadlines and no frame number, so an idle match keeps the same image.
        // Comparing it is many times cheaper than hashing it.
        if self.image != self.previous_image {
            self.checkpoint.hash = digest(&self.image);
        }
        let Checkpoint { hash, chains, .. } = &mut self.checkpoint;
        chains.state = chains.state.link(*hash);
    }
}
