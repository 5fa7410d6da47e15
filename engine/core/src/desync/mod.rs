//! Finds the frame, the field and the peer of a divergence. `docs/desync.md` is the manual.
//!
//! Peers that part ways each write a [`Report`]. [`explain`] judges reports by playing the match
//! again, [`compare_replays`] shows what two input logs can, and a [`Synctest`] needs no second peer.
//! Each gives a [`Finding`].

mod finding;
mod judge;
mod logs;
mod proof;
mod rebuilt;
mod report;
mod synctest;
#[cfg(test)]
mod tests;

pub use finding::{Cause, Difference, Finding, Given, Side, differences};
pub use judge::{Explanation, JudgeError, explain, explain_with_replays};
pub use logs::compare_replays;
pub use report::{Build, Report, ReportError};
#[doc(hidden)]
pub use report::{Sworn, Testimony};
pub use synctest::Synctest;
