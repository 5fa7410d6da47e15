//! How a ruleset differs from the built-in ones, judged by its values and never by its name.

use std::fmt;

use gemlock_text::count;
use gemlock_text::name::{is_blank, look_alike};
use serde_json::Value as Json;

use super::document::{Document, child};
use super::{BuiltIns, RulesetError, resolve_at};
use crate::{Game, Setup};

/// A value is truncated to this many bytes for display.
const MAX_SHOWN_BYTES: usize = 60;

/// The differences between a ruleset and the nearest built-in one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// The built-in ruleset's name.
    pub base: &'static str,
    /// The keys whose values differ, in the ruleset's order.
    pub differences: Vec<Difference>,
}

/// One key whose value differs. Every field comes from users: escape it before showing it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The key, such as `waves.list[3].health`.
    pub key: String,
    /// The built-in value, or `None` if the key was added.
    pub base: Option<String>,
    /// The ruleset's value, or `None` if the key was removed.
    pub value: Option<String>,
}

impl Comparison {
    /// Such as `These rules differ from standard in 2 keys`, or `None` if they do not differ.
    pub fn heading(&self) -> Option<String> {
        let keys = count(self.differences.len() as u64, "key");
        (!self.differences.is_empty())
            .then(|| format!("These rules differ from {} in {keys}", self.base))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = &self.key;
        match (&self.value, &self.base) {
            (Some(value), Some(base)) => write!(formatter, "{key}: {value} instead of {base}"),
            (Some(value), None) => write!(formatter, "{key}: added, as {value}"),
            (None, _) => write!(formatter, "{key}: removed"),
        }
    }
}

/// Compares a ruleset with the nearest built-in one, as a rules revision reads both. `None` if it
/// cannot be read, or the game has none.
pub fn compare<G: Game>(text: &str, revision: u16) -> Option<Comparison> {
    let tree = values::<G>(text, revision).ok()?;
    let built_in = BuiltIns::of::<G>();
    let against = |(base, _)| {
        let text = built_in.text_at(base, revision)?;
        let mut differences = Vec::new();
        collect(
            String::new(),
            Some(&values::<G>(text, revision).ok()?),
            Some(&tree),
            &mut differences,
        );
        Some(Comparison { base, differences })
    };
    built_in.all().filter_map(against).min_by_key(|found| found.differences.len())
}

/// The name to display for a ruleset that claims `name`. If that looks like the name of a built-in
/// ruleset that had other values under that revision, the result is `modified standard` or the like.
pub fn label<G: Game>(name: &str, text: &str, revision: u16) -> String {
    let resolve = |text| resolve_at::<G>(text, revision);
    let name = &name[..name.floor_char_boundary(Setup::MAX_NAME_BYTES)];
    let built_in = BuiltIns::of::<G>();
    match built_in.all().find(|(known, _)| look_alike(known, name)) {
        Some((known, _))
            if built_in.text_at(known, revision).map(resolve) != Some(resolve(text)) =>
        {
            format!("modified {known}")
        }
        None if is_blank(name) => "custom".to_owned(),
        _ => name.to_owned(),
    }
}

/// The ruleset's values as a tree, including the defaults of keys that an older text lacks.
fn values<G: Game>(text: &str, revision: u16) -> Result<Json, RulesetError> {
    Document::parse(&resolve_at::<G>(text, revision)?, |document| document.to_tree())
}

fn collect(key: String, base: Option<&Json>, value: Option<&Json>, found: &mut Vec<Difference>) {
    let is_table = |item: &Json| item.is_object() || item.is_array();
    match (base, value) {
        _ if base == value => {}
        (Some(Json::Object(base)), Some(Json::Object(table))) => {
            let added = table.keys().filter(|name| !base.contains_key(*name));
            for name in base.keys().chain(added) {
                collect(child(&key, name), base.get(name), table.get(name), found);
            }
        }
        (Some(Json::Array(base)), Some(Json::Array(list)))
            if base.len() == list.len() || base.iter().chain(list).any(is_table) =>
        {
            for (index, (base, item)) in base.iter().zip(list).enumerate() {
                collect(format!("{key}[{index}]"), Some(base), Some(item), found);
            }
            if base.len() != list.len() {
                let [base, value] = [base, list].map(|it| Some(count(it.len() as u64, "item")));
                found.push(Difference { key, base, value });
            }
        }
        _ => found.push(Difference { key, base: base.map(show), value: value.map(show) }),
    }
}

fn show(value: &Json) -> String {
    let text = spell(value);
    match text.len() > MAX_SHOWN_BYTES {
        true => format!("{}…", &text[..text.floor_char_boundary(MAX_SHOWN_BYTES)]),
        false => text,
    }
}

/// A value in TOML's inline style, but without quotes.
fn spell(value: &Json) -> String {
    match value {
        Json::String(word) => word.clone(),
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(spell)).join(", ")),
        Json::Object(table) => {
            let entries = table.iter().map(|(name, value)| format!("{name} = {}", spell(value)));
            format!("{{ {} }}", Vec::from_iter(entries).join(", "))
        }
        _ => value.to_string(),
    }
}
