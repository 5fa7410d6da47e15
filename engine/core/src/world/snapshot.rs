//! A saved copy of one part, which is brought up to date by copying only the pools that changed.

use std::sync::Arc;

use super::{World, crash};
use crate::state::{self, PAGE_BYTES, Page, Pages, Run, Stamper, Writer};
use crate::{Crash, Game, PartId, Section, Stamp, Visitor, VisitorMut};

/// One part at one frame: the records of each pool, and then the head. That is the rest of the part's
/// image, which is its single records and the counts of its pools.
///
/// A snapshot must only be used with the world that made it, since that issues its stamps.
pub(crate) struct Snapshot {
    /// All is in one buffer, so that the processor can read ahead.
    pages: Pages,
    pools: Vec<SavedPool>,
    head: Run,
    crash: Option<Arc<Crash>>,
}

#[derive(Clone, Copy, Default)]
struct SavedPool {
    stamp: Stamp,
    records: Run,
    /// How many bytes of the head come before these records in the image.
    offset: usize,
}

impl Snapshot {
    /// The number of its runs: the head, and one for each pool.
    #[inline]
    pub(crate) fn runs(&self) -> usize {
        1 + self.pools.len()
    }

    /// The pages of a run. One that it lacks has none.
    #[inline]
    pub(crate) fn run(&self, run: usize) -> &[Page] {
        let pool = || self.pool(run).map_or_else(Run::default, |pool| pool.records);
        self.pages.pages(if run == 0 { self.head } else { pool() })
    }

    /// Whether the stamps show that a run is the same in both. Without that, it still may be.
    #[inline]
    pub(crate) fn shares_run(&self, other: &Self, run: usize) -> bool {
        self.pool(run).zip(other.pool(run)).is_some_and(|(ours, theirs)| ours.stamp == theirs.stamp)
    }

    #[inline]
    fn pool(&self, run: usize) -> Option<&SavedPool> {
        self.pools.get(run.checked_sub(1)?)
    }

    /// The most pages that a frame can have.
    pub(crate) fn max_pages(parts: &[Self]) -> usize {
        parts.iter().map(|part| part.pages.capacity()).sum()
    }

    /// Whether both hold the same state.
    pub(crate) fn equals(&self, other: &Self) -> bool {
        let is_same = |ours, theirs| self.pages.bytes(ours) == other.pages.bytes(theirs);
        let has_same_records = |(ours, theirs): (&SavedPool, &SavedPool)| {
            ours.stamp == theirs.stamp || is_same(ours.records, theirs.records)
        };
        is_same(self.head, other.head)
            && self.crash == other.crash
            && self.pools.len() == other.pools.len()
            && self.pools.iter().zip(&other.pools).all(has_same_records)
    }

    /// Whether any of a frame's parts has crashed.
    #[inline]
    pub(crate) fn has_crashed(parts: &[Self]) -> bool {
        parts.iter().any(|part| part.crash.is_some())
    }

    /// The size of a frame's image.
    pub(crate) fn image_len(parts: &[Self]) -> usize {
        let pooled = |part: &Self| part.pools.iter().map(|pool| pool.records.len()).sum::<usize>();
        parts.iter().map(|part| part.head.len() + pooled(part)).sum::<usize>()
            + usize::from(Self::has_crashed(parts))
    }

    /// Replaces the contents of `image` with a frame's image.
    pub(crate) fn write_image(parts: &[Self], image: &mut Vec<u8>) {
        image.clear();
        for Self { pages, pools, head, .. } in parts {
            let (head, mut written) = (pages.bytes(*head), 0);
            for &SavedPool { records, offset, .. } in pools {
                image.extend_from_slice(&head[written..offset]);
                image.extend_from_slice(pages.bytes(records));
                written = offset;
            }
            image.extend_from_slice(&head[written..]);
        }
        image.extend(Self::has_crashed(parts).then_some(crash::MARK));
    }
}

impl<G: Game> World<G> {
    /// A snapshot of each part, with the memory for any later state of it.
    pub(crate) fn snapshots(&mut self) -> Vec<Snapshot> {
        let snapshot = |part| {
            let (mut head_bytes, mut pool_pages) = (0, 0);
            self.sections(part, &mut |_, section| match section.pool_capacity() {
                Some(capacity) => {
                    head_bytes += state::COUNT_BYTES;
                    pool_pages += (capacity * section.shape().size()).div_ceil(PAGE_BYTES);
                }
                None => head_bytes += section.shape().size(),
            });
            let pages = Pages::with_capacity(pool_pages + head_bytes.div_ceil(PAGE_BYTES));
            Snapshot { pages, pools: Vec::new(), head: Run::default(), crash: None }
        };
        let mut snapshots: Vec<_> = self.part_ids().map(snapshot).collect();
        self.save_all(&mut snapshots);
        snapshots
    }

    pub(crate) fn save_all(&mut self, snapshots: &mut [Snapshot]) {
        for (part, snapshot) in self.part_ids().zip(snapshots) {
            self.save(part, snapshot);
        }
    }

    /// Overwrites a snapshot of a part with its present state.
    pub(crate) fn save(&mut self, part: PartId, snapshot: &mut Snapshot) {
        let (stamper, revision) = (std::mem::take(&mut self.stamper), self.revision);
        let mut saver = PoolSaver {
            snapshot,
            count: 0,
            last: Run::default(),
            head_bytes: 0,
            stamper,
            revision,
        };
        self.visit_mut(part, &mut saver);
        let PoolSaver { count, last, head_bytes, stamper, .. } = saver;
        self.stamper = stamper;

        let Snapshot { pages, pools, head, crash } = snapshot;
        pools.truncate(count);
        pages.rewrite(head, (last, head_bytes), |writer| {
            self.visit(part, &mut HeadSaver { writer, pools: pools.iter_mut(), revision });
        });
        crash.clone_from(self.crash_of(part));
    }

    /// Takes a part back to a snapshot.
    pub(crate) fn restore(&mut self, part: PartId, snapshot: &Snapshot) {
        let (head, pools) = (snapshot.pages.bytes(snapshot.head), snapshot.pools.iter());
        let (pages, revision) = (&snapshot.pages, self.revision);
        self.visit_mut(part, &mut Restorer { head, pools, pages, revision });
        self.set_crash(part, snapshot.crash.clone());
    }
}

/// Copies the pools that a snapshot does not already hold in their place.
struct PoolSaver<'a> {
    snapshot: &'a mut Snapshot,
    /// The number of pools so far, and the last one's records.
    count: usize,
    last: Run,
    /// The most that the sections so far add to the head.
    head_bytes: usize,
    stamper: Stamper,
    revision: u16,
}

impl VisitorMut for PoolSaver<'_> {
    #[inline(always)]
    fn visit<S: Section>(&mut self, section: &mut S) {
        let bytes = section.bytes().len();
        let Some(stamp) = section.stamp_mut() else { return self.head_bytes += bytes };
        self.head_bytes += state::COUNT_BYTES;
        if *stamp == Stamp::NONE {
            *stamp = self.stamper.issue();
        }
        let (stamp, Snapshot { pages, pools, .. }) = (*stamp, &mut *self.snapshot);
        if self.count == pools.len() {
            pools.push(SavedPool::default());
        }
        let saved = &mut pools[self.count];
        if saved.stamp != stamp || !saved.records.follows(self.last) {
            saved.stamp = stamp;
            pages.rewrite(&mut saved.records, (self.last, bytes), |writer| {
                state::pack_records(section, self.revision, writer)
            });
        }
        self.count += 1;
        self.last = saved.records;
    }
}

struct HeadSaver<'a, 'pages> {
    writer: &'a mut Writer<'pages>,
    pools: std::slice::IterMut<'a, SavedPool>,
    revision: u16,
}

impl Visitor for HeadSaver<'_, '_> {
    #[inline(always)]
    fn visit<S: Section>(&mut self, _: Option<&'static str>, section: &S) {
        if section.pool_capacity().is_none() {
            return state::pack_records(section, self.revision, self.writer);
        }
        state::pack_count(section, self.revision, self.writer);
        self.pools.next().expect("each pool was saved").offset = self.writer.len();
    }
}

struct Restorer<'a> {
    head: &'a [u8],
    pools: std::slice::Iter<'a, SavedPool>,
    pages: &'a Pages,
    revision: u16,
}

impl VisitorMut for Restorer<'_> {
    #[inline(always)]
    fn visit<S: Section>(&mut self, section: &mut S) {
        const SAVED: &str = "the snapshot is of this part";
        let Some(&mut stamp) = section.stamp_mut() else {
            return state::unpack(section, self.revision, &mut self.head).expect(SAVED);
        };
        let count = state::unpack_count(section, self.revision, &mut self.head).expect(SAVED);
        let saved = self.pools.next().expect(SAVED);
        if stamp != saved.stamp {
            state::unpack_records(
                section,
                count,
                self.revision,
                &mut self.pages.bytes(saved.records),
            )
            .expect(SAVED);
            *section.stamp_mut().expect("it is a pool") = saved.stamp;
        }
    }
}
