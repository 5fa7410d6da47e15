//! `gemlock balance`: plays many seeded bot matches, and compares the figures with their targets.

pub(crate) mod bot_match;
mod depth;
mod exploits;
mod figure;
mod hexes;
mod pace;
mod studies;

use std::ops::Range;
use std::path::{Path, PathBuf};

use gemlock_cli::terminal::{self, Progress, TextTable};
use gemlock_cli::{Disk, Error, Games, RulesText, Run, Status, parse_choice};
use gemlock_core::{Choice, Setup};
use gemlock_gemtd::GemTd;
use rayon::prelude::*;
use serde_json::json;

use self::figure::Figure;
use self::studies::Study;

/// The arguments of `gemlock balance`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  gemlock balance\n  \
                        gemlock balance --rules mine.toml --only pace,solo --matches 50")]
pub struct Balance {
    /// The number of matches behind each figure
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    matches: u32,
    /// The seed of the first match; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Only these studies: pace, plans, solo, skill, mechanics, hexes, recipes, depth, heroes, exploits
    #[arg(long, value_name = "STUDY", value_delimiter = ',', value_parser = parse_choice::<Study>)]
    only: Vec<Study>,
    /// Study this ruleset [default: standard, with blitz's pace and classic's solo]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

/// Plays the matches of one study on one ruleset.
struct StudyRunner<'a> {
    /// A match under the ruleset. Each study puts in its own mode, players and seed.
    setup: Setup,
    arguments: &'a Balance,
    progress: &'a Progress,
}

impl StudyRunner<'_> {
    /// Runs one trial for each seed, on all cores. Each trial also receives its index.
    fn trials<T: Send>(
        &self,
        mode: &str,
        players: usize,
        trial: impl Fn(&Setup, usize) -> T + Sync,
    ) -> Vec<T> {
        self.trials_in(0..self.arguments.matches, mode, players, trial)
    }

    /// Like [`trials`](Self::trials), for the matches with these indices.
    fn trials_in<T: Send>(
        &self,
        numbers: Range<u32>,
        mode: &str,
        players: usize,
        trial: impl Fn(&Setup, usize) -> T + Sync,
    ) -> Vec<T> {
        let players = self.setup.players[..players].to_vec();
        let setup = Setup { mode: mode.to_owned(), players, ..self.setup.clone() };
        let run = |number: u32| {
            let seed = self.arguments.seed.wrapping_add(number.into());
            let result = trial(&Setup { seed, ..setup.clone() }, number as usize);
            self.progress.step();
            result
        };
        numbers.into_par_iter().map(run).collect()
    }
}

impl Run for Balance {
    fn run(self, _: &Games) -> Result<Status, Error> {
        let mut jobs = Vec::new();
        for &study in Study::ALL.iter().filter(|s| self.only.is_empty() || self.only.contains(s)) {
            let built_in = study.rulesets().iter().map(Path::new).collect();
            for rules in self.rules.as_deref().map_or(built_in, |rules| vec![rules]) {
                jobs.push((study, versus_under(rules)?));
            }
        }
        let matches = jobs.iter().map(|(study, _)| study.matches(self.matches)).sum();
        let progress = Progress::items("Playing", matches);
        let mut figures = Vec::new();
        for (study, setup) in jobs {
            let rules = setup.ruleset_name.clone();
            let found = study.run(&StudyRunner { setup, arguments: &self, progress: &progress });
            figures.extend(found.into_iter().map(|figure| (study, rules.clone(), figure)));
        }
        drop(progress);
        self.report(&figures)
    }
}

fn versus_under(rules: &Path) -> Result<Setup, Error> {
    let RulesText { name, text, .. } =
        RulesText::load(&Disk, gemlock_core::ruleset::BuiltIns::of::<GemTd>(), rules)?;
    let setup = Setup::new::<GemTd>("versus", 8, 0)?;
    setup.with_ruleset::<GemTd>(&name, &text).map_err(|error| Error::in_file(rules, error))
}

impl Balance {
    fn report(&self, figures: &[(Study, String, Figure)]) -> Result<Status, Error> {
        let missed = figures.iter().filter(|(.., figure)| !figure.is_met()).count();
        if self.json {
            let entry = |(study, rules, figure): &(Study, String, Figure)| {
                json!({
                    "study": study.name(),
                    "rules": rules,
                    "figure": figure.name,
                    "value": figure.value,
                    "min": figure.min,
                    "max": figure.max,
                    "met": figure.is_met(),
                })
            };
            let figures: Vec<_> = figures.iter().map(entry).collect();
            let (matches, seed) = (self.matches, self.seed.to_string());
            let ok = missed == 0;
            terminal::print_json(
                &json!({ "ok": ok, "matches": matches, "seed": seed, "figures": figures }),
            )?;
        } else {
            let mut table = TextTable::new(["Study", "Rules", "Figure", "Value", "Target", ""]);
            for (study, rules, figure) in figures {
                let name = figure.name.replace('_', " ");
                let verdict = if figure.is_met() { "" } else { "MISSED" };
                table.row([
                    study.name(),
                    rules,
                    &name,
                    &figure.value_text(),
                    &figure.target_text(),
                    verdict,
                ]);
            }
            let verdict = match missed {
                0 => "Every target holds".to_owned(),
                _ => format!("Targets missed: {missed}"),
            };
            terminal::print(&format!("{table}\n{verdict}. Matches a figure: {}.\n", self.matches))?;
        }
        Ok(if missed == 0 { Status::Fine } else { Status::Failed })
    }
}
