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

pub(crate) const COUNT_BYTES: usize = size_of::<u32>();

/// Where packed bytes go.
pub(crate) trait Sink {
    fn put(&mut self, bytes: &[u8]);
}

impl Sink for Vec<u8> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

/// Whether the image has a count for the section: it is a pool, with a field that `revision` has.
#[inline]
fn has_count(section: &(impl Section + ?Sized), revision: u16) -> bool {
    if section.pool_capacity().is_none() {
        return false;
    }
    let mut has_field = section.newest_revision() <= revision;
    if !has_field {
        section.shape().leaves(revision, 0, &mut |_, _| has_field = true);
    }
    has_field
}

#[inline]
pub(crate) fn pack(section: &(impl Section + ?Sized), revision: u16, image: &mut impl Sink) {
    pack_count(section, revision, image);
    pack_records(section, revision, image);
}

#[inline]
pub(crate) fn pack_count(section: &(impl Section + ?Sized), revision: u16, image: &mut impl Sink) {
    if has_count(section, revision) {
        image.put(&(section.records() as u32).to_le_bytes());
    }
}

#[inline]
pub(crate) fn pack_records(
    section: &(impl Section + ?Sized),
    revision: u16,
    image: &mut impl Sink,
) {
    if section.newest_revision() <= revision {
        image.put(section.bytes());
    } else {
        let all = Shape::Array(section.shape(), section.records());
        pack_older(&all, section.bytes(), revision, image);
    }
}

fn pack_older(shape: &Shape, bytes: &[u8], revision: u16, image: &mut impl Sink) {
    shape.leaves(revision, 0, &mut |_, range| image.put(&bytes[range]));
}

/// Reads one section from the front of `image`.
#[inline]
pub(crate) fn unpack(
    section: &mut impl Section,
    revision: u16,
    image: &mut &[u8],
) -> Result<(), ImageError> {
    let count = unpack_count(section, revision, image)?;
    unpack_records(section, count, revision, image)
}

/// Reads the number of a section's records from the front of `image`.
#[inline]
pub(crate) fn unpack_count(
    section: &impl Section,
    revision: u16,
    image: &mut &[u8],
) -> Result<usize, ImageError> {
    let Some(capacity) = section.pool_capacity() else { return Ok(1) };
    let mut count = [0; COUNT_BYTES];
    if has_count(section, revision) {
        take(image, &mut count)?;
    }
    let records = u32::from_le_bytes(count) as usize;
    if records > capacity { Err(ImageError::Overfull { records, capacity }) } else { Ok(records) }
}

#[inline]
pub(crate) fn unpack_records(
    section: &mut impl Section,
    count: usize,
    revision: u16,
    image: &mut &[u8],
) -> Result<(), ImageError> {
    if section.newest_revision() <= revision {
        return take(image, section.overwrite(count));
    }
    unpack_older(&Shape::Array(section.shape(), count), section.overwrite(count), revision, image)
}

fn unpack_older(
    shape: &Shape,
    bytes: &mut [u8],
    revision: u16,
    image: &mut &[u8],
) -> Result<(), ImageError> {
    bytes.fill(0);
    let mut result = Ok(());
    shape.leaves(revision, 0, &mut |_, range| {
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
