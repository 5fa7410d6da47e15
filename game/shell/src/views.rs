//! The views of a program, with their types erased.

use gemlock_cli::{Error, Games, ReplayFile};
use gemlock_core::Game;

use crate::illustration::illustrate;
use crate::{View, render};

/// The games that a program can show. The first is the default.
pub struct Views {
    games: Games,
    entries: Vec<Entry>,
}

/// What the commands need of one view.
pub(crate) struct Entry {
    game: &'static str,
    pub(crate) draw_frame: render::DrawFrame,
}

impl Entry {
    fn of<V: View>() -> Self {
        Self { game: V::Game::NAME, draw_frame: render::draw_frame::<V> }
    }
}

impl Views {
    /// A list of one view and its game.
    pub fn of<V: View>() -> Self {
        Self {
            games: Games::of::<V::Game>().illustrated(illustrate::<V>),
            entries: vec![Entry::of::<V>()],
        }
    }

    /// The list with one more view and its game.
    #[must_use]
    pub fn and<V: View>(mut self) -> Self {
        self.entries.push(Entry::of::<V>());
        Self { games: self.games.and::<V::Game>().illustrated(illustrate::<V>), ..self }
    }

    /// The same games, for the commands that draw nothing.
    pub fn games(&self) -> &Games {
        &self.games
    }

    /// The view of the game that a replay is of.
    pub(crate) fn showing(&self, file: &ReplayFile) -> Result<&Entry, Error> {
        let name = &file.replay().setup().game;
        self.entries.iter().find(|entry| entry.game == name).ok_or_else(|| {
            let known: Vec<_> = self.entries.iter().map(|entry| entry.game).collect();
            let problem = format!("this build has no game {name:?}, only {}", known.join(", "));
            Error::in_file(file.path(), problem)
        })
    }
}
