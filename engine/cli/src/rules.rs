//! The `rules` commands.

use std::path::{Path, PathBuf};

use gemlock_core::ruleset;
use serde_json::{Value as Json, json};

use crate::games::ListedGame;
use crate::terminal::{self, TextTable, escape};
use crate::{Disk, Error, Games, RulesText, Run, Status};

fn names<'a>(rulesets: &[(&'a str, &str)]) -> Vec<&'a str> {
    rulesets.iter().map(|(name, _)| *name).collect()
}

/// The ruleset that an argument names, in its standard form.
pub(crate) fn resolve(game: &ListedGame, argument: &Path) -> Result<String, Error> {
    let rules = RulesText::load(&Disk, game.built_in, argument)?;
    (game.resolve)(&rules.text, game.revision).map_err(|error| Error::in_file(argument, error))
}

/// The commands under `rules`.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum RulesCommand {
    /// List each game's modes and built-in rulesets, the default first
    #[command(after_help = "Example:\n  gemlock rules list --json")]
    #[non_exhaustive]
    List {
        /// Only this game
        #[arg(long)]
        game: Option<String>,
        /// Print one JSON value
        #[arg(long)]
        json: bool,
    },
    /// Print a ruleset as it was written, to start a mod from
    #[command(after_help = "Examples:\n  gemlock rules show standard > mine.toml\n  \
                            gemlock rules show mine.toml --resolved")]
    #[non_exhaustive]
    Show {
        /// A built-in ruleset, or a TOML file [default: the game's first]
        #[arg(value_name = "NAME|FILE")]
        rules: Option<PathBuf>,
        /// The game [default: the first of `rules list`]
        #[arg(long)]
        game: Option<String>,
        /// Print every value, with `extends` applied, as a replay stores it
        #[arg(long)]
        resolved: bool,
    },
    /// Check rulesets, and name the line and key of a mistake
    #[command(after_help = "Example:\n  gemlock rules check mine.toml")]
    #[non_exhaustive]
    Check {
        /// Built-in rulesets, or TOML files
        #[arg(value_name = "NAME|FILE", required = true)]
        rules: Vec<PathBuf>,
        /// The game [default: the first of `rules list`]
        #[arg(long)]
        game: Option<String>,
        /// Print one JSON value
        #[arg(long)]
        json: bool,
    },
}

impl Run for RulesCommand {
    fn run(self, games: &Games) -> Result<Status, Error> {
        match self {
            Self::List { game: None, json } => list(games.0.all(), json),
            Self::List { game, json } => {
                list(std::slice::from_ref(games.0.find(game.as_deref())?), json)
            }
            Self::Show { rules, game, resolved } => {
                show(games.0.find(game.as_deref())?, rules, resolved)
            }
            Self::Check { rules, game, json } => {
                check(games.0.find(game.as_deref())?, &rules, json)
            }
        }
    }
}

fn list(games: &[ListedGame], json: bool) -> Result<Status, Error> {
    let mut table = TextTable::new(["Game", "Modes", "Rulesets"]);
    let mut entries = Vec::new();
    for game in games {
        let modes: Vec<_> = game.modes.iter().map(|mode| mode.name).collect();
        let rulesets = names(game.rulesets);
        table.row([game.name, &modes.join(", "), &rulesets.join(", ")]);
        entries.push(json!({ "game": game.name, "modes": modes, "rulesets": rulesets }));
    }
    if json { terminal::print_json(&entries.into()) } else { terminal::print(&table.to_string()) }?;
    Ok(Status::Fine)
}

fn show(game: &ListedGame, argument: Option<PathBuf>, resolved: bool) -> Result<Status, Error> {
    let argument = argument.or_else(|| Some(game.rulesets.first()?.0.into()));
    let argument =
        argument.ok_or_else(|| Error::new(format_args!("{} has no rulesets", game.name)))?;
    let text = match resolved {
        true => resolve(game, &argument)?,
        false => RulesText::load(&Disk, game.built_in, &argument)?.text,
    };
    let line = |line: &str| line.split('\t').map(escape).collect::<Vec<_>>().join("\t") + "\n";
    terminal::print(&text.lines().map(line).collect::<String>())?;
    Ok(Status::Fine)
}

fn check(game: &ListedGame, arguments: &[PathBuf], json: bool) -> Result<Status, Error> {
    let (mut status, mut entries) = (Status::Fine, Vec::new());
    for argument in arguments {
        let file = argument.to_string_lossy();
        let loaded = RulesText::load(&Disk, game.built_in, argument);
        entries.push(match loaded.map(|rules| (game.admit)(&rules.text)) {
            Ok(Ok(_)) => {
                if !json {
                    terminal::print(&format!(
                        "{}: a valid ruleset of {}\n",
                        escape(&file),
                        game.name
                    ))?;
                }
                json!({ "file": file, "ok": true })
            }
            Ok(Err(mistake)) => {
                status = status.max(Status::Failed);
                terminal::error(Error::in_file(argument, &mistake));
                let ruleset::RulesetError { line, key, problem, .. } = mistake;
                json!({ "file": file, "ok": false, "line": line, "key": key, "error": problem })
            }
            Err(error) => {
                status = Status::Unusable;
                terminal::error(&error);
                json!({ "file": file, "ok": false, "error": error.to_string() })
            }
        });
    }
    if json {
        terminal::print_json(&if entries.len() == 1 {
            entries.remove(0)
        } else {
            Json::Array(entries)
        })?;
    }
    Ok(status)
}
