//! The tree hash of a state, by its definition. `docs/determinism.md` states it, and
//! [`PageTree`](super::page_tree::PageTree) keeps it up to date from frame to frame.

use super::{Hash, digest};
use crate::state::{self, PAGE_BYTES};
use crate::{Game, World};

/// The digests that fill a page.
pub(super) const FAN_IN: usize = PAGE_BYTES / size_of::<Digest>();
/// The root takes this many digests itself. With its other fields they fit in two blocks of blake3.
pub(super) const MAX_TOP: usize = 3;

pub(super) type Digest = [u8; 32];

pub(super) fn of<G: Game>(world: &World<G>) -> Hash {
    let runs_of = |part| {
        let mut runs = vec![Vec::new()];
        world.sections(part, &mut |_, section| {
            state::pack_count(section, world.revision(), &mut runs[0]);
            let is_pool = section.pool_capacity().is_some();
            let run = if is_pool { runs.push_mut(Vec::new()) } else { &mut runs[0] };
            state::pack_records(section, world.revision(), run);
        });
        runs
    };
    let parts: Vec<Vec<Vec<u8>>> = world.part_ids().map(runs_of).collect();
    // Like pools of all parts lie side by side, so that those which seldom change share their nodes.
    let most_runs = parts.iter().map(Vec::len).max().unwrap_or_default();
    let runs =
        (0..most_runs).flat_map(|index| parts.iter().filter_map(move |runs| runs.get(index)));
    let mut level: Vec<_> = runs.flat_map(|run| run.chunks(PAGE_BYTES)).map(page_digest).collect();
    let leaves = level.len();
    while level.len() > MAX_TOP {
        level = level.as_flattened().chunks(PAGE_BYTES).map(page_digest).collect();
    }
    root(&level, leaves, world.crash().is_some())
}

fn page_digest(page: &[u8]) -> Digest {
    let mut padded = [0; PAGE_BYTES];
    padded[..page.len()].copy_from_slice(page);
    digest(&padded).0
}

/// The number of leaves fixes the tree's shape, so no page can pass for a node or a node for a page.
pub(super) fn root(top: &[Digest], leaves: usize, has_crashed: bool) -> Hash {
    const FIELDS_BYTES: usize = 5;
    let (mut input, top) = ([0; FIELDS_BYTES + MAX_TOP * size_of::<Digest>()], top.as_flattened());
    input[..4].copy_from_slice(&(leaves as u32).to_le_bytes());
    input[4] = has_crashed.into();
    input[FIELDS_BYTES..][..top.len()].copy_from_slice(top);
    digest(&input[..FIELDS_BYTES + top.len()])
}
