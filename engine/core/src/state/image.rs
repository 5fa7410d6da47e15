//! Packs a section into the state image and back.
//!
//! A single record is packed as its bytes. A pool is a 32-bit count, then its live records. Fields
//! that are newer than the match's rules revision are left out. So is a pool whose records have
//! only such fields.

use super::{Section, Shape};

/// Why bytes are not the image of a state of this match.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// The image ends in the middle of a section.
    #[error("the state image ends too early")]
    TooShort,
    /// The image has this many bytes after its last section.
    #[error("the state image has {0} bytes too many")]
    TooLong(usize),
    /// A pool claims more records than the setup allows.
    #[error("the state image has {records} records in a pool that holds {capacity}")]
    Overfull {
        /// The number of records that the image claims.
        records: usize,
        /// The pool's capacity.
        capacity: usize,
    },
    /// The image does not have its checkpoint's hash.
    #[error("the state image has another hash than its frame")]
    OtherHash,
    /// The image is well formed, but no play could lead to it.
    #[error("the state image is impossible: {0}")]
    Impossible(String),
}

const COUNT_BYTES: usize = size_of::<u32>();

pub(crate) fn max_packed_len(section: &dyn Section) -> usize {
    COUNT_BYTES + section.shape().size() * section.pool_capacity().unwrap_or(1)
}

/// Whether every field of the section was added after `revision`.
#[inline]
fn is_newer_than_revision(section: &dyn Section, revision: u16) -> bool {
    let mut is_newer_than_revision = section.newest_revision() > revision;
    if is_newer_than_revision {
        section.shape().leaves(revision, 0, &mut |_, _| is_newer_than_revision = false);
    }
    is_newer_than_revision
}

#[inline]
pub(crate) fn pack(section: &dyn Section, revision: u16, image: &mut Vec<u8>) {
    if section.pool_capacity().is_some() && !is_newer_than_revision(section, revision) {
        image.extend_from_slice(&(section.records() as u32).to_le_bytes());
    }
    let bytes = section.bytes();
    if section.newest_revision() <= revision {
        image.extend_from_slice(bytes);
    } else {
        let all = Shape::Array(section.shape(), section.records());
        all.leaves(revision, 0, &mut |_, range| image.extend_from_slice(&bytes[range]));
    }
}

/// Reads one section from the front of `image`.
#[inline]
pub(crate) fn unpack(
    section: &mut dyn Section,
    revision: u16,
    image: &mut &[u8],
) -> Result<(), ImageError> {
    let mut records = 1;
    if let Some(capacity) = section.pool_capacity() {
        let mut count = [0; COUNT_BYTES];
        if !is_newer_than_revision(section, revision) {
            take(image, &mut count)?;
        }
        records = u32::from_le_bytes(count) as usize;
        if records > capacity {
            return Err(ImageError::Overfull { records, capacity });
        }
    }
    if section.newest_revision() <= revision {
        return take(image, section.overwrite(records));
    }
    let all = Shape::Array(section.shape(), records);
    let bytes = section.overwrite(records);
    bytes.fill(0);
    let mut result = Ok(());
    all.leaves(revision, 0, &mut |_, range| {
        if let Err(error) = take(image, &mut bytes[range]) {
            result = Err(error);
        }
    });
    result
}

#[inline]
fn take(image: &mut &[u8], target: &mut [u8]) -> Result<(), ImageError> {
    target.copy_from_slice(image.split_off(..target.len()).ok_or(ImageError::TooShort)?);
    Ok(())
}
