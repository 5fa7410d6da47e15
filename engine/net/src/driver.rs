//! Ticks a session and polls its output in the right order, for real and simulated matches alike.

use std::time::Duration;

use gemlock_core::desync::Report;
use gemlock_core::{Bot, Game};

use crate::{End, FinalFrame, Notice, Session};

/// What a session gives besides packets.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Output<'a> {
    /// The next final frame. None follows the end.
    Frame(FinalFrame<'a>),
    /// A notice for the player.
    Notice(Notice),
    /// A desync report that is new or has grown, and its number within the match.
    Report(usize, &'a Report),
    /// The match has ended here. It comes once, after the last frame.
    Ended(&'a End),
    /// The same result with more signatures, from a peer that was away at the end.
    Countersigned(&'a End),
}

/// Runs a [`Session`] for one run of a program. At each of its ticks:
///
/// 1. Give the session what has arrived, and call [`tick`](Self::tick).
/// 2. Store what that returns. Only then send the session's datagrams and parcels.
/// 3. [`hand_out`](Self::hand_out) the rest.
pub struct Driver<G: Game> {
    bot: Option<Box<dyn Bot<G>>>,
    /// How many signatures the result had when it was last handed out. `None` until the session
    /// ends.
    signatures: Option<usize>,
}

impl<G: Game> Driver<G> {
    /// A driver in which this bot, if there is one, plays the peer's own seat.
    pub fn new(bot: Option<Box<dyn Bot<G>>>) -> Self {
        Self { bot, signatures: None }
    }

    /// Runs one tick, and returns what must be on the disk before anything is sent.
    pub fn tick(&mut self, session: &mut Session<G>, now: Duration) -> Option<Vec<u8>> {
        if let Some(bot) = &mut self.bot {
            session.consult(bot.as_mut());
        }
        session.tick(now);
        session.poll_memory()
    }

    /// Passes on what the session has given since the last call. After a resume or a rejoin that is
    /// every frame of the match, so it stops after `max_frames` and returns `true`. Call it again
    /// until it returns `false`.
    #[must_use]
    pub fn hand_out(
        &mut self,
        session: &mut Session<G>,
        max_frames: usize,
        mut take: impl FnMut(Output<'_>),
    ) -> bool {
        let mut frames = 0;
        while self.signatures.is_none()
            && let Some(frame) = session.poll_final()
        {
            take(Output::Frame(frame));
            frames += 1;
            if frames >= max_frames {
                return true;
            }
        }
        while let Some(notice) = session.poll_notice() {
            take(Output::Notice(notice));
        }
        while let Some((number, report)) = session.poll_report() {
            take(Output::Report(number, report));
        }
        let Some(end) = session.end() else { return false };
        let signatures = match end {
            End::Agreed { certificate, .. } => certificate.signatures.len(),
            _ => 0,
        };
        match self.signatures.replace(signatures) {
            None => take(Output::Ended(end)),
            Some(before) if signatures > before => take(Output::Countersigned(end)),
            Some(_) => {}
        }
        false
    }
}
