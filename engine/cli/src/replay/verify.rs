//! Verifies many replays side by side. One bad file does not stop the rest.

use std::path::{Path, PathBuf};

use super::signatures::Signatures;
use console::style;
use gemlock_core::replay::{Attestation, Verdict};
use gemlock_core::{Checkpoint, Frame, Peer, Setup, Work};
use gemlock_net::lobby::Roster;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use crate::games::ListedGame;
use crate::terminal::{self, Progress, count, escape};
use crate::{BudgetArguments, Disk, Error, Games, ReplayFile, RulesText, Status, rules, standings};

/// The result of verifying one file.
struct FileReport {
    path: PathBuf,
    finding: Result<CheckedReplay, Error>,
}

/// A file that could be read.
struct CheckedReplay {
    /// `None` if it was not played, because `--rules` or `--roster` refuses its header.
    rebuilt: Option<Rebuilt>,
    is_complete: bool,
    resumed_at: Option<Frame>,
    has_mismatch: bool,
    has_roster: bool,
    signatures: Signatures,
    flaw: Option<(Status, String)>,
}

/// How far a replay was played.
struct Rebuilt {
    last: Checkpoint,
    length: String,
    work: Work,
}

/// The `--rules` option, with its text for each game that takes it.
struct RequiredRules<'a> {
    argument: &'a Path,
    by_game: Vec<(&'static str, String)>,
}

pub(super) fn run(
    games: &Games,
    paths: &[PathBuf],
    rules: Option<&Path>,
    roster: Option<&Path>,
    budget: BudgetArguments,
    is_bisecting: bool,
    json: bool,
) -> Result<Status, Error> {
    let rules = rules.map(|argument| RequiredRules::load(games, argument)).transpose()?;
    let roster = roster.map(crate::arguments::read_roster).transpose()?;
    let is_single = matches!(paths, [path] if !path.is_dir());
    let files: Vec<_> =
        paths.iter().flat_map(|path| gemlock_store::files_under(path, "replay")).collect();
    let progress = (!is_single).then(|| Progress::items("Verifying", files.len() as u64));
    let report = |(path, found): (PathBuf, Result<(), Error>)| {
        let finding = found.and_then(|()| {
            examine(games, &budget.open(&path)?, rules.as_ref(), roster.as_ref(), is_single)
        });
        progress.iter().for_each(Progress::step);
        FileReport { path, finding }
    };
    let reports: Vec<_> = files.into_par_iter().with_max_len(1).map(report).collect();
    drop(progress);

    for report in &reports {
        match &report.finding {
            Ok(finding) if !json => terminal::print(&finding.describe(&report.path))?,
            Ok(_) => {}
            Err(error) => terminal::error(error),
        }
    }
    match (json, is_single) {
        (true, true) => terminal::print_json(&reports[0].to_json())?,
        (true, false) => terminal::print_json(&reports.iter().map(FileReport::to_json).collect())?,
        (false, true) => {}
        (false, false) => {
            let verified = reports.iter().filter(|report| report.status() == Status::Fine).count();
            terminal::print(&format!(
                "{verified} of {} verified\n",
                count(reports.len() as u64, "file")
            ))?;
        }
    }
    if is_bisecting {
        return Ok(bisection_status(&reports));
    }
    Ok(reports.iter().map(FileReport::status).max().unwrap_or_default())
}

/// Verifies a replay that is already in memory, and prints what `replay verify` would.
pub(crate) fn verify_one(games: &Games, file: ReplayFile, json: bool) -> Result<Status, Error> {
    let finding = examine(games, &file, None, None, true)?;
    let text = finding.describe(file.path());
    let report = FileReport { path: file.path().to_owned(), finding: Ok(finding) };
    if json { terminal::print_json(&report.to_json()) } else { terminal::print(&text) }?;
    Ok(report.status())
}

/// A block that an older build does not know looks like damage to it, so that skips the commit too.
fn bisection_status(reports: &[FileReport]) -> Status {
    if reports.iter().flat_map(|report| &report.finding).any(|finding| finding.has_mismatch) {
        Status::Failed
    } else if reports.iter().any(|report| report.status() > Status::CutShort) {
        Status::Skipped
    } else {
        Status::Fine
    }
}

fn examine(
    games: &Games,
    file: &ReplayFile,
    rules: Option<&RequiredRules<'_>>,
    roster: Option<&Roster>,
    with_bar: bool,
) -> Result<CheckedReplay, Error> {
    let (game, setup) = (games.0.find_for(file)?, file.replay().setup());
    let unplayed = CheckedReplay {
        rebuilt: None,
        is_complete: file.replay().is_complete(),
        resumed_at: file.replay().resumed_at(),
        has_mismatch: false,
        has_roster: roster.is_some(),
        signatures: Signatures::default(),
        flaw: None,
    };
    let other_rules = rules.and_then(|rules| rules.problem_with(game, setup));
    if let Some(problem) = other_rules.or_else(|| roster?.problem_with(setup)) {
        return Ok(CheckedReplay { flaw: Some((Status::Failed, problem)), ..unplayed });
    }
    let Verdict { last, mismatch, attestation, work, .. } = (game.front.rebuild)(file, with_bar)?;
    let unvouched = roster.and_then(|_| signature_problem(file, attestation));
    let flaws = unvouched
        .map(|problem| (Status::Failed, problem))
        .into_iter()
        .chain(crate::replay::worst_problem(file, mismatch));
    Ok(CheckedReplay {
        rebuilt: Some(Rebuilt { last, length: standings::length(last.frame, setup), work }),
        has_mismatch: mismatch.is_some(),
        signatures: Signatures::new(attestation, setup),
        flaw: flaws.max_by_key(|(status, _)| *status),
        ..unplayed
    })
}

/// Why a tournament cannot take a replay's result. Anyone can put any keys in a header, and each
/// side of a split can sign a result of its own.
fn signature_problem(file: &ReplayFile, attestation: Attestation) -> Option<String> {
    let has_referee = file.replay().setup().referee.is_some();
    let problem = if !file.replay().is_complete() {
        "it has no result, and the roster asks for a certified one"
    } else if attestation.signers.is_empty() {
        "nobody on the roster has signed it"
    } else if !attestation.is_certified {
        "its result is not certified, so the players who did not sign it may have another"
    } else if has_referee && !attestation.signers.contains(Peer::REFEREE) {
        "the referee has not signed its result"
    } else {
        return None;
    };
    Some(problem.to_owned())
}

impl<'a> RequiredRules<'a> {
    fn load(games: &Games, argument: &'a Path) -> Result<Self, Error> {
        let resolve = |game: &ListedGame| {
            rules::resolve(game, argument)?;
            Ok((game.name, RulesText::load(&Disk, game.built_in, argument)?.text))
        };
        let attempts: Vec<Result<_, Error>> = games.0.all().iter().map(resolve).collect();
        let by_game: Vec<_> = attempts.iter().flatten().cloned().collect();
        match attempts.into_iter().next() {
            Some(Err(error)) if by_game.is_empty() => Err(error),
            _ => Ok(Self { argument, by_game }),
        }
    }

    /// The values count and the ruleset's name does not. Both texts are resolved for the replay's
    /// rules revision, since an older one lacks the keys and the characters that were added later. A
    /// built-in name means the values that it had in that revision.
    fn problem_with(&self, game: &ListedGame, setup: &Setup) -> Option<String> {
        let resolve = |text: &str| (game.resolve)(text, setup.revision).ok();
        let required = self.by_game.iter().find(|(name, _)| *name == game.name);
        let built_in = game.built_in.text_at(&self.argument.to_string_lossy(), setup.revision);
        let required = required.and_then(|(_, text)| resolve(built_in.unwrap_or(text)));
        let is_required = required.is_some() && required == resolve(&setup.ruleset);
        let problem = format!("played under other rules than {}", self.argument.display());
        (!is_required).then_some(problem)
    }
}

impl FileReport {
    fn status(&self) -> Status {
        match &self.finding {
            Ok(finding) => finding.flaw.as_ref().map_or(Status::Fine, |(status, _)| *status),
            Err(_) => Status::Unusable,
        }
    }

    fn to_json(&self) -> Json {
        let finding = self.finding.as_ref().ok();
        let problem = match &self.finding {
            Ok(finding) => finding.flaw.as_ref().map(|(_, problem)| problem.clone()),
            Err(error) => Some(error.to_string()),
        };
        let rebuilt = finding.and_then(|finding| finding.rebuilt.as_ref());
        let unsigned = Signatures::default();
        let signatures = finding.map_or(&unsigned, |finding| &finding.signatures);
        json!({
            "file": self.path.to_string_lossy(),
            "ok": self.status() <= Status::CutShort,
            "complete": finding.is_some_and(|finding| finding.is_complete),
            "frames": rebuilt.map(|rebuilt| rebuilt.last.frame),
            "final_hash": rebuilt.map(|rebuilt| rebuilt.last.hash.to_string()),
            "work": rebuilt.map(|rebuilt| rebuilt.work.millions()),
            "signed_by": signatures.seats(),
            "signers": signatures.to_json(),
            "certified": signatures.is_certified,
            "resumed_at": finding.and_then(|finding| finding.resumed_at),
            "error": problem,
        })
    }
}

impl CheckedReplay {
    fn describe(&self, path: &Path) -> String {
        let path = escape(path.display());
        let resumed = |frame| format!("  a copy of another match up to frame {frame}\n");
        let resumed = self.resumed_at.map(resumed).unwrap_or_default();
        match (&self.flaw, &self.rebuilt) {
            (None, Some(Rebuilt { length, last, .. })) => format!(
                "{path}: {}, {length}, final hash {}\n{resumed}{}",
                style("verified").green(),
                last.hash,
                self.signatures.describe(self.has_roster)
            ),
            (Some((Status::CutShort, _)), Some(Rebuilt { length, last, .. })) => {
                let verdict = style("sound but cut short").yellow();
                format!("{path}: {verdict}, {length}, last hash {}\n", last.hash)
            }
            (flaw, _) => {
                let problem = flaw.as_ref().map_or("", |(_, problem)| problem);
                format!("{path}: {}, {}\n", style("FAILED").red(), escape(problem))
            }
        }
    }
}
