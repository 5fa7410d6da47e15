//! The table of a program's games.

use gemlock_core::ruleset::{self, RulesetError};
use gemlock_core::{Game, Mode, PickSlot, Setup};

use crate::{Error, MatchOptions, ReplayFile, Storage};

/// A program's games, with their types erased. It is never empty, and the first is the default.
///
/// `F` is what a front end needs of each game besides: mostly its generic functions, instantiated for
/// that game. `Games`, `Views`, `Titles` and the browser's list are each one of these tables.
#[derive(Clone)]
pub struct GameTable<F>(Vec<GameEntry<F>>);

/// One game of a [`GameTable`].
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct GameEntry<F> {
    /// [`Game::NAME`].
    pub name: &'static str,
    /// [`Game::REVISION`].
    pub revision: u16,
    /// [`Game::MODES`].
    pub modes: &'static [Mode],
    /// [`Game::RULESETS`].
    pub rulesets: &'static [(&'static str, &'static str)],
    /// Those, and the rulesets of earlier releases.
    pub built_in: ruleset::BuiltIns,
    /// [`MatchOptions::setup`].
    pub setup: fn(&MatchOptions, &dyn Storage, u64) -> Result<Setup, Error>,
    /// [`Game::PICKS`].
    pub picks: &'static [PickSlot],
    /// [`ruleset::resolve_at`].
    pub resolve: fn(&str, u16) -> Result<String, RulesetError>,
    /// [`ruleset::admit`].
    pub admit: fn(&str) -> Result<String, RulesetError>,
    relabelled: fn(&Setup) -> Setup,
    /// The front end's part.
    pub front: F,
}

impl<F> GameEntry<F> {
    /// The same game, for another front end.
    pub fn with<T>(&self, front: T) -> GameEntry<T> {
        let Self {
            name,
            revision,
            modes,
            rulesets,
            built_in,
            setup,
            picks,
            resolve,
            admit,
            relabelled,
            ..
        } = *self;
        GameEntry {
            name,
            revision,
            modes,
            rulesets,
            built_in,
            setup,
            picks,
            resolve,
            admit,
            relabelled,
            front,
        }
    }
}

impl<F> GameTable<F> {
    /// A table of one game.
    pub fn of<G: Game>(front: F) -> Self {
        Self(Vec::new()).and::<G>(front)
    }

    /// The table with one more game.
    #[must_use]
    pub fn and<G: Game>(mut self, front: F) -> Self {
        self.0.push(GameEntry {
            name: G::NAME,
            revision: G::REVISION,
            modes: G::MODES,
            rulesets: G::RULESETS,
            built_in: ruleset::BuiltIns::of::<G>(),
            setup: MatchOptions::setup::<G>,
            picks: G::PICKS,
            resolve: ruleset::resolve_at::<G>,
            admit: ruleset::admit::<G>,
            relabelled: Setup::relabelled::<G>,
            front,
        });
        self
    }

    /// The same games, for another front end.
    pub fn map<T>(&self, front: impl Fn(&F) -> T) -> GameTable<T> {
        GameTable(self.0.iter().map(|game| game.with(front(&game.front))).collect())
    }

    /// Every game, in the order of listing.
    pub fn all(&self) -> &[GameEntry<F>] {
        &self.0
    }

    /// The front end's part of the game that was listed last.
    pub fn last_mut(&mut self) -> &mut F {
        &mut self.0.last_mut().expect("a table is never empty").front
    }

    /// The game of that name in any letter case, or the default without a name.
    pub fn find(&self, name: Option<&str>) -> Result<&GameEntry<F>, Error> {
        let Some(name) = name else { return Ok(&self.0[0]) };
        self.0.iter().find(|game| game.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = self.0.iter().map(|game| game.name).collect();
            Error::UnknownGame { name: name.to_owned(), known }
        })
    }

    /// The game of a replay.
    pub fn find_for(&self, file: &ReplayFile) -> Result<&GameEntry<F>, Error> {
        let name = &file.replay().setup().game;
        self.find(Some(name)).map_err(|error| Error::in_file(file.path(), error))
    }

    /// [`Setup::relabelled`] for any of the games. The setup of an unknown game is left as it is.
    pub fn relabelled(&self, setup: &Setup) -> Setup {
        let game = self.find(Some(&setup.game));
        game.map_or_else(|_| setup.clone(), |game| (game.relabelled)(setup))
    }
}
