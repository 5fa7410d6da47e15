//! What a game reports about a match, for the replay viewer and for statistics.

use egui::Color32;
use gemlock_core::{Frame, Game, Seat, World};

/// Follows one match from its start, and supplies its highlights, graphs and camera hints.
pub trait Commentator: Send + 'static {
    /// The game whose matches it follows.
    type Game: Game;

    /// What a match is divided into for statistics, such as `round`.
    const CHAPTER: &'static str;
    /// The figures sampled for each player. The viewer adds a count of their actions.
    const MEASURES: &'static [Measure];
    /// All kinds of its highlights, in the order of their lanes on the timeline.
    const KINDS: &'static [Kind];

    /// A commentator for a match at frame 0.
    fn new(world: &World<Self::Game>) -> Self;

    /// How many chapters a seat has finished. The count must never decrease.
    fn chapters_done(world: &World<Self::Game>, seat: Seat) -> u32;

    /// One value for each of the [`MEASURES`](Self::MEASURES).
    fn measure(&mut self, world: &World<Self::Game>, seat: Seat) -> Vec<f64>;

    /// The highlight, if any, for an event of the step that led to `world`.
    fn highlight(
        world: &World<Self::Game>,
        event: &<Self::Game as Game>::Event,
    ) -> Option<Highlight>;

    /// A seat's danger, for the automatic camera: from 0 for none to 1 for an imminent loss.
    fn danger(_world: &World<Self::Game>, _seat: Seat) -> f32 {
        0.0
    }
}

/// A figure that each player has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    /// Its name in snake case, such as `gold_earned`.
    pub name: &'static str,
    /// Whether it adds up over the match. Statistics then give what each chapter added.
    pub is_total: bool,
}

/// A kind of [`Highlight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    /// Its name in the plural, for the timeline's legend.
    pub name: &'static str,
    /// The colour of its marks.
    pub color: Color32,
    /// Where its highlights are shown.
    pub role: Role,
}

/// Where a kind of highlight is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A line across the timeline.
    Milestone,
    /// A mark on the timeline, which the automatic camera turns to in advance.
    Loss,
    /// A mark on the timeline, and a line of a build order.
    Feat,
    /// Only a line of a build order.
    Routine,
}

/// A notable moment of a match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Highlight {
    /// The first frame that shows it.
    pub frame: Frame,
    /// One of the commentator's [`KINDS`](Commentator::KINDS).
    pub kind: &'static Kind,
    /// The seat that did or suffered it, or `None` if it concerns all.
    pub seat: Option<Seat>,
    /// The seat that it was aimed at.
    pub target: Option<Seat>,
    /// A few words, without the players' names.
    pub text: String,
    /// How often it happened within two seconds.
    pub count: u32,
}

impl Highlight {
    /// A highlight at `world`'s frame.
    pub fn new<G: Game>(
        world: &World<G>,
        kind: &'static Kind,
        seat: Option<Seat>,
        text: impl Into<String>,
    ) -> Self {
        Self { frame: world.frame(), kind, seat, target: None, text: text.into(), count: 1 }
    }

    /// Sets the seat that it was aimed at.
    #[must_use]
    pub fn against(self, target: Seat) -> Self {
        Self { target: Some(target), ..self }
    }

    /// The text, with the count if a seat's highlight was repeated.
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
