//! Tiny games for testing the engine.

mod faulty;
mod tally;

pub use faulty::{Faulty, Purse};
pub use tally::{Added, SharedTally, Sheet, SplitTally, Tally, TallyRules};
