//! The table of games that a program can draw stills of.

use gemlock_cli::Games;
use gemlock_runtime::GameTable;

use crate::View;
use crate::illustration::illustrate;
use crate::render::{DrawFrame, draw_frame};

/// The games that a program can show. The first is the default.
pub struct Views {
    games: Games,
    pub(crate) table: GameTable<DrawFrame>,
}

impl Views {
    /// A list of one view and its game.
    pub fn of<V: View>() -> Self {
        Self {
            games: Games::of::<V::Game>().illustrated(illustrate::<V>),
            table: GameTable::of::<V::Game>(draw_frame::<V>),
        }
    }

    /// The list with one more view and its game.
    #[must_use]
    pub fn and<V: View>(self) -> Self {
        Self {
            games: self.games.and::<V::Game>().illustrated(illustrate::<V>),
            table: self.table.and::<V::Game>(draw_frame::<V>),
        }
    }

    /// The same games, for the commands that draw nothing.
    pub fn games(&self) -> &Games {
        &self.games
    }
}
