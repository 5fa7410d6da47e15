//! A game's tunable values, read from TOML.
//!
//! A file may begin with `extends = "NAME"` and then state only what differs from that built-in
//! ruleset: tables are merged, lists are replaced, and `false` removes a key. Letter case does
//! not matter in keys or words. Decimals never pass through a float.

mod bounded;
mod built_in;
mod compare;
mod deserialize;
mod document;
mod every;
mod signed;
#[cfg(test)]
mod tests;
mod version;

pub use bounded::{Decimal, Int, List};
pub use built_in::BuiltIns;
pub use compare::{Comparison, Difference, compare, label};
pub use every::Every;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
pub use signed::{SignedDecimal, SignedInt};
pub use version::{FileFormat, NewerVersion};

use self::deserialize::{ErrorKind, from_tree};
use self::document::Document;
#[doc(hidden)]
pub use self::document::check_nesting;
use crate::Game;

/// The largest ruleset, as written and as resolved.
pub const MAX_BYTES: usize = 256 << 10;

/// The type that a game reads its ruleset into. Build it from [`Int`], [`Decimal`], their signed
/// kinds, [`List`] and [`Every`], with `#[serde(deny_unknown_fields)]`. A key that is added after a release needs a
/// `#[serde(default)]` that never changes, since replays carry their rulesets.
pub trait Ruleset: Serialize + DeserializeOwned {
    /// Checks what the types cannot express: that the values are consistent with each other.
    fn check(&self) -> Result<(), RulesetError> {
        Ok(())
    }

    /// Refuses rules that are valid, but too slow or too long to play. Only new matches are
    /// checked, so this may become stricter after a release without breaking old replays.
    fn check_playable(&self) -> Result<(), RulesetError> {
        Ok(())
    }
}

/// The ruleset of a game that has no numbers to tune.
#[derive(Clone, Copy, Debug, Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoRules {}

impl Ruleset for NoRules {}

/// A mistake in a ruleset.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}{problem}",
    line.map(|line| format!("line {line}: ")).unwrap_or_default(),
    if key.is_empty() { String::new() } else { format!("{}: ", key.escape_debug()) })]
#[non_exhaustive]
pub struct RulesetError {
    /// The line of the file, from 1.
    pub line: Option<usize>,
    /// The key, such as `waves[3].creep`. Lists count from 0.
    pub key: String,
    /// What is wrong, and what is allowed.
    pub problem: String,
    kind: ErrorKind,
}

impl RulesetError {
    /// A mistake at a key such as `waves[3].creep`. The engine finds the line.
    pub fn at(key: impl Into<String>, problem: impl Into<String>) -> Self {
        // The message may quote the file, so remove anything that could be a terminal escape
        // sequence.
        let problem = problem.into().replace(char::is_control, " ");
        Self { line: None, key: key.into(), problem, kind: ErrorKind::Other }
    }
}

/// Returns an error at `key` unless `holds` is true. It is meant for [`Ruleset::check`].
pub fn require(
    holds: bool,
    key: impl Into<String>,
    problem: impl Into<String>,
) -> Result<(), RulesetError> {
    if holds { Ok(()) } else { Err(RulesetError::at(key, problem)) }
}

/// The text of the game's built-in ruleset of that name, in any letter case.
pub fn built_in<G: Game>(name: &str) -> Option<&'static str> {
    BuiltIns::of::<G>().find(name).map(|(_, text)| text)
}

/// Reads and checks a ruleset.
pub fn read<G: Game>(text: &str) -> Result<G::Rules, RulesetError> {
    Document::parse(text, |document| read_document::<G>(document, G::REVISION))
}

fn read_document<G: Game>(document: &Document, revision: u16) -> Result<G::Rules, RulesetError> {
    let tree = document.to_tree().map_err(|error| document.locate(error))?;
    let extends = tree.get("extends").is_some();
    extend::<G>(tree, revision, BuiltIns::of::<G>().all().count())
        .and_then(|tree| interpret(tree, revision))
        .map_err(|error| {
            let mut error = document.locate(error);
            if extends && error.line.is_none() && !error.key.is_empty() {
                error.problem += " (in the ruleset that this one extends)";
            } else if let Some((name, _)) = G::RULESETS.first()
                && !extends
                && error.kind == ErrorKind::MissingKey
            {
                error.problem +=
                    &format!("; to change only some keys, begin with extends = {name:?}");
            }
            error
        })
}

/// Reads and checks a ruleset, and writes all of its values in canonical form. Two files with the
/// same meaning give the same text, which does not depend on any built-in ruleset.
pub fn resolve<G: Game>(text: &str) -> Result<String, RulesetError> {
    resolve_at::<G>(text, G::REVISION)
}

/// Like [`resolve`], for a match of any rules revision. `extends` takes the values that its name had
/// then, and the entries of an [`Every`] for newer variants are left out.
pub fn resolve_at<G: Game>(text: &str, revision: u16) -> Result<String, RulesetError> {
    write(&Document::parse(text, |document| read_document::<G>(document, revision))?)
}

/// Like [`resolve`], for a new match: the rules must also be [playable](Ruleset::check_playable).
pub fn admit<G: Game>(text: &str) -> Result<String, RulesetError> {
    let rules = read::<G>(text)?;
    rules.check_playable().map_err(|error| locate(text, error))?;
    write(&rules)
}

fn write(rules: &impl Ruleset) -> Result<String, RulesetError> {
    let resolved =
        toml::to_string(rules).map_err(|error| RulesetError::at("", error.to_string()))?;
    document::check_size(&resolved)?;
    Ok(resolved)
}

/// Reads the output of [`resolve`], or another TOML file in the same style, such as a save.
/// `extends` is not allowed here, because its meaning would change with the build.
pub fn parse<R: Ruleset>(text: &str) -> Result<R, RulesetError> {
    parse_at(text, u16::MAX)
}

/// Like [`parse`], for the ruleset of a match of any rules revision.
pub fn parse_at<R: Ruleset>(text: &str, revision: u16) -> Result<R, RulesetError> {
    Document::parse(text, |document| {
        let rules = document.to_tree().and_then(|tree| interpret(tree, revision));
        rules.map_err(|error| document.locate(error))
    })
}

/// Adds the line number to an error that was found after [`parse`].
pub fn locate(text: &str, error: RulesetError) -> RulesetError {
    Document::parse(text, |document| Ok(document.locate(error))).unwrap_or_else(|earlier| earlier)
}

/// Merges a ruleset into the one that it extends, following at most `depth` levels of `extends`.
fn extend<G: Game>(mut tree: Json, revision: u16, depth: usize) -> Result<Json, RulesetError> {
    let Some(name) = tree.as_object_mut().and_then(|table| table.shift_remove("extends")) else {
        return Ok(tree);
    };
    let text = name.as_str().and_then(|name| BuiltIns::of::<G>().text_at(name, revision));
    let text = text.filter(|_| depth > 0).ok_or_else(|| {
        let known = BuiltIns::of::<G>().names();
        RulesetError::at("extends", format!("expected one of {known}, not {name}"))
    })?;
    let mut base =
        extend::<G>(Document::parse(text, |document| document.to_tree())?, revision, depth - 1)?;
    merge(&mut base, tree);
    Ok(base)
}

fn merge(base: &mut Json, changes: Json) {
    match (base, changes) {
        (Json::Object(base), Json::Object(changes)) => {
            for (key, change) in changes {
                if change == false && base.get(&key).is_some_and(|old| !old.is_boolean()) {
                    base.shift_remove(&key);
                } else {
                    merge(base.entry(key).or_insert(Json::Null), change);
                }
            }
        }
        (base, change) => *base = change,
    }
}

fn interpret<R: Ruleset>(tree: Json, revision: u16) -> Result<R, RulesetError> {
    let rules: R = from_tree(tree, revision).map_err(|mut error| {
        error.problem.extend(error.newer_version_hint("the game"));
        error
    })?;
    rules.check()?;
    Ok(rules)
}
