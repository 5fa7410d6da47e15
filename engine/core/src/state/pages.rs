//! Bytes that are kept in whole pages, ready to be compared and hashed.

use bytemuck::{Pod, Zeroable};

use super::Sink;

/// A smaller page has less that is hashed again without having changed, and makes the tree taller.
pub(crate) const PAGE_BYTES: usize = 256;

/// It starts on a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Page(pub(crate) [u8; PAGE_BYTES]);

impl Page {
    pub(crate) const ZERO: Self = Self([0; PAGE_BYTES]);

    /// It reads both pages whole, in SIMD registers. `memcmp` branches on the way, and is mispredicted.
    #[inline]
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        const LANES: usize = 16;
        let mut bits = [0; LANES];
        for (a, b) in self.0.as_chunks::<LANES>().0.iter().zip(other.0.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                bits[lane] |= a[lane] ^ b[lane];
            }
        }
        bits != [0; LANES]
    }
}

/// Runs of bytes in one buffer. Each starts on a page, and zeros fill its last.
pub(crate) struct Pages(Vec<Page>);

/// Where a run is in its [`Pages`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    first_page: usize,
    bytes: usize,
}

impl Run {
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.bytes
    }

    #[inline]
    pub(crate) fn page_count(self) -> usize {
        self.bytes.div_ceil(PAGE_BYTES)
    }

    /// Whether it starts where `previous` ends.
    #[inline]
    pub(crate) fn follows(self, previous: Self) -> bool {
        self.first_page == previous.first_page + previous.page_count()
    }
}

impl Pages {
    pub(crate) fn with_capacity(pages: usize) -> Self {
        Self(Vec::with_capacity(pages))
    }

    pub(crate) fn capacity(&self) -> usize {
        self.0.capacity()
    }

    #[inline]
    pub(crate) fn pages(&self, run: Run) -> &[Page] {
        &self.0[run.first_page..][..run.page_count()]
    }

    #[inline]
    pub(crate) fn bytes(&self, run: Run) -> &[u8] {
        &bytemuck::cast_slice(&self.0[run.first_page..])[..run.bytes]
    }

    /// Writes a run of at most `max_bytes` anew, so that it follows `previous`. That overwrites whatever
    /// is there.
    #[inline(always)]
    pub(crate) fn rewrite(
        &mut self,
        run: &mut Run,
        (previous, max_bytes): (Run, usize),
        write: impl FnOnce(&mut Writer<'_>),
    ) {
        let first_page = previous.first_page + previous.page_count();
        let pages = first_page..first_page + max_bytes.div_ceil(PAGE_BYTES);
        if pages.end > self.0.len() {
            self.grow(pages.end);
        }
        let mut writer = Writer { room: bytemuck::cast_slice_mut(&mut self.0[pages]), len: 0 };
        write(&mut writer);
        // A run that keeps its place and its length keeps the zeros after it too.
        let Writer { room, len: bytes } = writer;
        if (run.first_page, run.bytes) != (first_page, bytes) {
            *run = Run { first_page, bytes };
            room[bytes..bytes.next_multiple_of(PAGE_BYTES)].fill(0);
        }
    }

    #[cold]
    fn grow(&mut self, pages: usize) {
        self.0.resize(pages, Page::ZERO);
    }
}

pub(crate) struct Writer<'a> {
    room: &'a mut [u8],
    len: usize,
}

impl Writer<'_> {
    /// The bytes of the run so far.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }
}

impl Sink for Writer<'_> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        let end = self.len + bytes.len();
        self.room[self.len..end].copy_from_slice(bytes);
        self.len = end;
    }
}
