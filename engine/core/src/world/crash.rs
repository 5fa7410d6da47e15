//! A panic inside a game's step.
//!
//! A panic ends the match as a victory does, and marks the image, so the frame's hash shows peers
//! whether they all crashed. If they did, the frame becomes final and their replays reproduce the
//! panic. If not, it is a desync. A panic that only a misprediction caused is rolled back.

use std::any::Any;

use crate::{Frame, PartId};

/// The image of a crashed world ends with this byte.
pub(crate) const MARK: u8 = 0xff;

/// A step that panicked. Its part stays as the panic left it, and is not stepped again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game panicked in the step to frame {frame}: {message}")]
#[non_exhaustive]
pub struct Crash {
    /// The frame that the step led to.
    pub frame: Frame,
    /// The part that was being stepped.
    pub part: PartId,
    /// The panic's message.
    pub message: String,
}

impl Crash {
    pub(crate) fn of(frame: Frame, part: PartId, panic: &(dyn Any + Send)) -> Self {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied());
        Self { frame, part, message: message.unwrap_or("it gave no message").to_owned() }
    }

    /// The crash of a loaded image, which records neither the part nor the message.
    pub(crate) fn marked(frame: Frame) -> Self {
        Self::of(frame, PartId(0), &"play the replay to see its message")
    }
}
