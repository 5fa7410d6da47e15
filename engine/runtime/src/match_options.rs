//! From what a user has chosen to the setup of a new match.

use std::path::{Path, PathBuf};

use gemlock_core::ruleset::BuiltIns;
use gemlock_core::{Game, Mode, Setup, Wish, ruleset};

use crate::{Error, Storage};

/// The choices for a new match. What is left open takes its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MatchOptions {
    /// The mode's name. The default is the game's first.
    pub mode: Option<String>,
    /// The number of seats. The default is the most that the mode takes.
    pub players: Option<usize>,
    /// A built-in ruleset's name, or a TOML file. The default is the game's first ruleset.
    pub rules: Option<PathBuf>,
    /// The teams and picks of the first seats, each as [`Wish::parse`] reads it.
    pub picks: Vec<String>,
}

impl MatchOptions {
    /// The match of `G` that the options describe.
    pub fn setup<G: Game>(&self, storage: &dyn Storage, seed: u64) -> Result<Setup, Error> {
        let mode = self.mode.as_deref().map_or(Ok(G::MODES[0]), Mode::named::<G>)?;
        let setup = Setup::new::<G>(mode.name, self.players.unwrap_or(mode.max_players), seed)?;
        let setup = match &self.rules {
            Some(rules) => RulesText::apply::<G>(storage, rules, setup)?,
            None => setup,
        };
        let wishes: Result<Vec<_>, _> = self.picks.iter().map(|it| Wish::parse::<G>(it)).collect();
        Ok(setup.with_lineup::<G>(&wishes.map_err(Error::new)?)?)
    }
}

/// A ruleset as it was written, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RulesText {
    /// The built-in ruleset's name, or the file's without its extension.
    pub name: String,
    /// The TOML.
    pub text: String,
}

impl RulesText {
    /// The game's [built-in ruleset](Game::RULESETS) with that name, or else the file at that path.
    pub fn load(storage: &dyn Storage, built_in: BuiltIns, rules: &Path) -> Result<Self, Error> {
        if let Some((name, text)) = built_in.find(&rules.to_string_lossy()) {
            return Ok(Self { name: name.to_owned(), text: text.to_owned() });
        }
        match storage.read_text(rules, ruleset::MAX_BYTES) {
            Err(Error::NotFound(_)) if built_in.all().next().is_some() => {
                let known = built_in.names();
                let problem = format_args!("no such file, and the built-in rulesets are {known}");
                Err(Error::in_file(rules, problem))
            }
            text => {
                let name = rules.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                Ok(Self { name, text: text? })
            }
        }
    }

    /// [Loads](Self::load) a ruleset, and puts it into a setup if a new match may have it.
    pub fn apply<G: Game>(
        storage: &dyn Storage,
        rules: &Path,
        setup: Setup,
    ) -> Result<Setup, Error> {
        let Self { name, text } = Self::load(storage, BuiltIns::of::<G>(), rules)?;
        setup.with_ruleset::<G>(&name, &text).map_err(|error| Error::in_file(rules, error))
    }
}
