//! Keeps the [tree hash](super::tree) up to date, by hashing only the pages that changed.

use super::Hash;
use super::batch::Batch;
use super::tree::{Digest, FAN_IN, MAX_TOP, root};
use crate::state::Page;
use crate::world::Snapshot;

/// The digests of the frame that was hashed last.
pub(super) struct PageTree {
    /// The leaves first. The levels above the top are empty.
    levels: Vec<Level>,
}

#[derive(Default)]
struct Level {
    digests: Vec<Digest>,
    /// For each page of the digests, whether one of them is new.
    is_stale: Vec<bool>,
    /// The first place where digests were inserted or removed. All pages from there on are stale too.
    moved_from: Option<usize>,
}

impl PageTree {
    /// An empty tree with the memory for the largest state of these parts.
    pub(super) fn new(parts: &[Snapshot]) -> Self {
        let above = |&len: &usize| (len > MAX_TOP).then(|| len.div_ceil(FAN_IN));
        let level = |len: usize| Level {
            digests: Vec::with_capacity(len.next_multiple_of(FAN_IN)),
            is_stale: Vec::with_capacity(len.div_ceil(FAN_IN)),
            moved_from: None,
        };
        let lens = std::iter::successors(Some(Snapshot::max_pages(parts)), above);
        Self { levels: lens.map(level).collect() }
    }

    /// The hash of a frame, or `None` if it equals `before`. That must be the frame that was hashed last.
    /// Without it, everything is hashed.
    pub(super) fn update(
        &mut self,
        before: Option<&[Snapshot]>,
        after: &[Snapshot],
    ) -> Option<Hash> {
        if before.is_none() {
            self.levels.iter_mut().for_each(Level::clear);
        }
        self.update_leaves(before, after);
        let has_crashed = Snapshot::has_crashed(after);
        if !self.levels[0].has_changed() && before.map(Snapshot::has_crashed) == Some(has_crashed) {
            return None;
        }

        let mut top = 0;
        while self.levels[top].digests.len() > MAX_TOP {
            if top + 1 == self.levels.len() {
                self.levels.push(Level::default());
            }
            let [below, above] = self.levels.get_disjoint_mut([top, top + 1]).expect("both exist");
            below.hash_into(above);
            top += 1;
        }
        self.levels[top].mark_fresh();
        self.levels[top + 1..].iter_mut().for_each(Level::clear);
        Some(root(&self.levels[top].digests, self.levels[0].digests.len(), has_crashed))
    }

    fn update_leaves(&mut self, before: Option<&[Snapshot]>, after: &[Snapshot]) {
        let (level, mut batch, mut leaf) = (&mut self.levels[0], Batch::new(), 0);
        // A part that is an enum has other runs once it changes its variant.
        let runs = after.iter().chain(before.unwrap_or_default()).map(Snapshot::runs).max();
        for run in 0..runs.unwrap_or_default() {
            for (part, new) in after.iter().enumerate() {
                let (old, pages) = (before.map(|before| &before[part]), new.run(run));
                if !old.is_some_and(|old| old.shares_run(new, run)) {
                    level.update_run(leaf, old.map_or(&[], |old| old.run(run)), pages, &mut batch);
                }
                leaf += pages.len();
            }
        }
        batch.flush(&mut level.digests);
    }
}

impl Level {
    /// Takes the run whose leaves start at `first`, as it was and as it is.
    #[inline]
    fn update_run<'a>(
        &mut self,
        first: usize,
        old: &[Page],
        new: &'a [Page],
        batch: &mut Batch<'a>,
    ) {
        if old.len() != new.len() {
            self.shift(first + old.len(), first + new.len());
        }
        for (index, page) in new.iter().enumerate() {
            let is_new = old.get(index).is_none_or(|old| page.differs_from(old));
            self.is_stale[(first + index) / FAN_IN] |= is_new;
            batch.push_if(is_new, &page.0, first + index, &mut self.digests);
        }
    }

    /// Hashes the stale pages of this level into the next.
    fn hash_into(&mut self, above: &mut Self) {
        let (len, known) = (self.digests.len(), above.digests.len());
        if known != self.is_stale.len() {
            above.shift(known, self.is_stale.len());
        }
        // A level that was above the top is empty, and so all of it is new.
        let unmoved = self.moved_from.map_or(known, |index| known.min(index / FAN_IN));
        self.digests.resize(len.next_multiple_of(FAN_IN), Digest::default());
        let (pages, mut batch) = (self.digests.as_flattened().as_chunks().0, Batch::new());
        for (index, (page, &is_stale)) in pages.iter().zip(&self.is_stale).enumerate() {
            let is_new = is_stale | (index >= unmoved);
            above.is_stale[index / FAN_IN] |= is_new;
            batch.push_if(is_new, page, index, &mut above.digests);
        }
        batch.flush(&mut above.digests);
        self.digests.truncate(len);
        self.mark_fresh();
    }

    fn has_changed(&self) -> bool {
        self.moved_from.is_some() || self.is_stale.contains(&true)
    }

    /// Inserts or removes digests, so that those from `old_end` on start at `end`.
    fn shift(&mut self, old_end: usize, end: usize) {
        let kept = old_end.min(end);
        self.digests.splice(kept..old_end, std::iter::repeat_n(Digest::default(), end - kept));
        self.is_stale.resize(self.digests.len().div_ceil(FAN_IN), false);
        self.moved_from.get_or_insert(kept);
    }

    fn mark_fresh(&mut self) {
        self.is_stale.fill(false);
        self.moved_from = None;
    }

    fn clear(&mut self) {
        self.digests.clear();
        self.is_stale.clear();
        self.moved_from = None;
    }
}
