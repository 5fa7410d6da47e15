//! Tells whether a pool has changed without reading its records.

/// Names one content of one pool. Two equal stamps from one world stand for equal records.
///
/// A pool loses its stamp whenever it hands out mutable access, so no change can go unnoticed. The
/// stamp moves with the records, so it stays true if a game swaps or replaces whole pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    /// The records may have changed since they were last saved.
    pub(crate) const NONE: Self = Self(0);
}

/// Issues the stamps of one world. Each is issued once, also across rollbacks.
#[derive(Default)]
pub(crate) struct Stamper(u64);

impl Stamper {
    #[inline]
    pub(crate) fn issue(&mut self) -> Stamp {
        self.0 += 1;
        Stamp(self.0)
    }
}
