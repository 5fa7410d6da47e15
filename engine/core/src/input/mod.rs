//! Frames, and what is fed to each: one [`Input`] a seat, and any [`MatchRecord`]s. These types
//! need no knowledge of the game.
//!
//! Replays, the [`InputLog`] and datagrams all hold inputs as the runs that [`RunEncoder`] writes.

mod bits;
mod frame;
mod log;
mod payload;
mod record;
mod residual;
mod run;
mod stick;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::frame::{Frame, FrameError};
pub use self::log::{Cursor, InputLog};
pub use self::payload::{Command, Held, Payload, PayloadError};
pub use self::record::MatchRecord;
pub(crate) use self::run::MAX_RECORDS;
pub use self::run::{RunDecoder, RunEncoder};
pub use self::stick::Stick;

/// One seat's input for one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    /// Whether the player is in the match.
    pub present: bool,
    /// The controls that are held down. Empty means the game's default.
    pub held: Held,
    /// At most one command. Empty means none.
    pub command: Command,
}

impl Input {
    /// The input of a present player who does nothing. Every seat has it before the first frame.
    pub const IDLE: Self = Self { present: true, held: Held::EMPTY, command: Command::EMPTY };
    /// The input of a player who has left.
    pub const ABSENT: Self = Self { present: false, ..Self::IDLE };

    /// A present player's command, for tests and tools.
    ///
    /// # Panics
    ///
    /// If the command packs to more than [`Command::CAPACITY`] bytes. [`Command::pack`] returns an
    /// error instead.
    pub fn command(command: &impl Serialize) -> Self {
        Self { command: Command::pack(command).expect("the command fits"), ..Self::IDLE }
    }

    /// The predicted input for the next frame: this one without its command.
    #[inline]
    pub fn predict_next(mut self) -> Self {
        self.command.clear();
        self
    }

    /// Replaces one frame's inputs with the prediction for the next frame.
    #[inline]
    pub fn predict_all(inputs: &mut [Self]) {
        inputs.iter_mut().for_each(|input| input.command.clear());
    }

    /// Whether this is the input that the previous frame's predicts.
    #[inline]
    pub fn follows_from(&self, previous: &Self) -> bool {
        self.command.is_empty() && self.present == previous.present && self.held == previous.held
    }

    /// Becomes equal to `other`. Unlike an assignment, it does not copy a command that is empty.
    #[inline]
    pub fn set(&mut self, other: &Self) {
        if other.command.is_empty() {
            self.present = other.present;
            self.held = other.held;
            self.command.clear();
        } else {
            *self = *other;
        }
    }
}

impl Default for Input {
    fn default() -> Self {
        Self::IDLE
    }
}
