//! The trait through which a game draws stills of its state.

use gemlock_core::{Game, Seat, Setup, World};
use gemlock_renderer::{Rect, Scene};

/// Turns a game's state into a [`Scene`], and optionally egui panels. A value of this type serves one match.
///
/// A view only reads the state. It may be shown the match's frames in any order, as a seek or a
/// rollback does, so what it caches must be keyed by content.
pub trait View: 'static {
    /// The game that it shows.
    type Game: Game;

    /// A view of the match that `setup` describes and `game` was built from.
    fn new(setup: &Setup, game: &Self::Game) -> Self;

    /// Lays out egui panels over the scene. `ui` covers the framing's area, and gets no input.
    ///
    /// A still calls this a few times, and then [`draw`](Self::draw) with the same arguments.
    fn panels(&mut self, _ui: &mut egui::Ui, _world: &World<Self::Game>, _framing: Framing) {}

    /// Adds a frame of that match to `scene`. It covers the framing's area, and nothing outside.
    fn draw(&mut self, world: &World<Self::Game>, framing: Framing, scene: &mut Scene);

    /// The focus in which a field of the state is best seen. `path` is a JSON Pointer into the state.
    fn focus_on(_path: &str) -> Focus {
        Focus::All
    }

    /// Marks fields on the frame that was drawn last, for a desync report. Each is a JSON Pointer
    /// and its value in this world. The marks lie under the panels.
    fn mark(&self, _world: &World<Self::Game>, _fields: &[(&str, String)], _scene: &mut Scene) {}
}

/// Which players are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    /// The whole match.
    #[default]
    All,
    /// One seat of the match, in detail.
    Seat(Seat),
    /// Two seats side by side. A game that cannot do that shows the whole match.
    Pair(Seat, Seat),
}

/// What a view is asked to show, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Framing {
    /// Which players to show.
    pub focus: Focus,
    /// The pixels to fill. There may be none, as in a minimised window.
    pub area: Rect,
}

impl Framing {
    /// `focus`, filling `area`.
    pub fn new(focus: Focus, area: Rect) -> Self {
        Self { focus, area }
    }
}
