//! Reviews a replay: each player's chance of winning over time, the turning points, and advice that
//! is proved by simulating it. `docs/coach.md` is the manual.
//!
//! A game supplies a [`Coach`]. A [`Reviewer`] plays the replay to it, lets its [`Search`] try other
//! commands in a [`Sandbox`] wherever a player lost lives, and plays each suggestion in the whole
//! match before it becomes [`Advice`]. A [`VariationRecorder`] turns advice into a replay.

mod coach;
mod reviewer;
mod sandbox;
mod survey;
#[cfg(test)]
mod tests;
mod turning_points;
mod variation;

use std::fmt;

pub use self::coach::{Assessment, Coach, Search, Suggestion};
pub use self::reviewer::{ReviewError, Reviewer};
pub use self::sandbox::Sandbox;
pub use self::variation::VariationRecorder;
use crate::{Command, Frame, Seat, Vec2};

/// What a [`Reviewer`] has found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// What the game calls a chapter, such as `wave`.
    pub chapter_name: &'static str,
    /// The chances at frame 0, at the end of each chapter, and at the last frame.
    pub chances: Vec<Chances>,
    /// The largest swings of the chances, in the order of their frames.
    pub turning_points: Vec<TurningPoint>,
    /// The advice, by seat and then by frame.
    pub advice: Vec<Advice>,
}

/// A probability, in ten-thousandths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chance(pub u16);

impl Chance {
    /// The probability 1.
    pub const CERTAIN: Self = Self(10_000);
}

/// Whole percent. Only what is impossible or certain shows as 0% or 100%.
impl fmt::Display for Chance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            1..50 => formatter.write_str("<1%"),
            9950..10_000 => formatter.write_str(">99%"),
            parts => write!(formatter, "{}%", parts.saturating_add(50) / 100),
        }
    }
}

/// Every player's chance of winning, from what was known at one frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chances {
    /// The frame.
    pub frame: Frame,
    /// The chapter that ends there; 0 at the start of the match.
    pub chapter: u32,
    /// By seat. Players who win together have the same chance.
    pub seats: Vec<Chance>,
}

/// A chapter that changed a player's chance by much.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TurningPoint {
    /// The chapter.
    pub chapter: u32,
    /// Its first frame.
    pub start: Frame,
    /// The frame at which it ended.
    pub frame: Frame,
    /// Whose chance fell most or, if nobody's fell, rose most.
    pub seat: Seat,
    /// That chance at the start.
    pub before: Chance,
    /// That chance at the end.
    pub after: Chance,
    /// What happened, in words that follow the player's name.
    pub text: String,
}

/// Commands that would have saved lives.
///
/// From `frame` on, `seat` gives `commands`, one a frame, and none of its own. All other inputs are
/// as recorded. When the chapter ends, the seat has `lives_saved` more lives than it had then in the
/// recorded match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// Whom it is for.
    pub seat: Seat,
    /// The chapter that it is about.
    pub chapter: u32,
    /// The chapter's first frame, which gets the first command.
    pub frame: Frame,
    /// The game's commands.
    pub commands: Vec<Command>,
    /// How it differs from what was played, in a few sentences.
    pub text: String,
    /// The places that the text names, in the game's own coordinates.
    pub places: Vec<Vec2>,
    /// The lives that the chapter cost as it was played.
    pub lives_lost: u32,
    /// How many of those the commands save.
    pub lives_saved: u32,
    /// The seat's lives at `end`.
    pub lives: u32,
    /// When the commands are played, the frame from which they are put to the test.
    pub action: Frame,
    /// When the commands are played, the frame at which the chapter ends.
    pub end: Frame,
    /// What `action` was in the recorded match.
    pub recorded_action: Frame,
    /// What `end` was in the recorded match.
    pub recorded_end: Frame,
}

impl Advice {
    /// What it achieves, such as `saves 9 of 14 lives`.
    pub fn claim(&self) -> String {
        match (self.lives_saved, self.lives_lost) {
            (1, ..=1) => "saves the life".into(),
            (2, ..=2) => "saves both lives".into(),
            (saved, lost) if saved >= lost => format!("saves all {saved} lives"),
            (saved, lost) => format!("saves {saved} of {lost} lives"),
        }
    }
}
