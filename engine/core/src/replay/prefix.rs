//! The start of one match as the start of another.

use serde::{Deserialize, Serialize};

use super::{Mismatch, Playback, Replay};
use crate::{
    Checkpoint, Cursor, Frame, Game, Input, InputLog, Key, MatchRecord, OverBudget, Setup,
    SetupError, Simulation, Work,
};

/// The inputs of a match up to a frame, from which another plays on. The new match has its own id
/// and players, and so its own chains: its replay holds these frames too, and verifies by itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Past {
    match_id: [u8; 16],
    keys: Vec<Option<Key>>,
    frames: Frame,
    /// An [`InputLog`] without records, which were the old match's.
    log: Vec<u8>,
}

/// Why a match cannot go on from a frame.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum PastError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the replay does not verify: {0}")]
    Mismatch(Mismatch),
    #[error("the match is over at frame {0}: choose an earlier one")]
    Over(Frame),
    #[error("the inputs so far are malformed")]
    Malformed,
}

impl From<OverBudget> for PastError {
    fn from(OverBudget { frame }: OverBudget) -> Self {
        Self::Mismatch(Mismatch::OverBudget { frame, budget: Work::BUDGET })
    }
}

impl Past {
    /// A replay up to a frame, or up to its end if that comes first. It must verify so far.
    pub fn of<G: Game>(replay: &Replay, frame: Frame) -> Result<Self, PastError> {
        let (setup, mut playback) = (replay.setup(), Playback::<G>::new(replay)?);
        playback.advance_to(frame);
        if let Some(mismatch) = playback.mismatch() {
            return Err(PastError::Mismatch(mismatch));
        }
        let frames = playback.checkpoint().frame;
        if playback.world().is_over() {
            return Err(PastError::Over(frames));
        }
        let (mut log, mut entries) = (InputLog::new(setup.players.len()), replay.log());
        while let Some(entry) = entries.next_entry().filter(|entry| entry.frame < frames) {
            log.push(entry.inputs, &[]);
        }
        let keys = setup.players.iter().map(|player| player.key).collect();
        Ok(Self { match_id: setup.match_id, keys, frames, log: log.bytes().to_vec() })
    }

    /// The frame from which play goes on.
    pub fn frames(&self) -> Frame {
        self.frames
    }

    /// The key that each seat had.
    pub fn keys(&self) -> &[Option<Key>] {
        &self.keys
    }

    /// The size of its inputs.
    pub fn size_bytes(&self) -> usize {
        self.log.len()
    }

    /// Plays it as the start of a new match, whose setup has the old one's rules and seed. `opening`
    /// goes into the first frame, and `keep` gets every frame.
    pub fn play<G: Game>(
        &self,
        setup: &Setup,
        opening: &[MatchRecord],
        mut keep: impl FnMut(&[Input], &[MatchRecord], &Checkpoint),
    ) -> Result<Simulation<G>, PastError> {
        let (mut simulation, mut records) = (Simulation::<G>::new(setup)?, opening.to_vec());
        let mut cursor = Cursor::new(setup.players.len());
        simulation.run::<PastError>(self.frames, |simulation| {
            cursor.read(&self.log).ok_or(PastError::Malformed)?;
            if cursor.frame == self.frames {
                records.push(MatchRecord::Resumed { from: self.match_id });
            }
            keep(&cursor.inputs, &records, simulation.step(&cursor.inputs, &records));
            records.clear();
            Ok(())
        })?;
        if simulation.world().is_over() {
            return Err(PastError::Over(cursor.frame));
        }
        Ok(simulation)
    }
}
