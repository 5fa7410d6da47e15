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

    /// Writes a run anew, so that it follows `previous`. That overwrites whatever is there.
    #[inline]
    pub(crate) fn rewrite(
        &mut self,
        run: &mut Run,
        previous: Run,
        write: impl FnOnce(&mut Writer<'_>),
    ) {
        let first_page = previous.first_page + previous.page_count();
        let start = first_page * PAGE_BYTES;
        let mut writer = Writer { pages: &mut self.0, start, end: start };
        write(&mut writer);
        let (end, bytes) = (writer.end, writer.len());
        // A run that keeps its place and its length keeps the zeros after it too.
        if (run.first_page, run.bytes) != (first_page, bytes) {
            *run = Run { first_page, bytes };
            bytemuck::cast_slice_mut::<_, u8>(&mut self.0)[end..end.next_multiple_of(PAGE_BYTES)]
                .fill(0);
        }
    }
}

pub(crate) struct Writer<'a> {
    pages: &'a mut Vec<Page>,
    start: usize,
    /// Where the next byte goes.
    end: usize,
}

impl Writer<'_> {
    /// The bytes of the run so far.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.end - self.start
    }
}

#[cold]
fn grow(pages: &mut Vec<Page>, bytes: usize) {
    pages.resize(bytes.div_ceil(PAGE_BYTES), Page::ZERO);
}

impl Sink for Writer<'_> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        let range = self.end..self.end + bytes.len();
        self.end = range.end;
        if range.end > size_of_val(&self.pages[..]) {
            grow(self.pages, range.end);
        }
        bytemuck::cast_slice_mut(self.pages)[range].copy_from_slice(bytes);
    }
}
