//! Prepares a path that a user has named for a replay, without losing a file that is already there.

use std::fs::{self, File};
use std::path::Path;

use gemlock_core::replay::Replay;
use gemlock_runtime::{Error, Storage, claim_replay_name, result_path};

use crate::{Disk, result_file};

/// Checks that a replay could be started at a path, and changes nothing there.
pub fn check(path: &Path) -> Result<(), Error> {
    if !holds_replay(path)? && !path.exists() {
        let probe = File::create_new(path).and_then(|_| fs::remove_file(path));
        probe.map_err(|error| Error::writing(path, &error))?;
    }
    Ok(())
}

/// Whether a replay is at the path. Anything else with content is an error.
fn holds_replay(path: &Path) -> Result<bool, Error> {
    let Ok(existing) = fs::metadata(path) else { return Ok(false) };
    if !existing.is_file() {
        return Err(Error::in_file(
            path,
            "this is no regular file: give a file name for the replay",
        ));
    }
    if existing.len() == 0 {
        return Ok(false);
    }
    if !Replay::is_replay(&Disk.read_start(path, 16)?) {
        let problem = "the file exists and is no replay: delete it, or give another name";
        return Err(Error::in_file(path, problem));
    }
    Ok(true)
}

/// Moves a replay that is at the path, and the result that describes it, to numbered names. `warn`
/// gets a line about each. Any other file with content is refused.
pub fn clear(path: &Path, warn: fn(String)) -> Result<(), Error> {
    let (has_replay, result) = (holds_replay(path)?, result_file::read(path));
    if !has_replay && result.is_none() {
        return Ok(());
    }
    let kept = claim_replay_name(&Disk, path)?;
    let moved = if has_replay { Disk.rename(path, &kept) } else { Disk.remove(&kept) };
    moved.map_err(|error| Error::writing(path, &error))?;
    let warn = |what, from: &Path, to: &Path| {
        warn(format!("the {what} that was {} is now {}", from.display(), to.display()));
    };
    if has_replay {
        warn("replay", path, &kept);
    }
    if let Some(result) = result {
        result_file::relocate(result, path, &kept)?;
        warn("result", &result_path(path), &result_path(&kept));
    }
    Ok(())
}
