//! Hashes many pages at once, one in each SIMD lane.
//!
//! `blake3::hash` uses SIMD only across the 1 KiB chunks of one input, so it would hash pages one block
//! at a time, at an eighth of the speed. The crate's kernel for many inputs is public but not
//! documented. So the workspace allows only one minor version, and a test compares the two.

use blake3::IncrementCounter;
use blake3::platform::Platform;

use super::tree::Digest;
use crate::state::{PAGE_BYTES, Page};

/// The most lanes of any platform.
const LANES: usize = 16;
/// The fewest lanes of any SIMD kernel.
const MIN_LANES: usize = 4;

/// From the BLAKE3 specification: the key of a plain hash, the flag of a chunk's first block, and
/// those of the last block of an input that has one chunk.
const IV: [u32; 8] = [
    0x6a09_e667,
    0xbb67_ae85,
    0x3c6e_f372,
    0xa54f_f53a,
    0x510e_527f,
    0x9b05_688c,
    0x1f83_d9ab,
    0x5be0_cd19,
];
const CHUNK_START: u8 = 1;
const CHUNK_END_AND_ROOT: u8 = 2 | 8;

/// Pages that wait to be hashed, each with the index that its digest goes to.
pub(super) struct Batch<'a> {
    pages: [&'a [u8; PAGE_BYTES]; LANES],
    targets: [usize; LANES],
    len: usize,
}

impl<'a> Batch<'a> {
    #[inline]
    pub(super) fn new() -> Self {
        Self { pages: [&Page::ZERO.0; LANES], targets: [0; LANES], len: 0 }
    }

    /// If the page `is_new`, makes `digests[target]` its hash by the next [`flush`](Self::flush). It
    /// does not branch on that, which would be mispredicted.
    #[inline]
    pub(super) fn push_if(
        &mut self,
        is_new: bool,
        page: &'a [u8; PAGE_BYTES],
        target: usize,
        digests: &mut [Digest],
    ) {
        self.pages[self.len] = page;
        self.targets[self.len] = target;
        self.len += usize::from(is_new);
        if self.len == LANES {
            self.flush(digests);
        }
    }

    pub(super) fn flush(&mut self, digests: &mut [Digest]) {
        let (len, platform) = (std::mem::take(&mut self.len), Platform::detect());
        if len == 0 {
            return;
        }
        // Pages that fill no kernel would be hashed one after another. Idle lanes cost less.
        let fills_up = len % MIN_LANES > 1 && platform.simd_degree() >= MIN_LANES;
        let lanes = if fills_up { len.next_multiple_of(MIN_LANES) } else { len };
        let mut output = [Digest::default(); LANES];
        platform.hash_many(
            &self.pages[..lanes],
            &IV,
            0,
            IncrementCounter::No,
            0,
            CHUNK_START,
            CHUNK_END_AND_ROOT,
            output.as_flattened_mut(),
        );
        for (&target, digest) in self.targets[..len].iter().zip(&output) {
            digests[target] = *digest;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_pages_get_the_digests_that_blake3_gives_each() {
        let bytes: Vec<u8> = (0..40 * PAGE_BYTES).map(|index| (index % 251) as u8).collect();
        for count in 0..=40 {
            let (pages, mut batch) = (&bytes.as_chunks().0[..count], Batch::new());
            let mut digests = vec![Digest::default(); count];
            for (index, page) in pages.iter().enumerate() {
                batch.push_if(true, page, index, &mut digests);
                batch.push_if(false, &Page::ZERO.0, index, &mut digests);
            }
            batch.flush(&mut digests);
            let expected = pages.iter().map(|page| *blake3::hash(page).as_bytes());
            assert_eq!(digests, expected.collect::<Vec<_>>());
        }
    }
}
