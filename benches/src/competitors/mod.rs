//! The implementations of one frame's rollback work that are compared.

mod careful;
mod session;
mod stock;

use std::time::{Duration, Instant};

use gemlock_core::{Frame, Input, MAX_SEATS, Timeline, World};
use gemlock_gemtd::GemTd;

pub(crate) use self::careful::Careful;
pub(crate) use self::session::WholeSession;
pub(crate) use self::stock::Stock;

/// How many frames late the remote inputs are.
pub const DEPTH: u32 = 12;

/// One frame's inputs, one for each seat.
pub type Inputs = [Input; MAX_SEATS];

/// The predicted inputs: nobody does anything.
pub const IDLE: Inputs = [Input::IDLE; MAX_SEATS];

/// One implementation of a machine's work in a match. It starts [`DEPTH`] idle frames after its workload's frame.
pub trait Competitor {
    /// Receives the true inputs of the frame [`DEPTH`] before its head, rolls back if they are not
    /// [`IDLE`], and goes one frame on. Returns the time that this took.
    fn frame(&mut self, late: &Inputs) -> Duration;

    /// The state at its head.
    fn world(&self) -> &World<GemTd>;
}

/// How long some work takes.
pub fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Gemlock's rollback alone, without ggrs and the network.
impl Competitor for Timeline<GemTd> {
    fn frame(&mut self, late: &Inputs) -> Duration {
        timed(|| {
            self.amend(self.confirmed().frame, late);
            self.advance(&IDLE);
            self.confirm(&[]);
        })
    }

    fn world(&self) -> &World<GemTd> {
        self.world()
    }
}

/// How a game handles ggrs's requests. Every frame is saved, and a rollback simulates the whole world.
pub(crate) trait GgrsHandler {
    fn world(&self) -> &World<GemTd>;
    fn load(&mut self, frame: Frame);
    fn advance_and_save(&mut self, inputs: &Inputs);
}

pub(crate) struct Ggrs<R>(R);

impl<R: GgrsHandler> Ggrs<R> {
    pub(crate) fn new(mut handler: R) -> Self {
        (0..DEPTH).for_each(|_| handler.advance_and_save(&IDLE));
        Self(handler)
    }
}

impl<R: GgrsHandler> Competitor for Ggrs<R> {
    fn frame(&mut self, late: &Inputs) -> Duration {
        timed(|| {
            if *late != IDLE {
                self.0.load(Frame(self.0.world().frame().0 - DEPTH));
                self.0.advance_and_save(late);
                (1..DEPTH).for_each(|_| self.0.advance_and_save(&IDLE));
            }
            self.0.advance_and_save(&IDLE);
        })
    }

    fn world(&self) -> &World<GemTd> {
        self.0.world()
    }
}

/// The lower bound: one step, one copy and one hash. It gets every input on time, so it stays [`DEPTH`] frames behind.
pub(crate) struct Floor(pub(crate) Careful);

impl Competitor for Floor {
    fn frame(&mut self, late: &Inputs) -> Duration {
        timed(|| self.0.advance_and_save(late))
    }

    fn world(&self) -> &World<GemTd> {
        self.0.world()
    }
}

/// A handler saves only as many frames as these rollbacks need, which is easier on the CPU's caches.
const SLOTS: usize = DEPTH as usize + 1;

fn slot(frame: Frame) -> usize {
    frame.0 as usize % SLOTS
}
