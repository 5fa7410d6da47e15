//! The ways of doing one frame's work that are compared.

mod careful;
mod session;
mod stock;

use std::time::{Duration, Instant};

use gemlock_core::{Frame, Input, MAX_SEATS, Timeline, World};
use gemlock_gemtd::GemTd;

pub(crate) use self::careful::Careful;
pub(crate) use self::session::Bookkeeper;
pub(crate) use self::stock::Stock;

/// How many frames late the remote inputs are.
pub const DEPTH: u32 = 12;

/// One a seat.
pub type Inputs = [Input; MAX_SEATS];

/// What is predicted.
pub const IDLE: Inputs = [Input::IDLE; MAX_SEATS];

/// One machine of a match. It starts [`DEPTH`] idle frames after its workload's frame.
pub trait Peer {
    /// Learns the true inputs of the frame [`DEPTH`] before its head, rolls back if they are not
    /// [`IDLE`], and goes one frame on. Returns the time that counts.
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

/// Ours, without ggrs and the network.
impl Peer for Timeline<GemTd> {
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

/// What a game does when ggrs asks. Every frame is saved, and a rollback simulates the whole world.
pub(crate) trait Recipe {
    fn world(&self) -> &World<GemTd>;
    fn load(&mut self, frame: Frame);
    fn advance_and_save(&mut self, inputs: &Inputs);
}

pub(crate) struct Ggrs<R>(R);

impl<R: Recipe> Ggrs<R> {
    pub(crate) fn new(mut recipe: R) -> Self {
        (0..DEPTH).for_each(|_| recipe.advance_and_save(&IDLE));
        Self(recipe)
    }
}

impl<R: Recipe> Peer for Ggrs<R> {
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

/// One step, one copy and one hash. It gets every input on time, so it stays [`DEPTH`] frames behind.
pub(crate) struct Floor(pub(crate) Careful);

impl Peer for Floor {
    fn frame(&mut self, late: &Inputs) -> Duration {
        timed(|| self.0.advance_and_save(late))
    }

    fn world(&self) -> &World<GemTd> {
        self.0.world()
    }
}

/// A recipe keeps no more frames than this benchmark's rollbacks need, which spares its caches.
const SLOTS: usize = DEPTH as usize + 1;

fn slot(frame: Frame) -> usize {
    frame.0 as usize % SLOTS
}
