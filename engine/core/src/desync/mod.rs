//! Finds the frame, the field and the peer of a divergence. `docs/desync.md` is the manual.
//!
//! Peers that diverge each write a [`Report`]. [`explain()`] analyses reports by resimulating the
//! match, [`compare_replays`] compares two input logs, and a [`Synctest`] finds nondeterminism
//! without a second peer. Each gives a [`Divergence`].

mod compare;
mod corroboration;
mod divergence;
mod dump;
mod explain;
mod packed_size;
mod report;
mod report_v1;
mod resimulation;
mod synctest;
#[cfg(test)]
mod tests;

pub use compare::compare_replays;
pub use divergence::{Cause, Divergence, FieldDiff, LoggedCommand, Side, differences};
pub use dump::Build;
#[doc(hidden)]
pub use dump::{SignedDump, StateDump};
pub use explain::{ExplainError, Explanation, explain, explain_with_replays};
pub use packed_size::input_warnings;
pub use report::{Report, ReportError};
pub use synctest::Synctest;
