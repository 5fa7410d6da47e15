//! Seeking in a replay, by keyframes.

use super::log::LogPosition;
use super::playback::Verifier;
use super::{Entry, Mismatch, Replay, ReplayError, Verdict};
use crate::{Frame, Game, Hash, SetupError, World};

/// The number of frames between keyframes, until they fill their memory budget.
const FIRST_SPACING: u32 = 64;

/// A generous estimate of a keyframe's memory besides its image.
const OVERHEAD_BYTES: usize = 4 << 10;

/// A replay that can jump to any frame, even while it grows.
///
/// [`index`](Self::index) plays and verifies the replay once, a frame at a time, and keeps
/// keyframes. [`seek`](Self::seek) goes to any frame that has been indexed. When the keyframes fill
/// their budget, every second one is dropped, so a longer match costs slower seeks and no more
/// memory.
pub struct SeekableReplay<G: Game> {
    replay: Replay,
    indexer: Verifier<G>,
    verdict: Option<Verdict>,
    /// A keyframe for each multiple of `spacing`.
    keyframes: Vec<Keyframe>,
    spacing: u32,
    keyframe_bytes: usize,
    budget_bytes: usize,
    world: World<G>,
    position: LogPosition,
}

struct Keyframe {
    position: LogPosition,
    image: Box<[u8]>,
}

impl Keyframe {
    fn bytes(&self) -> usize {
        self.image.len() + OVERHEAD_BYTES
    }
}

impl<G: Game> SeekableReplay<G> {
    /// The most memory that keyframes take.
    const BUDGET_BYTES: usize = 120_000_000;

    /// The match at frame 0, with nothing indexed yet.
    pub fn new(replay: Replay) -> Result<Self, SetupError> {
        Self::with_budget(replay, Self::BUDGET_BYTES)
    }

    /// Like [`new`](Self::new), with another memory budget. Frame 0 is always kept.
    pub(super) fn with_budget(replay: Replay, budget_bytes: usize) -> Result<Self, SetupError> {
        let mut indexer = Verifier::new(&replay)?;
        let mut world = World::new(replay.setup())?;
        indexer.simulation.listen();
        world.listen();
        let mut seekable = Self {
            position: LogPosition::start(&replay),
            replay,
            indexer,
            verdict: None,
            keyframes: Vec::new(),
            spacing: FIRST_SPACING,
            keyframe_bytes: 0,
            budget_bytes,
            world,
        };
        seekable.keep_keyframe();
        Ok(seekable)
    }

    /// The replay, as far as it has arrived.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Appends bytes to the replay.
    pub fn extend(&mut self, bytes: &[u8]) -> Result<(), ReplayError> {
        self.verdict = None;
        self.replay.extend(bytes)
    }

    /// Indexes one more frame, and passes its entry and the resulting state, with the step's
    /// events, to `observe`. Returns `false` if no frame is available yet, or if the game has
    /// crashed.
    pub fn index(&mut self, observe: impl FnOnce(&Entry<'_>, &World<G>)) -> bool {
        if self.newest().crash().is_some() || !self.indexer.advance(&self.replay, observe) {
            self.verdict.get_or_insert_with(|| self.indexer.verdict(&self.replay));
            return false;
        }
        if self.indexed().0.is_multiple_of(self.spacing) {
            self.keep_keyframe();
        }
        true
    }

    /// The last indexed frame, which is as far as [`seek`](Self::seek) can go.
    pub fn indexed(&self) -> Frame {
        self.indexer.position.frame()
    }

    /// The state at the last indexed frame.
    pub fn newest(&self) -> &World<G> {
        self.indexer.simulation.world()
    }

    /// The first way in which the indexed frames differ from what was recorded.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.verdict.as_ref().map_or(self.indexer.mismatch, |verdict| verdict.mismatch)
    }

    /// The verdict on the replay so far, once all of it is indexed.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// The memory that the keyframes take.
    pub fn keyframe_bytes(&self) -> usize {
        self.keyframe_bytes
    }

    /// Goes to a frame, or to the last indexed frame if that is earlier.
    pub fn seek(&mut self, frame: Frame) {
        let frame = frame.min(self.indexed());
        let Keyframe { position, image } = &self.keyframes[(frame.0 / self.spacing) as usize];
        if !(position.frame()..=frame).contains(&self.world.frame()) {
            self.world.load(position.frame(), image).expect("the image is of this match");
            self.position = position.clone();
        }
        while self.world.frame() < frame && self.step() {}
    }

    /// Plays one frame, if it has been indexed. The [`world`](Self::world) then has its events.
    pub fn step(&mut self) -> bool {
        if self.world.frame() >= self.indexed() {
            return false;
        }
        let Some(entry) = self.position.read(&self.replay) else { return false };
        self.world.step_or_crash(entry.inputs);
        true
    }

    /// The state at the current position.
    pub fn world(&self) -> &World<G> {
        &self.world
    }

    /// Computes the hash of the state at the current position.
    pub fn hash(&self) -> Hash {
        self.world.hash()
    }

    fn keep_keyframe(&mut self) {
        let keyframe = Keyframe {
            position: self.indexer.position.without_records(),
            image: self.newest().image().into(),
        };
        self.keyframe_bytes += keyframe.bytes();
        self.keyframes.push(keyframe);
        while self.keyframe_bytes > self.budget_bytes && self.keyframes.len() > 1 {
            self.spacing *= 2;
            self.keyframes.retain(|kept| kept.position.frame().0.is_multiple_of(self.spacing));
            self.keyframe_bytes = self.keyframes.iter().map(Keyframe::bytes).sum();
        }
    }
}
