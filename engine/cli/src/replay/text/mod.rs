//! A replay as text that people edit. `docs/desync.md` describes it.

mod build;
mod dump;
mod script;

pub(crate) use build::build;
pub(crate) use dump::dump;
pub(crate) use script::Script;

/// The newest version of the text. Format 2 differs from format 1 only in the match's hash.
const FORMAT_VERSION: u32 = 2;

/// The largest text that is read. Two hours of eight sticks at 60 Hz take a quarter of it.
pub(super) const MAX_BYTES: usize = 1 << 30;
