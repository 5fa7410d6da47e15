//! The framing of everything after the header: a checked length, a body and its checksum.

use serde::{Deserialize, Serialize};

use super::chunk::Chunk;
use super::{Charter, Footer};
use crate::{Peer, Signature};

pub(super) const MAX_BODY_BYTES: usize = u16::MAX as usize;
pub(super) const CHECKSUM_BYTES: usize = 4;

#[derive(Serialize, Deserialize)]
pub(super) enum Block<'a> {
    #[serde(borrow)]
    Chunk(Chunk<'a>),
    Footer(Footer),
    Charter(Charter),
    Signatures(Vec<(Peer, Signature)>),
}

pub(super) enum BlockError {
    /// The file ends inside the block, or where it would start.
    Cut,
    Damaged(&'static str),
}

/// The length has a check of its own, so that a damaged one is not taken for a file cut short.
fn length_check([low, high]: [u8; 2]) -> u8 {
    !(low ^ high)
}

impl<'a> Block<'a> {
    /// Encodes the block with its framing. `None` if the body is too long.
    pub(super) fn to_bytes(&self) -> Option<Vec<u8>> {
        let body = postcard::to_stdvec(self).expect("postcard can write every field");
        let length = u16::try_from(body.len()).ok()?.to_le_bytes();
        let checksum = crc32fast::hash(&body).to_le_bytes();
        Some([&length[..], &[length_check(length)], &body, &checksum].concat())
    }

    /// Reads the block at the front of `file` and moves past it.
    pub(super) fn take(file: &mut &'a [u8]) -> Result<Self, BlockError> {
        let (&[low, high, check], mut rest) = file.split_first_chunk().ok_or(BlockError::Cut)?;
        if check != length_check([low, high]) {
            // After a power cut, some file systems leave zeros where the last writes should be.
            let unwritten = file.iter().all(|&byte| byte == 0);
            return Err(if unwritten {
                BlockError::Cut
            } else {
                BlockError::Damaged("a bad length")
            });
        }
        let length = usize::from(u16::from_le_bytes([low, high]));
        let body = rest.split_off(..length).ok_or(BlockError::Cut)?;
        let checksum = rest.split_off(..CHECKSUM_BYTES).ok_or(BlockError::Cut)?;
        if crc32fast::hash(body).to_le_bytes() != checksum {
            return Err(BlockError::Damaged("a checksum that does not match"));
        }
        let Ok((block, [])) = postcard::take_from_bytes(body) else {
            return Err(BlockError::Damaged("a block that is malformed, or of a newer version"));
        };
        *file = rest;
        Ok(block)
    }
}
