//! A referee's result as JSON. `X.json` describes `X.replay`, so the two are named and moved together.

use std::fs;
use std::path::{Path, PathBuf};

use gemlock_runtime::{Access, Error, Storage, result_path};
use gemlock_text::escape_json;
use serde_json::Value as Json;

use crate::Disk;

/// A larger file is not taken for a result.
const MAX_BYTES: usize = 256 << 10;

/// The result that lies beside a replay's path, if there is one.
pub(crate) fn read(replay: &Path) -> Option<Json> {
    let path = Some(result_path(replay)).filter(|path| path != replay && path.is_file())?;
    let json: Json = serde_json::from_str(&Disk.read_text(&path, MAX_BYTES).ok()?).ok()?;
    (json.get("match_id").is_some() && json.get("signers").is_some()).then_some(json)
}

/// Checks that a result could be written beside a replay, and that no other file would be lost.
pub fn check_path(replay: &Path) -> Result<(), Error> {
    let path = result_path(replay);
    if replay.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Err(Error::in_file(replay, "this is the result's name: give the replay another"));
    }
    let is_taken = fs::metadata(&path).is_ok_and(|file| !file.is_file() || file.len() > 0);
    if is_taken && read(replay).is_none() {
        let problem = "the result goes here, but this exists and is no result: move it, or give \
                       the replay another name";
        return Err(Error::in_file(&path, problem));
    }
    Ok(())
}

/// Writes a result beside a replay. It replaces only an earlier result of the same match.
pub fn write(replay: &Path, result: &Json) -> Result<PathBuf, Error> {
    let path = result_path(replay);
    check_path(replay)?;
    if read(replay).is_some_and(|old| old["match_id"] != result["match_id"]) {
        return Err(Error::in_file(&path, "another match's result has been put here"));
    }
    let text = escape_json(&format!("{result:#}\n"));
    Disk.write(&path, text.as_bytes(), Access::Shared)?;
    Ok(path)
}

/// Moves the result of a replay that has moved, and has it name the new place.
pub(crate) fn relocate(mut result: Json, from: &Path, to: &Path) -> Result<(), Error> {
    result["replay"] = to.exists().then(|| to.to_string_lossy()).into();
    write(to, &result)?;
    fs::remove_file(result_path(from)).map_err(|error| Error::writing(&result_path(from), &error))
}
