//! Whether this machine plays a replay as it was recorded.

use gemlock_core::replay::{Mismatch, Replay, Tail};
use gemlock_core::{Ending, Frame};

/// The first frame from `frame` on whose chains the replay holds, or else its last.
pub(super) fn next_check(replay: &Replay, frame: Frame) -> Frame {
    let mut log = replay.log();
    while let Some(entry) = log.next_entry() {
        if entry.check.is_some() && entry.frame + 1 >= frame {
            return entry.frame + 1;
        }
    }
    replay.frames()
}

/// The frame by which this machine has diverged from the recording. `None` for a mismatch that every machine
/// would find: altered inputs, a false signature, or a panic that the match itself ended on.
pub(super) fn diverged_by(replay: &Replay, mismatch: Mismatch) -> Option<Frame> {
    let ended_well =
        matches!(replay.tail(), Tail::Complete(footer) if footer.outcome.ending != Ending::Crashed);
    match mismatch {
        Mismatch::State { bad: frame, .. } | Mismatch::PastTheEnd(frame) => Some(frame),
        Mismatch::Crash(frame) if frame < replay.frames() || ended_well => Some(frame),
        Mismatch::Footer | Mismatch::Outcome => Some(replay.frames()),
        _ => None,
    }
}

/// The warning to print first, if the mismatch means that this machine may be the faulty one.
pub(super) fn warning(replay: &Replay, mismatch: Option<Mismatch>) -> Option<String> {
    let mismatch = mismatch.filter(|&mismatch| diverged_by(replay, mismatch).is_some())?;
    Some(format!(
        "This machine may be the faulty one: it does not play the match as it was recorded ({mismatch})."
    ))
}
