//! The implementations of one frame's rollback work that are compared.

mod careful;
mod session;
mod stock;

use std::time::{Duration, Instant};

use gemlock_core::{Frame, Game, Timeline, World};

pub(crate) use self::careful::{Careful, Hashed};
pub(crate) use self::session::Capture;
pub(crate) use self::stock::{Cloned, Stock};
use crate::{DEPTH, Inputs, Script, Tick};

/// One implementation of a machine's work in a match. It starts after its script's
/// [opening](Script::opening).
pub trait Competitor<G: Game> {
    /// Rolls back if a frame was mispredicted, and goes one frame on. Returns the time that this took.
    fn frame(&mut self, tick: &Tick) -> Duration;

    /// The state at its head.
    fn world(&self) -> &World<G>;
}

/// How long some work takes.
pub fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Gemlock's rollback alone, without ggrs and the network.
impl<G: Game> Competitor<G> for Timeline<G> {
    fn frame(&mut self, Tick { inputs, mispredicted }: &Tick) -> Duration {
        timed(|| {
            // The frame that has become certain is always checked against its prediction.
            for (ahead, inputs) in (0..).zip(&inputs[..1.max(*mispredicted)]) {
                self.amend(self.confirmed().frame + ahead, inputs);
            }
            self.advance(&inputs[DEPTH as usize]);
            self.confirm(&[]);
        })
    }

    fn world(&self) -> &World<G> {
        self.world()
    }
}

/// How a game handles ggrs's requests. Every frame is saved, and a rollback simulates the whole world.
pub(crate) trait GgrsHandler<G: Game> {
    fn world(&self) -> &World<G>;
    fn load(&mut self, frame: Frame);
    fn advance_and_save(&mut self, inputs: &Inputs);
    fn on_confirmed(&mut self, _frame: Frame) {}
}

pub(crate) struct Ggrs<H>(H);

impl<H> Ggrs<H> {
    pub(crate) fn new<G: Game>(mut handler: H, script: &Script) -> Self
    where
        H: GgrsHandler<G>,
    {
        script.opening().for_each(|inputs| handler.advance_and_save(&inputs));
        Self(handler)
    }
}

impl<G: Game, H: GgrsHandler<G>> Competitor<G> for Ggrs<H> {
    fn frame(&mut self, tick: &Tick) -> Duration {
        let [earlier @ .., newest] = &tick.inputs;
        let certain = Frame(self.0.world().frame().0 - DEPTH);
        timed(|| {
            if tick.mispredicted > 0 {
                self.0.load(certain);
                earlier.iter().for_each(|inputs| self.0.advance_and_save(inputs));
            }
            self.0.advance_and_save(newest);
            self.0.on_confirmed(certain + 1);
        })
    }

    fn world(&self) -> &World<G> {
        self.0.world()
    }
}

/// One step, one copy and one hash of the whole state. It gets every input on time, so it stays
/// [`DEPTH`] frames behind.
pub(crate) struct Floor<G: Game>(pub(crate) Careful<G>);

impl<G: Game> Competitor<G> for Floor<G> {
    fn frame(&mut self, tick: &Tick) -> Duration {
        timed(|| self.0.advance_and_save(&tick.inputs[0]))
    }

    fn world(&self) -> &World<G> {
        self.0.world()
    }
}

/// A handler saves only as many frames as these rollbacks need, which is easier on the CPU's caches.
const SLOTS: usize = DEPTH as usize + 1;

fn slot(frame: Frame) -> usize {
    frame.0 as usize % SLOTS
}
