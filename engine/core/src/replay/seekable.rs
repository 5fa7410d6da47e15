//! A replay that can be wound to any frame.

use super::log::Bookmark;
use super::playback::Rebuilder;
use super::{Entry, Mismatch, Replay, ReplayError, Verdict};
use crate::{Frame, Game, Hash, SetupError, World, hash_image};

/// The frames between two keyframes, until they fill their budget.
const FIRST_SPACING: u32 = 64;

/// What a keyframe takes besides its image, generously.
const OVERHEAD_BYTES: usize = 512;

/// A replay that can be wound to any frame, also while it grows.
///
/// [`index`](Self::index) plays and verifies it once, a frame at a time, and keeps keyframes.
/// [`seek`](Self::seek) goes to any frame that has been indexed. When the keyframes fill their
/// budget every other one goes, so a longer match costs longer seeks and no more memory.
pub struct Reel<G: Game> {
    replay: Replay,
    indexer: Rebuilder<G>,
    verdict: Option<Verdict>,
    /// One for each multiple of the spacing.
    keyframes: Vec<Keyframe>,
    spacing: u32,
    keyframe_bytes: usize,
    budget_bytes: usize,
    world: World<G>,
    bookmark: Bookmark,
}

struct Keyframe {
    bookmark: Bookmark,
    image: Box<[u8]>,
}

impl Keyframe {
    fn bytes(&self) -> usize {
        self.image.len() + OVERHEAD_BYTES
    }
}

impl<G: Game> Reel<G> {
    /// The most memory that keyframes take.
    const BUDGET_BYTES: usize = 120_000_000;

    /// The match at frame 0, with nothing indexed yet.
    pub fn new(replay: Replay) -> Result<Self, SetupError> {
        Self::with_budget(replay, Self::BUDGET_BYTES)
    }

    /// Likewise with another budget. Frame 0 is kept whatever it takes.
    pub(super) fn with_budget(replay: Replay, budget_bytes: usize) -> Result<Self, SetupError> {
        let (mut indexer, mut world) = (Rebuilder::new(&replay)?, World::new(replay.setup())?);
        indexer.simulation.listen();
        world.listen();
        let mut reel = Self {
            bookmark: Bookmark::start(&replay),
            replay,
            indexer,
            verdict: None,
            keyframes: Vec::new(),
            spacing: FIRST_SPACING,
            keyframe_bytes: 0,
            budget_bytes,
            world,
        };
        reel.keep_keyframe();
        Ok(reel)
    }

    /// All that has arrived.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Takes in more of the replay.
    pub fn extend(&mut self, bytes: &[u8]) -> Result<(), ReplayError> {
        self.verdict = None;
        self.replay.extend(bytes)
    }

    /// Indexes one more frame, and shows `observe` its entry and the state with the step's events.
    /// Returns `false` if there is none for now. A game that has crashed has no more.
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

    /// The last frame that can be sought.
    pub fn indexed(&self) -> Frame {
        self.indexer.bookmark.frame()
    }

    /// The state at that frame.
    pub fn newest(&self) -> &World<G> {
        self.indexer.simulation.world()
    }

    /// The first way in which the indexed frames differ from what was recorded.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.verdict.as_ref().map_or(self.indexer.mismatch, |verdict| verdict.mismatch)
    }

    /// The verdict on all that has arrived, once that is indexed.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// The memory that the keyframes take.
    pub fn keyframe_bytes(&self) -> usize {
        self.keyframe_bytes
    }

    /// Winds to a frame, or as near to it as has been indexed.
    pub fn seek(&mut self, frame: Frame) {
        let frame = frame.min(self.indexed());
        let Keyframe { bookmark, image } = &self.keyframes[(frame.0 / self.spacing) as usize];
        if !(bookmark.frame()..=frame).contains(&self.world.frame()) {
            self.world.load(bookmark.frame(), image).expect("the image is of this match");
            self.bookmark = bookmark.clone();
        }
        while self.world.frame() < frame && self.step() {}
    }

    /// Plays one frame, if it has been indexed. The [`world`](Self::world) then has its events.
    pub fn step(&mut self) -> bool {
        let is_indexed = self.world.frame() < self.indexed();
        let entry = is_indexed.then(|| self.bookmark.read(&self.replay)).flatten();
        entry.map(|entry| self.world.step_or_crash(entry.inputs)).is_some()
    }

    /// The state that it is wound to.
    pub fn world(&self) -> &World<G> {
        &self.world
    }

    /// That state's hash, worked out afresh.
    pub fn hash(&self) -> Hash {
        hash_image(&self.world.image())
    }

    fn keep_keyframe(&mut self) {
        let keyframe = Keyframe {
            bookmark: self.indexer.bookmark.bare(),
            image: self.newest().image().into(),
        };
        self.keyframe_bytes += keyframe.bytes();
        self.keyframes.push(keyframe);
        while self.keyframe_bytes > self.budget_bytes && self.keyframes.len() > 1 {
            self.spacing *= 2;
            self.keyframes.retain(|kept| kept.bookmark.frame().0.is_multiple_of(self.spacing));
            self.keyframe_bytes = self.keyframes.iter().map(Keyframe::bytes).sum();
        }
    }
}
