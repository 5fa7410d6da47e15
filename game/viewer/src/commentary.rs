//! What a game says about a match for its spectators.

use egui::Color32;
use gemlock_core::{Frame, Game, Seat, World};

/// Follows one match from its start, and says what is worth marking, graphing and looking at.
pub trait Commentator: Send + 'static {
    /// The game that it knows.
    type Game: Game;

    /// What a match is divided into for statistics, such as `wave`.
    const CHAPTER: &'static str;
    /// The figures of each player. The viewer adds their actions.
    const MEASURES: &'static [Measure];
    /// All kinds of its highlights, in the order of their lanes on the timeline.
    const KINDS: &'static [Kind];

    /// One for a match that has yet to start.
    fn new(world: &World<Self::Game>) -> Self;

    /// How many chapters a seat has behind it. It never goes down.
    fn chapters_done(world: &World<Self::Game>, seat: Seat) -> u32;

    /// One value for each of the [`MEASURES`](Self::MEASURES).
    fn measure(&mut self, world: &World<Self::Game>, seat: Seat) -> Vec<f64>;

    /// What an event of the step to `world` means to a spectator, if anything.
    fn highlight(
        world: &World<Self::Game>,
        event: &<Self::Game as Game>::Event,
    ) -> Option<Highlight>;

    /// How much a seat has to fear now: 0 for nothing, and 1 for a loss that is about to happen.
    fn danger(_world: &World<Self::Game>, _seat: Seat) -> f32 {
        0.0
    }
}

/// A figure that each player has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    /// In snake case, such as `maze_length`.
    pub name: &'static str,
    /// Whether it adds up over the match. Statistics then give what each chapter added.
    pub is_total: bool,
}

/// A kind of [`Highlight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    /// In the plural, for the timeline's legend.
    pub name: &'static str,
    /// Of its marks.
    pub color: Color32,
    /// Where it shows.
    pub role: Role,
}

/// Where a kind of highlight shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A line across the timeline.
    Milestone,
    /// A mark on the timeline, which the automatic camera is in time for.
    Loss,
    /// A mark on the timeline, and a line of a build order.
    Feat,
    /// Only a line of a build order.
    Routine,
}

/// Something that a spectator may want to know of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Highlight {
    /// The first frame that shows it.
    pub frame: Frame,
    /// What sort of thing it is.
    pub kind: &'static Kind,
    /// Who did or suffered it, unless it concerns all.
    pub seat: Option<Seat>,
    /// Whom it was done to.
    pub target: Option<Seat>,
    /// A few words, without the players' names.
    pub text: String,
    /// How often it happened within two seconds.
    pub count: u32,
}

impl Highlight {
    /// Something that has just happened in `world`.
    pub fn new<G: Game>(
        world: &World<G>,
        kind: &'static Kind,
        seat: Option<Seat>,
        text: impl Into<String>,
    ) -> Self {
        Self { frame: world.frame(), kind, seat, target: None, text: text.into(), count: 1 }
    }

    /// The same, done to a seat.
    #[must_use]
    pub fn against(self, target: Seat) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Its text, with its count if it has one.
    pub(crate) fn describe(&self) -> String {
        match self.count {
            2.. if self.seat.is_some() => format!("{} ×{}", self.text, self.count),
            _ => self.text.clone(),
        }
    }

    pub(crate) fn concerns(&self, seat: Seat) -> bool {
        self.seat.is_none_or(|own| own == seat) || self.target == Some(seat)
    }
}
