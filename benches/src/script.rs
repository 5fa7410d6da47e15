//! The inputs of the timed frames, as one peer learns of them: its own at once, and the others' twelve
//! frames late.

use gemlock_core::{Input, MAX_SEATS, Seat};

/// How many frames late the remote inputs are.
pub const DEPTH: u32 = 12;

/// One frame's inputs, one for each seat.
pub type Inputs = [Input; MAX_SEATS];

/// Nobody does anything.
pub(crate) const IDLE: Inputs = [Input::IDLE; MAX_SEATS];

/// What a peer knows when it makes a frame.
pub struct Tick {
    /// The inputs from the frame [`DEPTH`] before the head, which have just become certain, to those of
    /// the head. All but the first are predictions.
    pub inputs: [Inputs; DEPTH as usize + 1],
    /// How many frames from the first on have other inputs than they were simulated with. With none,
    /// there is no rollback.
    pub mispredicted: usize,
}

impl Tick {
    pub(crate) const IDLE: Self = Self { inputs: [IDLE; DEPTH as usize + 1], mispredicted: 0 };
}

/// The true inputs from a workload's frame on.
pub struct Script {
    /// The seat of the peer that is timed.
    pub(crate) local: Seat,
    frames: Vec<Inputs>,
}

impl Script {
    /// The last [`DEPTH`] frames are only there for the local seat's inputs.
    pub(crate) fn new(local: Seat, frames: Vec<Inputs>) -> Self {
        Self { local, frames }
    }

    /// A script in which nothing happens after these frames.
    pub(crate) fn then_idle(local: Seat, mut frames: Vec<Inputs>) -> Self {
        frames.extend([IDLE; DEPTH as usize]);
        Self { local, frames }
    }

    /// The frames that become certain while a competitor is timed.
    pub(crate) fn timed(&self) -> &[Inputs] {
        &self.frames[..self.frames.len() - DEPTH as usize]
    }

    pub(crate) fn input(&self, frame: usize, seat: Seat) -> Input {
        self.frames.get(frame).map_or(Input::IDLE, |inputs| inputs[seat.index()])
    }

    /// What a competitor simulates before it is timed, when it knows only the local seat's inputs.
    pub fn opening(&self) -> impl Iterator<Item = Inputs> {
        let guess = |frame: usize| {
            let mut inputs = IDLE;
            inputs[self.local.index()] = self.frames[frame][self.local.index()];
            inputs
        };
        (0..DEPTH as usize).map(guess)
    }

    /// Makes `tick` the one in which a frame becomes certain. It writes no more than it must, so that
    /// the competitor's data stays in the processor's cache.
    pub(crate) fn write_tick(&self, certain: usize, tick: &mut Tick) {
        tick.mispredicted = 0;
        for (ahead, inputs) in tick.inputs.iter_mut().enumerate() {
            for (seat, input) in inputs.iter_mut().enumerate() {
                if seat == self.local.index() {
                    input.set(&self.frames[certain + ahead][seat]);
                    continue;
                }
                input.set(&self.frames[certain][seat]);
                if ahead > 0 {
                    input.command.clear();
                }
                let before =
                    certain.checked_sub(1).map_or(&Input::IDLE, |it| &self.frames[it][seat]);
                if ahead < DEPTH as usize && !input.follows_from(before) {
                    tick.mispredicted = ahead + 1;
                }
            }
        }
    }
}
