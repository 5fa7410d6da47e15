//! Gathers the figures, as a table and as JSON, and holds them against their targets.

use std::ops::{Bound, RangeBounds};
use std::process::ExitCode;

use serde_json::{Map, Value as Json};

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Card {
    is_table: bool,
    lines: Vec<String>,
    json: Map<String, Json>,
    missed: Vec<String>,
}

impl Card {
    pub(crate) fn new(is_table: bool) -> Self {
        Self { is_table, lines: Vec::new(), json: Map::new(), missed: Vec::new() }
    }

    pub(crate) fn say(&mut self, line: impl std::fmt::Display) {
        if self.is_table {
            println!("{line}");
        }
        self.lines.push(line.to_string());
    }

    pub(crate) fn take_in(&mut self, other: Self) {
        other.lines.iter().for_each(|line| self.say(line));
        self.json.extend(other.json);
        self.missed.extend(other.missed);
    }

    /// Only for the JSON.
    pub(crate) fn keep(&mut self, key: &str, value: impl Into<Json>) {
        self.json.insert(key.to_owned(), value.into());
    }

    /// `..` is no target.
    pub(crate) fn figure(
        &mut self,
        key: &str,
        meaning: &str,
        value: f64,
        target: impl RangeBounds<f64>,
    ) {
        let wanted = match (target.start_bound(), target.end_bound()) {
            (Bound::Included(least), _) => format!("at least {least}"),
            (_, Bound::Included(most) | Bound::Excluded(most)) => format!("at most {most}"),
            _ => String::new(),
        };
        let verdict = if target.contains(&value) { "" } else { "  MISSED" };
        self.say(format_args!("  {meaning:<66}{value:>10.2}  {wanted}{verdict}"));
        self.missed.extend(
            (!verdict.is_empty()).then(|| format!("{key} is {value:.2}, and should be {wanted}")),
        );
        self.keep(key, value);
    }

    pub(crate) fn finish(mut self) -> ExitCode {
        self.missed.iter().for_each(|target| eprintln!("Missed: {target}."));
        let is_fine = self.missed.is_empty();
        self.keep("missed", self.missed.clone());
        if !self.is_table {
            println!("{:#}", Json::from(self.json));
        }
        if is_fine { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
