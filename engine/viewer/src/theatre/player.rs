//! Plays a replay: indexes it in the background, seeks in it, and steps it to the playhead.

use std::time::Duration;

use gemlock_core::replay::{Replay, ReplayError, SeekableReplay};
use gemlock_core::{Frame, Game, SetupError, World};
use gemlock_runtime::Motion;
use web_time::Instant;

use super::StreamState;
use super::playhead::{BUFFER_S, Edge, Playhead};
use crate::{Chronicle, Commentator, Highlight};

/// The time spent on indexing in each rendered frame.
const INDEXING_BUDGET: Duration = Duration::from_millis(6);
/// The same budget while a seek is waiting for the index.
pub(super) const URGENT_INDEXING_BUDGET: Duration = Duration::from_millis(40);
/// Above this speed, playback seeks instead of stepping, and so shows no effects.
const MAX_STEPPING_SPEED: f32 = 8.0;
/// How long a highlight counts as recent.
const RECENT_S: u32 = 5;

/// A replay, which may still be growing, and the position in it.
pub(super) struct ReplayPlayer<C: Commentator> {
    seekable: SeekableReplay<C::Game>,
    /// The state one frame before the one that is shown, or that of frame 0.
    previous: World<C::Game>,
    summary: Chronicle<C>,
    /// Never `Lost`: a lost stream is `Ended`, with a `stream_error`.
    stream: StreamState,
    stream_error: Option<String>,
    playhead: Playhead,
    /// The target of a seek that has not been carried out yet.
    pending_seek: Option<Frame>,
    /// The latest frame that has been shown.
    furthest: Frame,
}

impl<C: Commentator> ReplayPlayer<C> {
    pub(super) fn new(replay: Replay) -> Result<Self, SetupError> {
        let seekable = SeekableReplay::new(replay)?;
        Ok(Self {
            previous: World::new(seekable.replay().setup())?,
            summary: Chronicle::new(seekable.world()),
            seekable,
            stream: StreamState::Ended,
            stream_error: None,
            playhead: Playhead::new(C::Game::TICK_RATE),
            pending_seek: None,
            furthest: Frame(0),
        })
    }

    pub(super) fn seekable(&self) -> &SeekableReplay<C::Game> {
        &self.seekable
    }

    pub(super) fn motion(&self) -> Motion<'_, C::Game> {
        Motion::new(self.seekable.world(), &self.previous, self.playhead.lag())
    }

    pub(super) fn replay(&self) -> &Replay {
        self.seekable.replay()
    }

    /// The highlights and statistics of the indexed frames.
    pub(super) fn summary(&self) -> &Chronicle<C> {
        &self.summary
    }

    pub(super) fn stream(&self) -> &StreamState {
        &self.stream
    }

    /// Why the stream ended before the match did.
    pub(super) fn stream_error(&self) -> Option<&str> {
        self.stream_error.as_deref()
    }

    pub(super) fn playhead(&self) -> &Playhead {
        &self.playhead
    }

    pub(super) fn playhead_mut(&mut self) -> &mut Playhead {
        &mut self.playhead
    }

    /// The frame that is shown.
    pub(super) fn frame(&self) -> Frame {
        self.seekable.world().frame()
    }

    /// The frame that is shown, or that will be once a pending seek is done.
    pub(super) fn target(&self) -> Frame {
        self.pending_seek.unwrap_or(self.playhead.frame())
    }

    pub(super) fn furthest(&self) -> Frame {
        self.furthest
    }

    /// The highlights of the last few seconds, oldest first.
    pub(super) fn recent_highlights(&self) -> &[Highlight] {
        let now = self.frame();
        self.summary.during(Frame(now - Frame(RECENT_S * C::Game::TICK_RATE))..=now)
    }

    /// Whether all that has arrived is indexed.
    pub(super) fn is_indexed(&self) -> bool {
        self.seekable.verdict().is_some()
    }

    /// Whether a seek is waiting for the index to reach its target.
    pub(super) fn is_seek_waiting(&self) -> bool {
        self.pending_seek > Some(self.seekable.indexed())
    }

    /// Whether the playhead is on the last frame that has arrived.
    pub(super) fn is_at_last_frame(&self) -> bool {
        self.is_indexed() && self.target() >= self.seekable.indexed()
    }

    pub(super) fn extend(&mut self, bytes: &[u8], stream: StreamState) -> Result<(), ReplayError> {
        let result = if bytes.is_empty() { Ok(()) } else { self.seekable.extend(bytes) };
        (self.stream, self.stream_error) = match stream {
            _ if self.replay().is_complete() => (StreamState::Ended, None),
            StreamState::Lost(reason) => (StreamState::Ended, Some(reason)),
            stream => (stream, None),
        };
        result
    }

    pub(super) fn seek(&mut self, frame: Frame) {
        self.pending_seek = Some(frame.min(self.replay().frames()));
    }

    /// Pauses, or plays forwards. At the end of a finished replay, playing starts over.
    pub(super) fn toggle_play(&mut self) {
        if !self.playhead.is_paused() {
            return self.playhead.pause();
        }
        self.playhead.toggle(false);
        if self.stream == StreamState::Ended && self.is_at_last_frame() {
            self.seek(Frame(0));
        }
    }

    pub(super) fn catch_up(&mut self) {
        if self.stream == StreamState::Ended {
            return self.seek(Frame::LIMIT);
        }
        self.playhead = Playhead::new(C::Game::TICK_RATE);
        self.playhead.set_position(self.frame().0.into());
        self.seek(Frame(self.replay().frames() - Frame(BUFFER_S * C::Game::TICK_RATE)));
    }

    /// Indexes the whole replay, and then puts the playhead at `position`, in frames.
    pub(super) fn set_position(&mut self, position: f64) {
        while self.index_frame() {}
        self.playhead.set_position(position.min(self.seekable.indexed().0.into()));
    }

    /// Indexes for a moment. Then it carries out a pending seek, or else moves the playhead on by
    /// `seconds`. Returns whether it has seeked.
    pub(super) fn advance(&mut self, seconds: f32) -> bool {
        let started = Instant::now();
        let budget = |this: &Self| {
            if this.is_seek_waiting() { URGENT_INDEXING_BUDGET } else { INDEXING_BUDGET }
        };
        while (0..16).all(|_| self.index_frame()) && started.elapsed() < budget(self) {}
        let (last, is_indexed) = (self.seekable.indexed(), self.is_indexed());
        if let Some(target) = self.pending_seek.take_if(|target| *target <= last || is_indexed) {
            self.playhead.set_position(target.min(last).0.into());
            self.go_to(target.min(last));
            return true;
        }
        if self.pending_seek.is_none() {
            let edge = match self.stream {
                _ if !is_indexed => Edge::Indexing,
                StreamState::Ended => Edge::End,
                _ => Edge::Live,
            };
            self.playhead.advance(seconds, last, edge);
        }
        false
    }

    /// Brings the state to the playhead. A short way forwards is stepped, and its events go to
    /// `on_event`. Any other way is a seek.
    pub(super) fn follow_playhead(
        &mut self,
        mut on_event: impl FnMut(Frame, &<C::Game as Game>::Event),
    ) {
        let target = self.playhead.frame();
        if self.playhead.speed() <= MAX_STEPPING_SPEED
            && target - self.frame() <= 2 * C::Game::TICK_RATE
        {
            while let frame = self.frame()
                && frame < target
                && self.step()
            {
                self.seekable.world().events().iter().for_each(|event| on_event(frame, event));
            }
        }
        // A step that panicked may have left a state that is unsafe to draw.
        let crashed = self.seekable.newest().crash().map(|crash| Frame(crash.frame - Frame(1)));
        self.go_to(crashed.map_or(target, |before| before.min(target)));
        self.furthest = self.furthest.max(target);
    }

    fn go_to(&mut self, frame: Frame) {
        if frame != self.frame() {
            self.seekable.seek(Frame(frame - Frame(1)));
            self.previous.follow(self.seekable.world());
            self.seekable.seek(frame);
        }
    }

    fn step(&mut self) -> bool {
        if self.frame() < self.seekable.indexed() {
            self.previous.follow(self.seekable.world());
        }
        self.seekable.step()
    }

    /// Returns false if there was no frame left to index.
    fn index_frame(&mut self) -> bool {
        self.seekable.index(|entry, world| self.summary.record(entry, world))
    }
}
