//! `desync diff`: compares two reports, two replays or two lists of hashes.

use std::path::Path;

use gemlock_core::desync::{Cause, Divergence, Report, Side};
use gemlock_core::replay::Replay;
use gemlock_core::{Frame, Hash};

use super::{Conclusion, reports};
use crate::{Disk, Error, Games, PlayInTerminal, ReplayFile, Storage};

/// Enough for the hashes of six hours at 30 frames a second.
const MAX_HASH_LIST_BYTES: usize = 48 << 20;

const REPORT: &str = "a report";
const REPLAY: &str = "a replay";

pub(super) fn run(games: &Games, [a, b]: [&Path; 2]) -> Result<Conclusion, Error> {
    match [kind(a)?, kind(b)?] {
        [REPORT, REPORT] => reports::explain(games, &[a.to_owned(), b.to_owned()], None, true),
        [REPLAY, REPLAY] => {
            compare_replays(games, [ReplayFile::open(&Disk, a)?, ReplayFile::open(&Disk, b)?])
        }
        [ours, theirs] if ours == theirs => {
            compare_hashes([a, b], [read_hashes(a)?, read_hashes(b)?])
        }
        [ours, theirs] => Err(Error::new(format_args!(
            "{} is {ours} and {} is {theirs}: give two reports, two replays or two lists of hashes",
            a.display(),
            b.display()
        ))),
    }
}

fn kind(path: &Path) -> Result<&'static str, Error> {
    // A pipe can be read only once, and only a list of hashes is likely to come through one.
    let is_pipe = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    Ok(match &(if is_pipe { Vec::new() } else { Disk.read_start(path, 16)? })[..] {
        start if Report::is_report(start) => REPORT,
        start if Replay::is_replay(start) => REPLAY,
        _ => "no report or replay",
    })
}

fn compare_replays(games: &Games, files: [ReplayFile; 2]) -> Result<Conclusion, Error> {
    let names = files.each_ref().map(|file| file.path().display().to_string());
    let replays = files.each_ref().map(ReplayFile::replay);
    files.iter().for_each(|file| _ = file.warn_of_problems(None));
    let finding = (games.0.find_for(&files[0])?.front.desync.compare_replays)(
        replays,
        [&names[0], &names[1]],
    );
    let mut remarks = Vec::new();
    if finding.is_none() {
        remarks.extend(describe_overlap(replays.map(Replay::frames)));
        remarks.push(
            "Replays hold no state, and only frames that all peers agreed on. A desync in a \
                      match shows in the peers' reports, the .desync files."
                .to_owned(),
        );
    }
    Ok(Conclusion {
        setup: Some(replays[0].setup().clone()),
        finding,
        remarks,
        ..Conclusion::default()
    })
}

fn describe_overlap([a, b]: [Frame; 2]) -> Option<String> {
    (a != b)
        .then(|| format!("One ends at frame {}, and the other goes on to {}.", a.min(b), a.max(b)))
}

fn compare_hashes(
    paths: [&Path; 2],
    [ours, theirs]: [Vec<(Frame, Hash)>; 2],
) -> Result<Conclusion, Error> {
    let theirs_at = |frame| {
        theirs.binary_search_by_key(&frame, |&(frame, _)| frame).ok().map(|at| theirs[at].1)
    };
    let shared =
        || ours.iter().filter_map(|&(frame, hash)| Some((frame, hash == theirs_at(frame)?)));
    let verdict = "Hashes show the frame and no more. For the field, compare what `replay state` \
                   prints there on both sides, as `desync bisect` does.";
    let finding = shared().find(|&(_, is_same)| !is_same).map(|(frame, _)| {
        Divergence::new(frame, Cause::State, paths.map(|path| Side::named(path.display())), verdict)
    });
    let last = |list: &[(Frame, Hash)]| list.last().map_or(Frame(0), |&(frame, _)| frame);
    shared()
        .next()
        .ok_or(Error::new("nothing was compared: the two lists have no frame in common"))?;
    let remarks = describe_overlap([last(&ours), last(&theirs)]).into_iter().collect();
    Ok(Conclusion { finding, remarks, ..Conclusion::default() })
}

/// Either form that `replay hashes` prints, sorted by frame.
fn read_hashes(path: &Path) -> Result<Vec<(Frame, Hash)>, Error> {
    let text = gemlock_text::normalize_line_ends(&Disk.read_text(path, MAX_HASH_LIST_BYTES)?);
    let mut hashes = Vec::new();
    for (number, line) in (1_u64..).zip(text.lines()) {
        let line = line.trim_matches(|c: char| c.is_whitespace() || "[],\"".contains(c));
        if !line.is_empty() {
            let bare = || Some((Frame(hashes.len() as u32), parse_hash(line)?));
            let problem =
                || format!("no report or replay, and line {number} is not a frame and its hash");
            hashes.push(
                parse_line(line).or_else(bare).ok_or_else(|| Error::in_file(path, problem()))?,
            );
        }
    }
    hashes.sort_by_key(|&(frame, _)| frame);
    if hashes.is_empty() { Err(Error::in_file(path, "the file is empty")) } else { Ok(hashes) }
}

pub(super) fn parse_line(line: &str) -> Option<(Frame, Hash)> {
    let (frame, hash) = line.trim().split_once(char::is_whitespace)?;
    Some((Frame(frame.parse().ok()?), parse_hash(hash)?))
}

fn parse_hash(text: &str) -> Option<Hash> {
    blake3::Hash::from_hex(text.trim()).ok().map(|hash| Hash(hash.into()))
}
