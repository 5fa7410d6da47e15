//! The table of games, with what the headless commands need of each.

use gemlock_core::Game;

use gemlock_runtime::{GameEntry, GameTable};

use crate::desync::{self, Illustrate};
use crate::{Drive, Error, ReplayFile, Simulate, Status, drive, replay, simulate};

/// The games that a program's commands know. The first is the default.
pub struct Games(pub(crate) GameTable<Commands>);

pub(crate) type ListedGame = GameEntry<Commands>;

/// The generic commands, instantiated for one game.
pub(crate) struct Commands {
    pub(crate) simulate: fn(&Simulate) -> Result<Status, Error>,
    #[cfg(feature = "online")]
    pub(crate) online: crate::online::OnlineCommands,
    pub(crate) drive: fn(&Drive) -> Result<Status, Error>,
    pub(crate) rebuild: replay::Rebuild,
    pub(crate) print_state: fn(&ReplayFile, Option<&str>) -> Result<Status, Error>,
    pub(crate) print_hashes: fn(&ReplayFile, bool) -> Result<Status, Error>,
    pub(crate) review: fn(&ReplayFile, bool) -> Result<Status, Error>,
    pub(crate) dump: fn(&ReplayFile) -> Result<(), Error>,
    pub(crate) build: fn(&replay::Script<'_>, &std::path::Path) -> Result<Status, Error>,
    pub(crate) desync: desync::DesyncFunctions,
    pub(crate) illustrate: Option<Illustrate>,
}

impl Commands {
    fn of<G: Game>() -> Self {
        Self {
            simulate: simulate::run::<G>,
            #[cfg(feature = "online")]
            online: crate::online::OnlineCommands::of::<G>(),
            drive: drive::run::<G>,
            rebuild: replay::rebuild::<G>,
            print_state: replay::print_state::<G>,
            print_hashes: replay::print_hashes::<G>,
            review: replay::review::<G>,
            dump: replay::dump::<G>,
            build: replay::build::<G>,
            desync: desync::DesyncFunctions::of::<G>(),
            illustrate: None,
        }
    }
}

impl Games {
    /// A list of one game.
    pub fn of<G: Game>() -> Self {
        Self(GameTable::of::<G>(Commands::of::<G>()))
    }

    /// The list with one more game.
    pub fn and<G: Game>(self) -> Self {
        Self(self.0.and::<G>(Commands::of::<G>()))
    }

    /// Gives the game that was listed last its images for `desync --html`.
    pub fn illustrated(mut self, illustrate: Illustrate) -> Self {
        self.0.last_mut().illustrate = Some(illustrate);
        self
    }

    /// Each game's name, with the newest revision of its rules.
    pub fn revisions(&self) -> impl Iterator<Item = (&'static str, u16)> {
        self.0.all().iter().map(|game| (game.name, game.revision))
    }
}
