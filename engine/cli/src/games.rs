//! The games of a program, with their types erased.

use gemlock_core::ruleset::{self, RulesetError};
use gemlock_core::{Game, Mode, Setup};
use gemlock_transport::Invite;

use crate::desync::{self, Illustrate};
use crate::{
    Drive, Error, Host, Join, ReplayFile, Simulate, Status, drive, online, replay, simulate,
};

/// The games that a program's commands know. The first is the default.
pub struct Games(Vec<Entry>);

/// What the commands need of one game.
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    revision: u16,
    pub(crate) modes: &'static [Mode],
    pub(crate) rulesets: &'static [(&'static str, &'static str)],
    pub(crate) resolve: fn(&str) -> Result<String, RulesetError>,
    pub(crate) admit: fn(&str) -> Result<String, RulesetError>,
    relabelled: fn(&Setup) -> Setup,
    pub(crate) simulate: fn(&Simulate) -> Result<Status, Error>,
    pub(crate) host: fn(&Host) -> Result<Status, Error>,
    pub(crate) join: fn(&Join, Invite) -> Result<Status, Error>,
    pub(crate) drive: fn(&Drive) -> Result<Status, Error>,
    pub(crate) rebuild: replay::Rebuild,
    pub(crate) print_state: fn(&ReplayFile, Option<&str>) -> Result<Status, Error>,
    pub(crate) print_hashes: fn(&ReplayFile, bool) -> Result<Status, Error>,
    pub(crate) dump: fn(&ReplayFile) -> String,
    pub(crate) build: fn(&replay::Script<'_>, &std::path::Path) -> Result<Status, Error>,
    pub(crate) desync: desync::Tools,
    pub(crate) illustrate: Option<Illustrate>,
}

impl Entry {
    pub(crate) fn of<G: Game>() -> Self {
        Self {
            name: G::NAME,
            revision: G::REVISION,
            modes: G::MODES,
            rulesets: G::RULESETS,
            resolve: ruleset::resolve::<G>,
            admit: ruleset::admit::<G>,
            relabelled: Setup::relabelled::<G>,
            simulate: simulate::run::<G>,
            host: online::host::<G>,
            join: online::join::<G>,
            drive: drive::run::<G>,
            rebuild: ReplayFile::rebuild::<G>,
            print_state: replay::print_state::<G>,
            print_hashes: replay::print_hashes::<G>,
            dump: replay::dump::<G>,
            build: replay::build::<G>,
            desync: desync::Tools::of::<G>(),
            illustrate: None,
        }
    }
}

impl Games {
    /// A list of one game.
    pub fn of<G: Game>() -> Self {
        Self(vec![Entry::of::<G>()])
    }

    /// The list with one more game.
    pub fn and<G: Game>(mut self) -> Self {
        self.0.push(Entry::of::<G>());
        self
    }

    /// Gives the game that was listed last its pictures for `desync --html`.
    pub fn illustrated(mut self, illustrate: Illustrate) -> Self {
        self.0.last_mut().into_iter().for_each(|game| game.illustrate = Some(illustrate));
        self
    }

    /// Each game's name, with the newest revision of its rules.
    pub fn revisions(&self) -> impl Iterator<Item = (&'static str, u16)> {
        self.0.iter().map(|game| (game.name, game.revision))
    }

    /// [`Setup::relabelled`] for any of the games. The setup of another game stays as it is.
    pub(crate) fn relabelled(&self, setup: &Setup) -> Setup {
        let game = self.chosen(Some(&setup.game));
        game.map_or_else(|_| setup.clone(), |game| (game.relabelled)(setup))
    }

    pub(crate) fn all(&self) -> &[Entry] {
        &self.0
    }

    /// The game of a `--game` option, in any letter case.
    pub(crate) fn chosen(&self, name: Option<&str>) -> Result<&Entry, Error> {
        let Some(name) = name else { return Ok(&self.0[0]) };
        self.0.iter().find(|game| game.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known: Vec<_> = self.0.iter().map(|game| game.name).collect();
            Error::new(format_args!("this build has no game {name:?}, only {}", known.join(", ")))
        })
    }

    /// The game that a replay is of.
    pub(crate) fn playing(&self, file: &ReplayFile) -> Result<&Entry, Error> {
        let name = &file.replay().setup().game;
        self.chosen(Some(name)).map_err(|error| Error::in_file(file.path(), error))
    }
}
