//! Reads desync reports and the replays beside them, and has them explained.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use gemlock_core::desync::{Explanation, Report};
use gemlock_core::replay::Replay;
use gemlock_core::{MAX_PEERS, Peer, Setup};

use super::Conclusion;
use crate::{Disk, Error, Games, ReplayFile, Storage};

/// The most bytes of states in all the reports that are explained together.
const MAX_STATE_BYTES: usize = 64 << 20;
/// Each peer's report of a long match has the same long log, and one is enough. So once the logs add
/// up to this, those of the later desyncs are cut back to their last frames.
const LOG_BUDGET_BYTES: usize = 32 << 20;

/// Reads reports, which must all be of one match.
fn read_all(paths: &[PathBuf]) -> Result<Vec<Report>, Error> {
    let (mut reports, mut state_bytes) = (Vec::<Report>::new(), 0);
    for path in paths {
        let file = Disk.read_start(path, Report::MAX_BYTES + 1)?;
        let report = Report::from_bytes(&file).map_err(|error| Error::in_file(path, error))?;
        if reports.first().is_some_and(|first| first.setup.match_id != report.setup.match_id) {
            let problem = format_args!("it is of another match than {}", paths[0].display());
            return Err(Error::in_file(path, problem));
        }
        state_bytes += file.len().saturating_sub(report.log.len()) + report.agreed.1.len();
        reports.push(report);
        if state_bytes > MAX_STATE_BYTES || trim_logs(&mut reports) > Report::MAX_BYTES {
            let limit = MAX_STATE_BYTES >> 20;
            return Err(Error::new(format_args!("the reports hold over {limit} MiB: give fewer")));
        }
    }
    Ok(reports)
}

/// Keeps the logs within their budget, but for the earliest whole one. Returns their size.
fn trim_logs(reports: &mut [Report]) -> usize {
    let mut bytes: usize = reports.iter().map(|report| report.log.len()).sum();
    let mut whole: Vec<_> = reports.iter_mut().filter(|report| report.is_log_whole).collect();
    whole.sort_by_key(|report| report.frame);
    for report in whole.into_iter().skip(1).rev() {
        if bytes > LOG_BUDGET_BYTES {
            bytes -= report.log.len();
            report.forget_log_before_agreed();
            bytes += report.log.len();
        }
    }
    bytes
}

/// The replays of a match that lie beside its reports: `X.replay`, for `X.desync` and `X.1.desync`.
/// They are optional evidence, so one that cannot be read is left out.
fn replays_beside(reports: &[PathBuf], setup: &Setup) -> Vec<Replay> {
    let stems = reports.iter().flat_map(|path| [path.clone(), path.with_extension("")]);
    let paths: BTreeSet<_> = stems.map(|stem| stem.with_extension("replay")).collect();
    let files = paths.iter().filter(|path| path.is_file()).filter_map(|path| File::open(path).ok());
    let replays = files.filter_map(|file| Replay::read(file).ok());
    replays.filter(|replay| replay.setup() == setup).take(MAX_PEERS).collect()
}

fn read_replay(path: &Path, setup: &Setup) -> Result<Replay, Error> {
    let replay = ReplayFile::open(&Disk, path)?.replay().clone();
    if replay.setup() != setup {
        return Err(Error::in_file(path, "it is of another match than the reports"));
    }
    Ok(replay)
}

/// With `is_pair`, the writers of the two reports are compared with each other.
pub(super) fn explain(
    games: &Games,
    paths: &[PathBuf],
    replay: Option<&Path>,
    is_pair: bool,
) -> Result<Conclusion, Error> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(
            gemlock_store::files_under(path, "desync")
                .into_iter()
                .map(|(path, found)| found.map(|()| path)),
        );
    }
    let paths: Vec<_> = files.into_iter().collect::<Result<_, _>>()?;
    let reports = read_all(&paths)?;
    let setup = reports[0].setup.clone();
    let game = games.0.find(Some(&setup.game)).map_err(|error| Error::in_file(&paths[0], error))?;
    let writers = reports.iter().filter_map(|report| Some(report.dumps().next()?.peer));
    let pair = is_pair.then(|| writers.collect::<Vec<_>>().try_into().ok()).flatten();
    if let Some([writer, _]) = pair.filter(|[a, b]: &[Peer; 2]| a == b) {
        return Err(Error::new(format_args!(
            "{writer} wrote both reports: `desync diff` compares two peers, and `desync explain` judges any reports"
        )));
    }
    let replays = match replay {
        Some(path) => vec![read_replay(path, &setup)?],
        None => replays_beside(&paths, &setup),
    };
    let Explanation {
        warning, divergence: finding, agrees_with, differs_from, dumps, remarks, ..
    } = (game.front.desync.explain)(&reports, &replays, pair)
        .map_err(|error| Error::in_file(&paths[0], error))?;
    let builds = dumps.iter().map(|dump| (dump.peer, dump.build.to_string())).collect();
    Ok(Conclusion {
        warning,
        setup: Some(setup),
        finding,
        agrees_with,
        differs_from,
        builds,
        remarks,
    })
}
