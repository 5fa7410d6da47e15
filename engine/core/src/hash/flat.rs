//! The flat hash of a state, which matches from format 1 have: blake3 of the image, padded with zeros.

use super::{Hash, digest};

/// Images are padded to a multiple of this size. blake3 hashes whole groups of 1 KiB chunks in
/// parallel, but a partial group one block at a time: 15 KiB can take three times as long as 16.
const PAD_TO_BYTES: usize = 8 << 10;
/// An image up to this size is not padded: below two chunks there is nothing to gain.
const PAD_ABOVE_BYTES: usize = 2 << 10;

pub(super) fn padded_len(image_len: usize) -> usize {
    if image_len > PAD_ABOVE_BYTES { image_len.next_multiple_of(PAD_TO_BYTES) } else { image_len }
}

/// Pads an image, and hashes it.
pub(super) fn of(image: &mut Vec<u8>) -> Hash {
    image.resize(padded_len(image.len()), 0);
    digest(image)
}
