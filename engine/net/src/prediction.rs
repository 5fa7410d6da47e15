//! Simulates ggrs's frames on the timeline: at once in rollback, or once their inputs are certain
//! in lockstep.

use gemlock_core::{Choice, Frame, Game, Timeline, prediction_window};
use serde::{Deserialize, Serialize};

use crate::adaptor::Adaptor;

/// What a peer shows while other peers' inputs are on their way. Both modes give the same match,
/// and the peers of one match may use different modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SyncMode {
    /// A prediction, in which the local player's commands take effect at once.
    Rollback,
    /// Only confirmed frames, so the local player's commands take effect after the slowest link's
    /// delay.
    Lockstep,
}

pub(crate) struct Predictor<G: Game> {
    pub(crate) timeline: Timeline<G>,
    /// The play-out buffer, in lockstep.
    playout: Option<Playout>,
    target: Frame,
    pub(crate) limit: Frame,
}

impl<G: Game> Predictor<G> {
    pub(crate) fn new(timeline: Timeline<G>, sync: SyncMode, limit: Frame) -> Self {
        let playout = (sync == SyncMode::Lockstep).then(Playout::default);
        Self { timeline, playout, target: Frame(0), limit: limit.min(Frame::LIMIT) }
    }

    /// Whether the confirmed frame is the last of the match.
    pub(crate) fn is_at_end(&self) -> bool {
        self.timeline.is_over() || self.timeline.confirmed().frame >= self.limit
    }

    /// Starts again from the confirmed frame, with a new ggrs session.
    pub(crate) fn restart(&mut self) {
        if let Some(playout) = &mut self.playout {
            *playout = Playout::default();
        }
    }

    pub(crate) fn is_lockstep(&self) -> bool {
        self.playout.is_some()
    }

    /// Advances ggrs, and applies its rollback to the timeline. Returns how many simulated frames
    /// that takes back, if any.
    pub(crate) fn advance(&mut self, adaptor: &mut Adaptor) -> Option<u32> {
        let (loaded, head) = (adaptor.advance()?, self.timeline.head());
        // In lockstep, and past the limit, ggrs also corrects frames that were never simulated.
        let mut depth = None;
        for frame in (loaded.0..head.0).map(Frame) {
            if self.timeline.amend(frame, adaptor.inputs(frame)) {
                depth.get_or_insert(head - frame);
            }
        }
        depth
    }

    /// Decides which frame to show next.
    pub(crate) fn update_target(&mut self, adaptor: &Adaptor) {
        let head = self.timeline.head();
        self.target = self.limit.min(match &mut self.playout {
            Some(playout) => head + playout.frames_to_play(adaptor.certain() - head),
            None => adaptor.head(),
        });
    }

    /// Simulates towards the target frame, and returns `true` as soon as the next frame can be
    /// confirmed. Confirming comes first, since it makes room in the timeline's window.
    pub(crate) fn prepare_to_confirm(&mut self, adaptor: &Adaptor, has_all_turns: bool) -> bool {
        while !self.is_at_end() {
            let (frame, head) = (self.timeline.confirmed().frame, self.timeline.head());
            if has_all_turns && frame < adaptor.certain().min(head) {
                return true;
            }
            if head >= self.target.min(frame + prediction_window::<G>()) {
                self.timeline.settle();
                return false;
            }
            self.timeline.advance(adaptor.inputs(head));
        }
        if self.timeline.head() > self.timeline.confirmed().frame {
            self.timeline.rewind_to_confirmed();
        }
        self.timeline.cancel_events_from(self.timeline.head());
        false
    }
}

/// Lockstep keeps this many certain frames buffered, to ride out a late packet.
const SPARE_FRAMES: u32 = 2;

/// Lockstep sheds any delay that it has not needed for this many ticks.
const REVIEW_TICKS: u32 = 90;

/// A jitter buffer that plays one frame a tick. Each time it runs empty, its delay grows by the
/// frame that it waited.
#[derive(Default)]
struct Playout {
    /// How many ticks it has waited for the buffer to fill, up to [`SPARE_FRAMES`].
    primed: u32,
    ticks: u32,
    fewest_spare: u32,
    surplus: u32,
}

impl Playout {
    fn frames_to_play(&mut self, available: u32) -> u32 {
        if available > 0 && self.primed < SPARE_FRAMES {
            self.primed += 1;
            return 0;
        }
        let hurry = u32::from(self.surplus > 0);
        self.surplus -= hurry;
        let frames = available.min(1 + hurry);
        self.fewest_spare = self.fewest_spare.min(available - frames);
        self.ticks += 1;
        if self.ticks == REVIEW_TICKS {
            self.surplus = self.fewest_spare.saturating_sub(SPARE_FRAMES);
            self.ticks = 0;
            self.fewest_spare = u32::MAX;
        }
        frames
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_buffer_fills_first_and_sheds_the_delay_of_an_outage() {
        let (mut playout, mut available) = (Playout::default(), 0);
        let mut run = |arrivals: &[u32]| {
            let tick = |arrived: &u32| {
                let frames = playout.frames_to_play(available + arrived);
                available = available + arrived - frames;
                frames
            };
            (arrivals.iter().map(tick).collect::<Vec<_>>(), available)
        };
        assert_eq!(run(&[0, 1, 1, 1, 0, 0, 3]), (vec![0, 0, 0, 1, 1, 1, 1], 2));
        assert_eq!(run(&[0, 0, 0, 0, 0, 6]), (vec![1, 1, 0, 0, 0, 1], 5));
        assert_eq!(run(&[1; 200]).1, 2);
    }
}
