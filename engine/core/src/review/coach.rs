//! What a game supplies for its replays to be reviewed.

use super::{Chance, Sandbox};
use crate::{Game, Seat, Vec2, World};

/// Follows one match from frame 0, judges it after each chapter, and looks for better play.
///
/// A chapter is the stretch that one piece of advice covers, such as a wave. Lives are whatever the
/// game's players lose by playing badly. The same match must always get the same review.
pub trait Coach<G: Game>: Send {
    /// What a chapter is called, in lower case.
    fn chapter_name(&self) -> &'static str;

    /// The chapter in play, from 1. It must never decrease.
    fn chapter(&self, world: &World<G>) -> u32;

    /// The lives that a seat has left.
    fn lives(&self, world: &World<G>, seat: Seat) -> u32;

    /// Whether the seat's preparations for the chapter are being put to the test. The viewer shows
    /// advice from shortly before then.
    fn is_in_action(&self, _world: &World<G>, _seat: Seat) -> bool {
        true
    }

    /// Receives each frame of the recorded match after the first, in order.
    fn observe(&mut self, _world: &World<G>) {}

    /// Judges every seat, in order. It is called at frame 0, at the first frame of each later chapter,
    /// and at the replay's last frame, and should use only what the players could know by then.
    fn assess(&mut self, world: &World<G>) -> Vec<Assessment>;

    /// Starts to look for better commands in a chapter that cost a seat lives. `None` gives no advice.
    fn search(&self, _sandbox: &mut Sandbox<G>) -> Option<Box<dyn Search<G>>> {
        None
    }
}

/// How one seat stands after a chapter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assessment {
    /// Its chance of winning.
    pub chance: Chance,
    /// The lives that its play cost in the chapter. Give 0 where advice makes no sense, as for a
    /// chapter that the recording cuts short.
    pub lives_lost: u32,
    /// What happened to it, in words that follow the player's name, such as `lost 14 lives`.
    pub remark: String,
}

/// A search for better commands for one seat and chapter.
pub trait Search<G: Game>: Send {
    /// Does a few milliseconds of work. Returns `false` when it has finished. It is not called again
    /// once the sandbox [is spent](Sandbox::is_spent).
    fn advance(&mut self, sandbox: &mut Sandbox<G>) -> bool;

    /// What it has found, best first. The first that saves lives in the whole match becomes advice.
    fn suggestions(self: Box<Self>) -> Vec<Suggestion<G>>;
}

/// Commands that may save lives.
pub struct Suggestion<G: Game> {
    /// All that the seat does in the chapter, one a frame from its first.
    pub commands: Vec<G::Command>,
    /// How that differs from what was played, in a few sentences.
    pub text: String,
    /// The places that the text names, in the game's own coordinates, for its view to mark.
    pub places: Vec<Vec2>,
}
