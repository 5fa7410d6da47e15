//! Gathers the figures, as a table and as JSON, and checks them against their targets.

use std::ops::{Bound, RangeBounds};
use std::process::ExitCode;

use serde_json::{Map, Value as Json};

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Scorecard {
    is_table: bool,
    lines: Vec<String>,
    json: Map<String, Json>,
    missed: Vec<String>,
}

impl Scorecard {
    pub(crate) fn new(is_table: bool) -> Self {
        Self { is_table, lines: Vec::new(), json: Map::new(), missed: Vec::new() }
    }

    pub(crate) fn print_line(&mut self, line: impl std::fmt::Display) {
        if self.is_table {
            println!("{line}");
        }
        self.lines.push(line.to_string());
    }

    pub(crate) fn merge(&mut self, other: Self) {
        other.lines.iter().for_each(|line| self.print_line(line));
        self.json.extend(other.json);
        self.missed.extend(other.missed);
    }

    /// Adds a value to the JSON, but not to the table.
    pub(crate) fn record(&mut self, key: &str, value: impl Into<Json>) {
        self.json.insert(key.to_owned(), value.into());
    }

    /// Adds a figure to the table and the JSON. Pass `..` if it has no target.
    pub(crate) fn figure(
        &mut self,
        key: &str,
        label: &str,
        value: f64,
        target: impl RangeBounds<f64>,
    ) {
        let wanted = match (target.start_bound(), target.end_bound()) {
            (Bound::Included(least), _) => format!("at least {least}"),
            (_, Bound::Included(most) | Bound::Excluded(most)) => format!("at most {most}"),
            _ => String::new(),
        };
        let verdict = if target.contains(&value) { "" } else { "  MISSED" };
        self.print_line(format_args!("  {label:<66}{value:>10.2}  {wanted}{verdict}"));
        if !target.contains(&value) {
            self.missed.push(format!("{key} is {value:.2}, and should be {wanted}"));
        }
        self.record(key, value);
    }

    pub(crate) fn finish(mut self) -> ExitCode {
        self.missed.iter().for_each(|target| eprintln!("Missed: {target}."));
        let is_fine = self.missed.is_empty();
        self.record("missed", self.missed.clone());
        if !self.is_table {
            println!("{:#}", Json::from(self.json));
        }
        if is_fine { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
