//! Plays what ggrs decides on the timeline: at once in rollback, or once it is certain in lockstep.

use gemlock_core::{Checkpoint, Choice, Frame, Game, Input, Timeline};

use crate::adaptor::Adaptor;

/// What a peer shows while other peers' inputs are on their way. Both make the same match, and the
/// peers of one match need not choose alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum SyncMode {
    /// A prediction, in which its own commands take effect at once.
    Rollback,
    /// Only confirmed frames, so its own commands take effect after the slowest link's delay.
    Lockstep,
}

pub(crate) struct Stage<G: Game> {
    pub(crate) timeline: Timeline<G>,
    pub(crate) rollbacks: u64,
    /// The play-out buffer, in lockstep.
    playout: Option<Playout>,
    limit: Frame,
}

impl<G: Game> Stage<G> {
    pub(crate) fn new(timeline: Timeline<G>, sync: SyncMode, limit: Frame) -> Self {
        let playout = (sync == SyncMode::Lockstep).then(Playout::default);
        Self { timeline, rollbacks: 0, playout, limit: limit.min(Frame::LIMIT) }
    }

    /// Whether the confirmed frame is the last of the match.
    pub(crate) fn is_at_end(&self) -> bool {
        self.timeline.is_over() || self.timeline.confirmed().frame == self.limit
    }

    /// Runs one tick with the local input. `confirmed` hears of each frame that this confirms.
    pub(crate) fn play(
        &mut self,
        adaptor: &mut Adaptor,
        local: Input,
        mut confirmed: impl FnMut(&[Input], &Checkpoint),
    ) {
        let head = self.timeline.head();
        if let Some(loaded) = adaptor.advance(local) {
            // In lockstep, and past the limit, ggrs also corrects frames that were never simulated.
            let mut mispredicted = false;
            for frame in (loaded.0..head.0).map(Frame) {
                mispredicted |= self.timeline.amend(frame, adaptor.inputs(frame));
            }
            self.rollbacks += u64::from(mispredicted);
        }
        let target = match &mut self.playout {
            Some(playout) => head + playout.frames_to_play(adaptor.certain() - head),
            None => adaptor.head().min(self.limit),
        };
        // Confirming comes first, since it makes room in the timeline's window.
        while !self.is_at_end() {
            let (frame, head) = (self.timeline.confirmed().frame, self.timeline.head());
            if frame < adaptor.certain().min(head) {
                confirmed(adaptor.inputs(frame), self.timeline.confirm(&[]));
                adaptor.release();
            } else if head < target {
                self.timeline.advance(adaptor.inputs(head));
            } else {
                return self.timeline.settle();
            }
        }
        self.timeline.rewind_to_confirmed();
    }
}

/// Lockstep wants to have so many certain frames in hand, to ride out a late packet.
const SPARE_FRAMES: u32 = 2;

/// It gives up delay that it has not needed for so many ticks.
const REVIEW_TICKS: u32 = 90;

/// Plays one frame a tick. Each time that it runs dry, its delay grows by the frame that it waited.
#[derive(Default)]
struct Playout {
    /// The frames that it waited for the buffer to fill, up to [`SPARE_FRAMES`].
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
            (self.ticks, self.fewest_spare) = (0, u32::MAX);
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
