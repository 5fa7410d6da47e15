//! Resumes a match: its first frames become the start of a new one.

use serde::{Deserialize, Serialize};

use super::{Mismatch, Playback, Replay};
use crate::{
    Checkpoint, Cursor, Frame, Game, Input, InputLog, Key, MatchRecord, OverBudget, Setup,
    SetupError, Simulation, Work,
};

/// The inputs of a match up to a frame, from which a new match continues. The new match has its own
/// id and players, and so its own chains. Its replay holds these frames too, and verifies by
/// itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputPrefix {
    match_id: [u8; 16],
    keys: Vec<Option<Key>>,
    frames: Frame,
    /// The bytes of an [`InputLog`]. The old match's records are left out.
    log: Vec<u8>,
}

/// Why a match cannot be resumed from a frame.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum PrefixError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the replay does not verify: {0}")]
    Mismatch(Mismatch),
    #[error("the match is over at frame {0}: choose an earlier one")]
    Over(Frame),
    #[error("the inputs so far are malformed")]
    Malformed,
}

impl From<OverBudget> for PrefixError {
    fn from(OverBudget { frame }: OverBudget) -> Self {
        Self::Mismatch(Mismatch::OverBudget { frame, budget: Work::BUDGET })
    }
}

impl InputPrefix {
    /// Takes a replay's inputs up to a frame, or up to its end if that comes first. The replay must
    /// verify that far.
    pub fn of<G: Game>(replay: &Replay, frame: Frame) -> Result<Self, PrefixError> {
        let setup = replay.setup();
        let mut playback = Playback::<G>::new(replay)?;
        playback.advance_to(frame);
        if let Some(mismatch) = playback.mismatch() {
            return Err(PrefixError::Mismatch(mismatch));
        }
        let frames = playback.checkpoint().frame;
        if playback.world().is_over() {
            return Err(PrefixError::Over(frames));
        }
        let mut log = InputLog::new(setup.players.len());
        let mut entries = replay.log();
        while let Some(entry) = entries.next_entry().filter(|entry| entry.frame < frames) {
            log.push(entry.inputs, &[]);
        }
        let keys = setup.players.iter().map(|player| player.key).collect();
        Ok(Self { match_id: setup.match_id, keys, frames, log: log.bytes().to_vec() })
    }

    /// The frame from which play continues.
    pub fn frames(&self) -> Frame {
        self.frames
    }

    /// The key that each seat had.
    pub fn keys(&self) -> &[Option<Key>] {
        &self.keys
    }

    /// The size of the encoded inputs.
    pub fn size_bytes(&self) -> usize {
        self.log.len()
    }

    /// Plays the inputs as the start of a new match, whose setup has the old one's rules and seed.
    /// `opening` is recorded in the first frame, and `keep` is called for every frame.
    pub fn play<G: Game>(
        &self,
        setup: &Setup,
        opening: &[MatchRecord],
        mut keep: impl FnMut(&[Input], &[MatchRecord], &Checkpoint),
    ) -> Result<Simulation<G>, PrefixError> {
        let mut simulation = Simulation::<G>::new(setup)?;
        let mut records = opening.to_vec();
        let mut cursor = Cursor::new(setup.players.len());
        simulation.run::<PrefixError>(self.frames, |simulation| {
            cursor.read(&self.log).ok_or(PrefixError::Malformed)?;
            if cursor.frame == self.frames {
                records.push(MatchRecord::Resumed { from: self.match_id });
            }
            keep(&cursor.inputs, &records, simulation.step(&cursor.inputs, &records));
            records.clear();
            Ok(())
        })?;
        if simulation.world().is_over() {
            return Err(PrefixError::Over(cursor.frame));
        }
        Ok(simulation)
    }
}
